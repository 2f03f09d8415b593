//! The end of a frame, and of a context.

use crate::context::Context;
use crate::guard::Fuse;
use crate::host::host;
use crate::reporter::{self, Claims, Origin};
use crate::thread::with_thread;
use glwhy_checks::{Check, Diagnosis, View};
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
}

/// Tells that the current context has finished a frame. Call it just before the swap.
pub fn end_frame(window: Window) {
    static FUSE: Fuse = Fuse::new("frame checks");
    with_thread(|thread| {
        host().inspect(|host| _ = host.counters.frames.fetch_add(1, Relaxed));
        if let Some(context) = &mut thread.context {
            FUSE.run(|| look(context));
            crate::probe::end_frame(context, window);
            context.history.frame += 1;
        }
    });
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
