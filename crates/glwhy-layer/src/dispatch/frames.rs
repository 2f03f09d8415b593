//! The end of a frame.

use super::context::{Context, new_probes};
use super::path::{DRAWS, QUESTIONS, SANITIZER, SHADERS};
use super::thread::with_thread;
use crate::analysis::frames;
use crate::analysis::questions::Questions;
use crate::base::guard::PanicGuard;
use crate::base::host::host;
use glwhy_checks::Past;
use glwhy_checks::history::History;
use glwhy_gl::Family;
use std::sync::atomic::Ordering::Relaxed;

/// Asks the window system for the width and height of the surface. That can be a round trip, so it is done on demand.
pub type Window<'a> = &'a dyn Fn() -> Option<(u32, u32)>;

/// Tells that the current context has finished a frame. Call it just before the swap.
///
/// False if the frame may turn out not to be the program's.
pub fn end_frame(window: Window) -> bool {
    static FRAMES: PanicGuard = PanicGuard::new("frame checks");
    let is_opening = with_thread(|thread| {
        host().inspect(|host| _ = host.counters.frames.fetch_add(1, Relaxed));
        let context = thread.context.as_deref_mut()?;
        let Context { tracker, reporter, opening_swap, .. } = context;
        *opening_swap = only_opens_window(&tracker.history).then_some(tracker.history.order);
        QUESTIONS.run(|| context.questions.answer_frame(tracker, context.probes.window));
        SHADERS.run(|| context.shaders.poll(tracker, reporter));
        DRAWS.run(|| context.draws.end_frame(tracker, reporter));
        FRAMES.run(|| frames::end_frame(tracker, reporter));
        context.probes.before_swap(tracker, reporter, window);
        SANITIZER.run(|| context.sanitizer.end_frame(tracker, window));
        QUESTIONS.run(|| context.questions.end_frame(tracker, context.probes.window, opening_swap.is_none()));
        tracker.next_frame();
        context.note_surveys();
        FRAMES.run(|| context.tell_unexamined());
        context.opening_swap
    });
    is_opening.flatten().is_none()
}

/// GLFW reads the version of a new context, clears and swaps once, and lets go of it.
fn only_opens_window(history: &History) -> bool {
    let is_opening = |past: &Past| {
        matches!(past.call().family(), Family::Get | Family::GetString | Family::GetStringi | Family::Clear)
    };
    history.frame == 1 && history.last(Family::GetString).is_some() && history.last.iter().flatten().all(is_opening)
}

/// When a context is current again: takes back such a swap, so that the program's first frame is frame 1.
pub(super) fn resume(context: &mut Context) {
    let history = &mut context.tracker.history;
    if let (Some(host), true) = (host(), context.opening_swap.take() == Some(history.order)) {
        // A forked child starts at 0.
        let _ = host.counters.frames.fetch_update(Relaxed, Relaxed, |frames| frames.checked_sub(1));
        history.frame = 1;
        history.last.get_mut(Family::Clear as usize).map(Option::take);
        (context.probes, context.questions) = (new_probes(), Questions::new());
        context.note_surveys();
    }
}
