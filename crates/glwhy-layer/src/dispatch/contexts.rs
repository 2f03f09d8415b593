//! What the host tells of contexts.

use super::context::Context;
use super::path::TARGET;
use super::thread::{Thread, with_thread};
use super::{frames, no_context, registry};
use crate::analysis::blank_frame::Drawable;
use crate::analysis::errors;
use crate::analysis::target;
pub use crate::analysis::target::Creation;
use crate::base::guard::PanicGuard;
use crate::base::stack::with_room;
use crate::base::{host, sites};
pub use crate::tracker::AttributeChanges as Changes;
use glwhy_gl::consts::GL_OUT_OF_MEMORY;
use glwhy_gl::{Func, ObjectKind};
use glwhy_report::SiteId;
use glwhy_target::Request;
use std::ffi::{CStr, c_void};

static GUARD: PanicGuard = PanicGuard::new("contexts");

/// Tells of a new context, and of the one that it shares objects with. A handle is any number that names it.
pub fn created(handle: usize, shares_with: Option<usize>, changes: Changes, creation: Creation) {
    GUARD.run(|| with_room(|| registry::add(handle, shares_with, (changes, creation))));
}

/// The site of the program's call, where there is a target. `is_own` knows the addresses of the host's code.
pub fn creation_site(is_own: fn(usize) -> bool) -> SiteId {
    host::target().and_then(|_| TARGET.run(|| with_room(|| sites::outside(is_own)))).unwrap_or_default()
}

/// Tells that a request for a context was refused, as the target would refuse it.
pub fn refused(request: Request, site: SiteId) {
    TARGET.run(|| with_room(|| target::note_refusal(request, site)));
}

/// With a target: the function that the program meant to call through a null pointer, where that can be told.
pub fn null_call(return_address: usize) -> Option<Func> {
    let ask = |thread: &mut Thread| {
        let Context { judge, tracker, reporter, .. } = thread.context.as_deref_mut()?;
        judge.as_mut()?.null_call(tracker, reporter, return_address)
    };
    TARGET.run(|| with_thread(ask))??
}

/// Whether this thread's context is shown a target that lacks the function.
pub fn is_hidden(func: Func) -> bool {
    let ask = |thread: &mut Thread| Some(thread.context.as_ref()?.judge.as_ref()?.hides(func.info()));
    TARGET.run(|| with_thread(ask)).flatten().flatten().unwrap_or(false)
}

/// Tells that a context which exists already now shares the objects of another.
pub fn joined(handle: usize, shares_with: usize) {
    GUARD.run(|| with_room(|| registry::join(handle, shares_with)));
}

/// Runs a call that may refuse to destroy a context, and gives whether it did. By then the handle may be a new context's.
pub fn destroy_with(handle: usize, destroy: impl FnOnce() -> bool) -> bool {
    let serial = || GUARD.run(|| with_room(|| registry::serial_of(handle)));
    let (before, is_gone) = (serial(), destroy());
    if is_gone && serial() == before {
        destroyed(handle);
    }
    is_gone
}

/// Tells that a context was destroyed. A thread that has it current keeps it until it lets go.
pub fn destroyed(handle: usize) {
    GUARD.run(|| with_room(|| registry::remove(handle)));
}

/// Tells that this thread's context is now `handle`. `loader` is used the first time only.
///
/// # Safety
/// That context must be current, and `loader` must return null or its functions, which must stay loaded.
pub unsafe fn made_current(handle: usize, loader: &mut dyn FnMut(&CStr) -> *const c_void) {
    let switch = |thread: &mut Thread| {
        if thread.context.as_ref().is_some_and(|context| registry::is_taken_as(handle, context.id())) {
            return;
        }
        registry::park(thread.context.take());
        // SAFETY: the caller's promise.
        thread.context = unsafe { registry::take(handle, loader) };
        thread.had_context = true;
        thread.context.as_deref_mut().into_iter().for_each(frames::resume);
        no_context::note_current(thread.context.is_some());
    };
    GUARD.run(|| with_thread(switch));
}

/// Tells that this thread has no context now.
pub fn released() {
    GUARD.run(|| with_thread(|thread| registry::park(thread.context.take())));
}

/// The number of this thread's context, and how many calls have been made in it.
pub fn calls_so_far() -> Option<(u32, u64)> {
    GUARD.run(|| with_thread(|thread| thread.context.as_ref().map(|it| (it.id(), it.tracker.history.order))))??
}

/// Tells that something other than GL calls has changed the current context's objects.
pub fn changed_from_outside() {
    let note = |context: &mut Context| {
        context.tracker.lose_track();
        context.tracker.note_bound_textures_exported();
    };
    GUARD.run(|| with_thread(|thread| thread.context.as_deref_mut().map(note)));
}

/// Tells that the window system has just made display lists of a font. Mesa raises GL_OUT_OF_MEMORY there for each
/// glyph without pixels, which is not the program's doing; the program still reads that error.
pub fn font_was_listed() {
    let note = |Context { tracker, reporter, .. }: &mut Context| {
        let complaint = tracker.can_ask().then(|| tracker.check_errors().complaint).flatten();
        if let Some(complaint) = complaint.filter(|it| it.codes != [GL_OUT_OF_MEMORY]) {
            errors::report_strays(tracker, reporter, &complaint);
        }
    };
    GUARD.run(|| with_thread(|thread| thread.context.as_deref_mut().map(note)));
}

/// Tells that an object of the context `handle` can now be written by other contexts, processes and APIs.
pub fn exported(handle: usize, kind: ObjectKind, name: u32) {
    let note = |thread: &mut Thread| match thread.context.as_deref_mut().filter(|it| it.handle == handle) {
        Some(context) => context.tracker.note_exported(kind, name),
        None => registry::lose_track(handle),
    };
    GUARD.run(|| with_thread(note));
}

/// Tells that the current context now draws into `handle`. `describe` is called only if the probes need it, and gives
/// `None` where there is no drawable, or where the context reads from another.
pub fn drawable_is_current(handle: usize, describe: &dyn Fn() -> Option<Drawable>) {
    GUARD.run(|| {
        with_thread(|thread| {
            let context = thread.context.as_mut()?;
            context.questions.windows.surface = handle;
            context.probes.note_drawable(&mut context.tracker, handle, describe);
            Some(())
        })
    });
}
