//! The hooks on EGL.

use super::attributes::{Dialect, with_debug};
use super::calls::{create, swap, tell_drawable};
use crate::window_system::egl::{EGL, created, destroy, drawable, forget_error, programs_error, size};
use glwhy_layer::contexts::{self, Changes};

const DIALECT: Dialect = Dialect { end: 0x3038, flags: 0x30FC, debug: Some(0x31B0) };

/// Every EGL call resets the error, so after one that failed the layer makes none.
fn switch(anchor: usize, call: impl FnOnce() -> u32) -> u32 {
    forget_error();
    let succeeded = glwhy_layer::unobserved(call);
    if succeeded != 0 {
        EGL.update(anchor);
    }
    succeeded
}

fn present(anchor: usize, display: usize, surface: usize, call: impl FnOnce() -> u32) -> u32 {
    let succeeded = swap(|| size(anchor, display, surface), call);
    forget_error();
    succeeded
}

hooks! {
    fn eglGetError() -> i32 = |real| programs_error(real());

    fn eglCreateContext(display: usize, config: usize, share: usize, attributes: *const i32) -> usize = |real| {
        forget_error();
        let context = create(share, || {
            let changed = with_debug(attributes, &DIALECT).map(|(list, changes)| (real(display, config, share, list.as_ptr()), changes));
            changed.filter(|made| made.0 != 0).unwrap_or_else(|| (real(display, config, share, attributes), Changes::default()))
        });
        if context != 0 {
            created(display, context);
        }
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
            tell_drawable(draw, || drawable(real as usize, display, draw).filter(|_| read == draw));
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
