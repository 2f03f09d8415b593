//! Hands out hooks and wrappers in place of the functions that a program looks up by name.

use super::hook::Hook;
use super::{egl, glx, images, osmesa};
use crate::guards::{self, WRAPPING, fail_point};
use crate::{libraries, platform};
use glwhy_gl::Func;
use std::ffi::{CStr, c_char, c_void};

hooks! {
    fn eglGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn glXGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn glXGetProcAddressARB(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn OSMesaGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));
}

fn hook(name: &[u8]) -> Option<&'static Hook> {
    let mut hooks = [HOOKS, egl::HOOKS, glx::HOOKS, images::HOOKS, osmesa::HOOKS].into_iter().flatten().copied();
    hooks.find(|hook| hook.name.as_bytes().strip_suffix(b"\0") == Some(name))
}

pub fn is_exported(name: &[u8]) -> bool {
    guards::attempt("a lookup by name", || Func::from_name(name).is_some() || hook(name).is_some()).unwrap_or(false)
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
    let stand_in = || {
        fail_point("wrap");
        match hook(name) {
            Some(hook) => hook.standing_in_for(real).unwrap_or(real),
            None => glwhy_layer::wrap(name, real as *const c_void) as usize,
        }
    };
    WRAPPING.run(stand_in).unwrap_or(real)
}
