//! The calls that are handled alike in every window system.

use super::request::Asked;
use crate::guards::{FRAMES, SURFACES, fail_point};
use crate::{platform, system, window_system};
use glwhy_layer::Drawable;
use glwhy_layer::contexts::{self, Changes};
use std::cell::Cell;

/// Runs a hook. Any call of a window system is a sign of GL.
pub fn started<R>(hook: impl FnOnce() -> R) -> R {
    platform::start();
    hook()
}

/// Runs a hook on a function that is no sign of GL, so that nothing is started.
pub fn plainly<R>(hook: impl FnOnce() -> R) -> R {
    hook()
}

/// Runs a call that makes a context and takes no attributes.
pub fn create(share: usize, call: impl FnOnce() -> usize) -> usize {
    create_as(&Asked::plainly(), share, || (call(), Changes::default()))
}

/// Runs a call that makes a context.
pub fn create_as(asked: &Asked, share: usize, call: impl FnOnce() -> (usize, Changes)) -> usize {
    let (context, changes) = glwhy_layer::unobserved(call);
    asked.note_outcome(context != 0);
    if context != 0 {
        contexts::created(context, (share != 0).then_some(share), changes, asked.creation);
    }
    context
}

/// Tells the layer what the context that has just become current draws to.
pub fn tell_drawable(handle: usize, describe: impl Fn() -> Option<Drawable>) {
    glwhy_layer::drawable_is_current(handle, &|| SURFACES.run(&describe)?);
}

/// Runs a call that shows a rectangle of the frame. Several with no GL call between them show one frame.
pub fn show_part<R>(size: impl Fn() -> Option<(u32, u32)>, call: impl FnOnce() -> R) -> R {
    thread_local!(static LAST_SHOWN: Cell<Option<(u32, u64)>> = const { Cell::new(None) });
    let now = contexts::calls_so_far();
    if now.is_some() && LAST_SHOWN.replace(now) == now { glwhy_layer::unobserved(call) } else { swap(size, call) }
}

/// Runs a swap, and ends the process after the last frame that the user asked for.
pub fn swap<R>(size: impl Fn() -> Option<(u32, u32)>, call: impl FnOnce() -> R) -> R {
    let end_frame = || {
        fail_point("frame");
        glwhy_layer::end_frame(&|| SURFACES.run(&size)?)
    };
    let is_programs = FRAMES.run(end_frame) == Some(true);
    window_system::forget_size();
    let result = glwhy_layer::unobserved(call);
    if is_programs && FRAMES.run(platform::has_shown_enough_frames) == Some(true) {
        system::end_process();
    }
    result
}
