//! Hands out hooks and wrappers in place of the functions that a program links or looks up by name.

use super::calls::started;
use super::hook::Hook;
use super::other_egl::{self, is_egl};
use super::{egl, files, glx, images, osmesa};
use crate::guards::{self, WRAPPING, fail_point};
use crate::window_system::egl::forget_error;
use crate::{libraries, platform};
use glwhy_gl::Func;
use std::ffi::{CStr, c_char, c_void};

hooks! {
    around = started;

    fn eglGetProcAddress(name: *const c_char) -> usize = |real| {
        forget_error();
        wrap(name, real(name))
    };

    fn glXGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn glXGetProcAddressARB(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn OSMesaGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));
}

fn hook(name: &[u8]) -> Option<&'static Hook> {
    let mut hooks = [HOOKS, egl::HOOKS, glx::HOOKS, images::HOOKS, osmesa::HOOKS].into_iter().flatten().copied();
    hooks.find(|hook| hook.name.as_bytes() == name)
}

fn file_hook(name: &[u8]) -> Option<&'static Hook> {
    files::HOOKS.iter().copied().find(|hook| hook.name.as_bytes() == name)
}

/// Whether this is a function of GL or of a window system that has a stand-in.
pub fn is_graphics(name: &[u8]) -> bool {
    let is_known = || Func::from_name(name).is_some() || hook(name).is_some();
    let may_be = name.starts_with(b"gl") || name.starts_with(b"OSMesa");
    is_egl(name) || may_be && guards::attempt("a lookup by name", is_known).unwrap_or(false)
}

/// Whether a linked function of this name has a stand-in.
pub fn is_watched(name: &[u8]) -> bool {
    is_graphics(name) || file_hook(name).is_some()
}

/// What to call in place of the function at `real`. Nothing is started until it is called.
pub fn stand_in(name: &[u8], real: usize) -> Option<usize> {
    let _ = glwhy_layer::entry::thunks::BEFORE_FIRST_CALL.set(platform::start);
    match hook(name).or_else(|| file_hook(name)) {
        Some(hook) => hook.standing_in_for(real),
        None if is_egl(name) => other_egl::standing_in_for(real),
        None => Some(glwhy_layer::wrap(name, real as *const c_void) as usize),
    }
}

/// What to give the program for a function that a lookup found at `real`.
///
/// # Safety
/// `name` must be terminated, unless `real` is 0.
pub unsafe fn wrap(name: *const c_char, real: usize) -> usize {
    if real == 0 || name.is_null() || libraries::is_own(real) {
        return real;
    }
    platform::start();
    // SAFETY: the caller's promise.
    let name = unsafe { CStr::from_ptr(name) }.to_bytes();
    let wrapped = WRAPPING.run(|| {
        fail_point("wrap");
        stand_in(name, real)
    });
    wrapped.flatten().unwrap_or(real)
}
