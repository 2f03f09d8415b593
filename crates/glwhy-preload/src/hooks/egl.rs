//! The hooks on EGL.

use super::attributes::{Dialect, with_debug};
use super::calls::{create_as, show_part, started, swap, tell_drawable};
use super::request::Asked;
use crate::window_system::egl::{EGL, created, destroy, drawable, forget_error, programs_error, size};
use crate::window_system::egl_debug;
use glwhy_layer::contexts::{self, Changes};

const DIALECT: Dialect = Dialect { end: 0x3038, flags: 0x30FC, debug: Some(0x31B0), version: [0x3098, 0x30FB, 0x30FD] };
const OPENGL_ES_API: u32 = 0x30A0;
const DEBUG_CALLBACK: i32 = 0x33B8;

/// Runs a hook. Its call has replaced any error that was kept for the program.
pub(super) fn resetting_error<R>(hook: impl FnOnce() -> R) -> R {
    let result = started(hook);
    forget_error();
    result
}

fn present(anchor: usize, display: usize, surface: usize, call: impl FnOnce() -> u32) -> u32 {
    swap(|| size(anchor, display, surface), call)
}

hooks! {
    around = resetting_error;

    fn eglGetError() -> i32 = |real| programs_error(real());

    fn eglDebugMessageControlKHR(callback: usize, attributes: *const isize) -> i32 = |real| {
        egl_debug::install(callback, |callback| real(callback, attributes))
    };

    fn eglQueryDebugKHR(attribute: i32, value: *mut usize) -> u32 = |real| {
        let succeeded = real(attribute, value);
        if succeeded != 0 && attribute == DEBUG_CALLBACK {
            *value = egl_debug::as_given(*value);
        }
        succeeded
    };

    fn eglCreateContext(display: usize, config: usize, share: usize, attributes: *const i32) -> usize = |real| {
        let asked = Asked::with(attributes, &DIALECT, || sibling!(real as usize, c"eglQueryAPI"() -> u32) == Some(OPENGL_ES_API));
        let attributes = asked.list(attributes);
        let context = create_as(&asked, share, || {
            let changed = with_debug(attributes, &DIALECT).map(|(list, changes)| {
                (egl_debug::muted(|| real(display, config, share, list.as_ptr())), changes)
            });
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
        let succeeded = glwhy_layer::unobserved(|| real(display, draw, read, context));
        if succeeded != 0 {
            EGL.update(real as usize);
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

    fn eglSwapBuffersRegionNOK(display: usize, surface: usize, count: i32, boxes: *const i32) -> u32 = |real| {
        present(real as usize, display, surface, || real(display, surface, count, boxes))
    };

    fn eglSwapBuffersRegion2NOK(display: usize, surface: usize, count: i32, boxes: *const i32) -> u32 = |real| {
        present(real as usize, display, surface, || real(display, surface, count, boxes))
    };

    fn eglSwapBuffersWithFrameTokenANGLE(display: usize, surface: usize, token: u64) -> u32 = |real| {
        present(real as usize, display, surface, || real(display, surface, token))
    };

    fn eglPostSubBufferNV(display: usize, surface: usize, x: i32, y: i32, width: i32, height: i32) -> u32 = |real| {
        show_part(|| size(real as usize, display, surface), || real(display, surface, x, y, width, height))
    };

    fn eglBindTexImage(display: usize, surface: usize, buffer: i32) -> u32 = |real| {
        contexts::changed_from_outside();
        real(display, surface, buffer)
    };
}
