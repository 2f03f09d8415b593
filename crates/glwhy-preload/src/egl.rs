//! EGL.

use crate::attributes::{Dialect, with_debug};
use crate::dlsym::wrap;
use crate::window_system::{WindowSystem, create, swap};
use glwhy_layer::Drawable;
use glwhy_layer::contexts::{self, Changes};
use std::cell::Cell;
use std::ffi::c_char;
use std::sync::{Mutex, MutexGuard, PoisonError};

pub static EGL: WindowSystem =
    WindowSystem { get_proc_address: c"eglGetProcAddress", get_current_context: c"eglGetCurrentContext", current_size };
const DIALECT: Dialect = Dialect { end: 0x3038, flags: 0x30FC, debug: Some(0x31B0) };
const SUCCESS: i32 = 0x3000;
const HEIGHT: i32 = 0x3056;
const WIDTH: i32 = 0x3057;
const LARGEST_PBUFFER: i32 = 0x3058;
const DRAW: i32 = 0x3059;
const READ: i32 = 0x305A;

/// Each live context with its display, since `eglTerminate` destroys them all.
pub static LIVE: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

fn live_contexts() -> MutexGuard<'static, Vec<(usize, usize)>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Called before the driver frees a context, after which another thread's new one may get the same handle.
fn destroy(is_gone: impl Fn(usize, usize) -> bool) {
    let gone: Vec<_> = live_contexts().extract_if(.., |&mut (display, context)| is_gone(display, context)).collect();
    gone.into_iter().for_each(|(_, context)| contexts::destroyed(context));
}

thread_local! {
    /// An error that was waiting for the program when the layer made EGL calls of its own, which reset it.
    static UNREAD_ERROR: Cell<Option<i32>> = const { Cell::new(None) };
}

/// Call this before EGL calls that no EGL call of the program's follows.
pub fn save_error(anchor: usize) {
    // SAFETY: this is EGL's signature.
    let error = unsafe { sibling!(anchor, c"eglGetError"() -> i32) };
    UNREAD_ERROR.set(error.filter(|&error| error != SUCCESS).or(UNREAD_ERROR.get()));
}

/// The program is making an EGL call, which resets the error for it too.
fn forget_error() {
    UNREAD_ERROR.set(None);
}

/// Every EGL call resets the error, so after one that failed the layer makes none.
fn switch(anchor: usize, call: impl FnOnce() -> u32) -> u32 {
    forget_error();
    let succeeded = glwhy_layer::unobserved(call);
    if succeeded != 0 {
        EGL.update(anchor);
    }
    succeeded
}

fn size(anchor: usize, display: usize, surface: usize) -> Option<(u32, u32)> {
    // SAFETY: these are EGL's signatures, and the surface is the live, current one.
    unsafe {
        sibling!(anchor, c"eglGetCurrentSurface"(DRAW => i32) -> usize)
            .filter(|&current| current == surface && current != 0)?;
        let side = |name| {
            let mut value = 0;
            let found = sibling!(anchor, c"eglQuerySurface"(display => usize, surface => usize, name => i32, &mut value => *mut u32) -> u32)?;
            (found != 0).then_some(value)
        };
        Some((side(WIDTH)?, side(HEIGHT)?))
    }
}

fn current_size(anchor: usize) -> Option<(u32, u32)> {
    save_error(anchor);
    // SAFETY: these are EGL's signatures.
    let (display, surface) = unsafe {
        (
            sibling!(anchor, c"eglGetCurrentDisplay"() -> usize)?,
            sibling!(anchor, c"eglGetCurrentSurface"(READ => i32) -> usize)?,
        )
    };
    size(anchor, display, surface)
}

fn drawable(anchor: usize, display: usize, surface: usize) -> Option<Drawable> {
    let (size, mut largest) = (size(anchor, display, surface)?, -1);
    // SAFETY: this is EGL's signature, and the surface is the live, current one. Only a pbuffer writes the value.
    unsafe {
        sibling!(anchor, c"eglQuerySurface"(display => usize, surface => usize, LARGEST_PBUFFER => i32, &mut largest => *mut i32) -> u32)?;
    }
    Some(Drawable { size, is_on_screen: largest == -1 })
}

fn present(anchor: usize, display: usize, surface: usize, call: impl FnOnce() -> u32) -> u32 {
    let succeeded = swap(|| size(anchor, display, surface), call);
    forget_error();
    succeeded
}

hooks! {
    fn eglGetError() -> i32 = |real| match (real(), UNREAD_ERROR.take()) {
        (SUCCESS, Some(saved)) => saved,
        (error, _) => error,
    };

    fn eglGetProcAddress(name: *const c_char) -> usize = |real| wrap(name, real(name));

    fn eglCreateContext(display: usize, config: usize, share: usize, attributes: *const i32) -> usize = |real| {
        forget_error();
        let context = create(share, || {
            let changed = with_debug(attributes, &DIALECT).map(|(list, changes)| (real(display, config, share, list.as_ptr()), changes));
            changed.filter(|made| made.0 != 0).unwrap_or_else(|| (real(display, config, share, attributes), Changes::default()))
        });
        live_contexts().extend((context != 0).then_some((display, context)));
        context
    };

    fn eglDestroyContext(display: usize, context: usize) -> u32 = |real| {
        destroy(|of, live| (of, live) == (display, context));
        glwhy_layer::unobserved(|| real(display, context))
    };

    fn eglTerminate(display: usize) -> u32 = |real| {
        destroy(|of, _| of == display);
        glwhy_layer::unobserved(|| real(display))
    };

    fn eglMakeCurrent(display: usize, draw: usize, read: usize, context: usize) -> u32 = |real| {
        let succeeded = switch(real as usize, || real(display, draw, read, context));
        if succeeded != 0 {
            glwhy_layer::drawable_is_current(draw, &|| drawable(real as usize, display, draw).filter(|_| read == draw));
        }
        succeeded
    };

    fn eglReleaseThread() -> u32 = |real| {
        let succeeded = glwhy_layer::unobserved(|| real());
        contexts::released();
        succeeded
    };

    fn eglSwapBuffers(display: usize, surface: usize) -> u32 = |real| {
        present(real as usize, display, surface, || real(display, surface))
    };

    fn eglSwapBuffersWithDamageKHR(display: usize, surface: usize, boxes: *const i32, count: i32) -> u32 = |real| {
        present(real as usize, display, surface, || real(display, surface, boxes, count))
    };

    fn eglSwapBuffersWithDamageEXT(display: usize, surface: usize, boxes: *const i32, count: i32) -> u32 = |real| {
        present(real as usize, display, surface, || real(display, surface, boxes, count))
    };

    fn eglBindTexImage(display: usize, surface: usize, buffer: i32) -> u32 = |real| {
        contexts::changed_from_outside();
        real(display, surface, buffer)
    };
}
