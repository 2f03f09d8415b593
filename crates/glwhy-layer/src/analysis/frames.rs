//! Runs the rules about the end of a frame, and of a context.

use super::rules;
use crate::report::{Basis, Origin, Reporter};
use crate::tracker::Tracker;
use glwhy_checks::{Check, Diagnosis, View};

/// The first frames are all looked at. After that: each time the count doubles, and at this interval.
const ALWAYS_LOOKED_AT: u64 = 8;
const LONGEST_INTERVAL: u64 = 512;
/// While a finding is held, frames are looked at with this interval.
const INTERVAL_WHILE_HELD: u64 = 16;

pub fn end_frame(tracker: &mut Tracker, reporter: &mut Reporter) {
    let frame = tracker.history.frame;
    let interval = if reporter.pending.holds(Basis::Frame) { INTERVAL_WHILE_HELD } else { LONGEST_INTERVAL };
    if frame <= ALWAYS_LOOKED_AT || frame.is_power_of_two() || frame.is_multiple_of(interval) {
        let select = |check: &Check| if let Check::OnFrame(look) = check { Some(*look) } else { None };
        tracker.view(|view| look(view, reporter, select, Basis::Frame));
    }
}

pub fn end_context(tracker: &mut Tracker, reporter: &mut Reporter) {
    let select = |check: &Check| if let Check::OnDestroy(look) = check { Some(*look) } else { None };
    tracker.view_of_history(|view| look(view, reporter, select, Basis::Call));
}

type Look = fn(&View) -> Vec<Diagnosis>;

fn look(view: View, reporter: &mut Reporter, select: fn(&Check) -> Option<Look>, basis: Basis) {
    let mut seen = Vec::new();
    for (rule, diagnoses) in rules::run(|check| Some(select(check)?(&view))) {
        seen.extend(diagnoses.into_iter().filter_map(|it| reporter.submit(view, rule, it, Origin::default(), basis)));
    }
    reporter.pending.withdraw(basis, &seen);
}
