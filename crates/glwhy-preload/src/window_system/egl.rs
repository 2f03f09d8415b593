//! EGL's contexts, surfaces and error.

use super::{WindowSystem, egl_debug};
use crate::guards::CONTEXTS;
use glwhy_layer::{Drawable, contexts};
use std::cell::Cell;
use std::sync::{Mutex, MutexGuard};

pub static EGL: WindowSystem =
    WindowSystem { get_proc_address: c"eglGetProcAddress", get_current_context: c"eglGetCurrentContext", current_size };
const SUCCESS: i32 = 0x3000;
const HEIGHT: i32 = 0x3056;
const WIDTH: i32 = 0x3057;
const LARGEST_PBUFFER: i32 = 0x3058;
const DRAW: i32 = 0x3059;
const READ: i32 = 0x305A;

/// Each live context with its display, since `eglTerminate` destroys them all.
pub static LIVE: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

fn live_contexts() -> MutexGuard<'static, Vec<(usize, usize)>> {
    glwhy_layer::fork::lock(&LIVE)
}

pub fn created(display: usize, context: usize) {
    CONTEXTS.run(|| live_contexts().push((display, context)));
}

/// Called before the driver frees a context, after which another thread's new one may get the same handle.
pub fn destroy(is_gone: impl Fn(usize, usize) -> bool) {
    let take = || live_contexts().extract_if(.., |&mut (display, context)| is_gone(display, context)).collect();
    let gone: Vec<_> = CONTEXTS.run(take).unwrap_or_default();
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

/// Runs EGL calls of the layer's own. The program finds neither their errors, nor its own gone.
fn quietly<R>(anchor: usize, calls: impl FnOnce() -> Option<R>) -> Option<R> {
    save_error(anchor);
    let result = egl_debug::muted(calls);
    // SAFETY: this is EGL's signature.
    unsafe { sibling!(anchor, c"eglGetError"() -> i32) };
    result
}

/// The program is making an EGL call, which resets the error for it too.
pub fn forget_error() {
    UNREAD_ERROR.set(None);
}

/// What the program's `eglGetError` gives, where EGL's own gave `error`.
pub fn programs_error(error: i32) -> i32 {
    UNREAD_ERROR.take().filter(|_| error == SUCCESS).unwrap_or(error)
}

pub fn size(anchor: usize, display: usize, surface: usize) -> Option<(u32, u32)> {
    quietly(anchor, || ask_size(anchor, display, surface))
}

fn ask_size(anchor: usize, display: usize, surface: usize) -> Option<(u32, u32)> {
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
    // SAFETY: these are EGL's signatures.
    quietly(anchor, || unsafe {
        let display = sibling!(anchor, c"eglGetCurrentDisplay"() -> usize)?;
        ask_size(anchor, display, sibling!(anchor, c"eglGetCurrentSurface"(READ => i32) -> usize)?)
    })
}

pub fn drawable(anchor: usize, display: usize, surface: usize) -> Option<Drawable> {
    quietly(anchor, || {
        let (size, mut largest) = (ask_size(anchor, display, surface)?, -1);
        // SAFETY: this is EGL's signature, and the surface is the live, current one. Only a pbuffer writes the value.
        unsafe {
            sibling!(anchor, c"eglQuerySurface"(display => usize, surface => usize, LARGEST_PBUFFER => i32, &mut largest => *mut i32) -> u32)?;
        }
        Some(Drawable { size, is_on_screen: largest == -1 })
    })
}
