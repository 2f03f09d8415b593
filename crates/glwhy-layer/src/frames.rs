//! The end of a frame, and of a context.

use crate::context::Context;
use crate::guard::Fuse;
use crate::host::host;
use crate::probe::Probe;
use crate::reporter::{self, Claims, Origin};
use crate::thread::with_thread;
use glwhy_checks::history::History;
use glwhy_checks::{Check, Diagnosis, Past, View};
use glwhy_gl::Family;
use glwhy_report::events::{ObservationId, SiteId};
use std::sync::atomic::Ordering::Relaxed;

/// The first frames are all looked at. After that: each time the count doubles, and at this interval.
const ALWAYS_LOOKED_AT: u64 = 8;
const LONGEST_INTERVAL: u64 = 512;
/// While a finding is held, frames are looked at with this interval.
const INTERVAL_WHILE_HELD: u64 = 16;

/// Asks the window system for the width and height of the surface. That can be a round trip, so it is done on demand.
pub type Window<'a> = &'a dyn Fn() -> Option<(u32, u32)>;

#[derive(Default)]
pub(crate) struct Frames {
    held: Vec<ObservationId>,
    /// The number of calls at a first swap that may have been a window library's own.
    opening_swap: Option<u64>,
}

/// Tells that the current context has finished a frame. Call it just before the swap.
///
/// False if the frame may turn out not to be the program's.
pub fn end_frame(window: Window) -> bool {
    static FUSE: Fuse = Fuse::new("frame checks");
    let is_opening = with_thread(|thread| {
        host().inspect(|host| _ = host.counters.frames.fetch_add(1, Relaxed));
        let context = thread.context.as_mut()?;
        context.frames.opening_swap = only_opens_window(&context.history).then_some(context.history.order);
        FUSE.run(|| look(context));
        crate::probe::end_frame(context, window);
        context.history.frame += 1;
        context.frames.opening_swap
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
pub(crate) fn context_resumes(context: &mut Context) {
    if let (Some(host), true) = (host(), context.frames.opening_swap.take() == Some(context.history.order)) {
        // A forked child starts at 0.
        let _ = host.counters.frames.fetch_update(Relaxed, Relaxed, |frames| frames.checked_sub(1));
        context.history.frame = 1;
        context.history.last.get_mut(Family::Clear as usize).map(Option::take);
        context.probe = Probe::new(&host.settings);
    }
}

fn look(context: &mut Context) {
    crate::shaders::poll(context);
    let frame = context.history.frame;
    let interval = if context.frames.held.is_empty() { LONGEST_INTERVAL } else { INTERVAL_WHILE_HELD };
    if frame <= ALWAYS_LOOKED_AT || frame.is_power_of_two() || frame.is_multiple_of(interval) {
        let seen = context.view(|view, claims| {
            run(view, claims, |check| if let Check::OnFrame(look) = check { Some(*look) } else { None })
        });
        reporter::settle(&mut context.frames.held, seen);
    }
}

pub(crate) fn context_ends(context: &mut Context) {
    context.view_with(false, |view, claims| {
        run(view, claims, |check| if let Check::OnDestroy(look) = check { Some(*look) } else { None })
    });
}

type Look = fn(&View) -> Vec<Diagnosis>;

fn run(view: View, claims: &mut Claims, select: fn(&Check) -> Option<Look>) -> Vec<ObservationId> {
    let origin = Origin { call: None, site: SiteId(0), acted_on: None };
    let mut seen = Vec::new();
    for (rule, check, fuse) in reporter::checks() {
        let diagnoses = select(check).and_then(|look| fuse.run(|| look(&view))).unwrap_or_default();
        seen.extend(
            diagnoses.into_iter().filter_map(|diagnosis| reporter::report(view, claims, rule, diagnosis, origin)),
        );
    }
    seen
}
