//! Hands out hooks and wrappers in place of the functions that a program links or looks up by name.

use super::calls::started;
use super::hook::{Hook, Hooks};
use super::other_egl::{self, is_egl};
use super::{egl, images, osmesa};
use crate::guards::{self, WRAPPING, fail_point};
use crate::system::libraries;
use crate::window_system::egl::forget_error;
use crate::{loaders, platform};
use glwhy_gl::Func;
use std::ffi::{CStr, c_char, c_void};

hooks! {
    around = started;

    fn eglGetProcAddress(name: *const c_char) -> usize = |real| {
        forget_error();
        wrap(name, real(name), &[])
    };

    fn OSMesaGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name), &[]);
}

/// `native` are the hooks on the operating system's own window system, here and below.
fn hook(name: &[u8], native: Hooks) -> Option<&'static Hook> {
    [HOOKS, egl::HOOKS, images::HOOKS, osmesa::HOOKS, native].into_iter().find_map(|hooks| Hook::named(hooks, name))
}

/// Whether this is a function of GL or of a window system that has a stand-in.
pub fn is_graphics(name: &[u8], native: Hooks) -> bool {
    let is_known = || Func::from_name(name).is_some() || hook(name, native).is_some();
    let may_be = ["gl", "wgl", "OSMesa"].iter().any(|start| name.starts_with(start.as_bytes()));
    is_egl(name) || may_be && guards::attempt("a lookup by name", is_known).unwrap_or(false)
}

/// What to call in place of the function at `real`. Nothing is started until it is called.
pub fn stand_in(name: &[u8], real: usize, native: Hooks) -> Option<usize> {
    let _ = glwhy_layer::BEFORE_FIRST_CALL.set(platform::start);
    match hook(name, native) {
        Some(hook) => hook.standing_in_for(real),
        None if is_egl(name) => other_egl::standing_in_for(real),
        None => Some(glwhy_layer::wrap(name, real as *const c_void) as usize),
    }
}

/// What to give the program for a function that a lookup found at `real`.
///
/// # Safety
/// `name` must be terminated, unless the lookup has failed.
pub unsafe fn wrap(name: *const c_char, real: usize, native: Hooks) -> usize {
    if !glwhy_gl::is_function(real as _) || name.is_null() || libraries::is_own(real) {
        return real;
    }
    platform::start();
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    let wrapped = WRAPPING.run(|| {
        fail_point("wrap");
        let has_target = platform::settings().is_some_and(|it| it.target.is_some());
        if has_target && loaders::is_withheld(name) { Some(0) } else { stand_in(name, real, native) }
    });
    wrapped.flatten().unwrap_or(real)
}
