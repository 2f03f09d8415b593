//! Verdicts for a context that has not ended a frame, and may never: a headless test, or a toolkit's widget.

use super::Probe;
use super::bench::Bench;
use super::docket::{Basis, key};
use super::lab::is_same_colour;
use super::ledger::{Found, Ledger};
use glwhy_checks::evidence::Grounds;
use glwhy_checks::rules::invisible::all_faces_culled;

/// A verdict is shown before the run ends only if the target has been cleared and left blank this often.
const LEAST_ROUNDS: u32 = 8;

impl Ledger {
    fn shows_nothing(&self) -> bool {
        self.is_unmarked() && !self.is_explained && !self.has_hidden_output
    }
}

impl Probe {
    /// After a draw.
    pub(super) fn hold_first_verdict(&mut self, ledger: &Ledger, bench: &Bench) {
        let is_followed = ledger.shows_nothing() && ledger.targets.iter().any(|it| it.blank_rounds > 0);
        if self.presented > 0 || !bench.view.history.is_complete || is_followed {
            return;
        }
        let is_known = !ledger.is_overrun && ledger.targets.iter().all(|it| it.unwatched == 0);
        let mut targets = ledger.targets.iter().filter(|it| it.surface.is_window() || bench.is_headless());
        // What is black or transparent in a texture may be data.
        let cause = targets.find_map(|it| {
            let is_culled = |found: &Found| std::ptr::eq(found.rule, &all_faces_culled::RULE);
            it.cause_of_emptiness()
                .filter(|found| found.grounds < Grounds::Passing || it.surface.is_window() || is_culled(found))
        });
        self.hold(cause.filter(|_| is_known && ledger.shows_nothing()).cloned(), bench, false);
    }

    /// Before a whole clear of a headless context's target, which stands in for the end of a frame.
    pub(super) fn end_round(&mut self, ledger: &mut Ledger, index: usize, bench: &Bench) {
        let is_held = self.presented == 0 && self.docket.holds(Basis::Blank) && ledger.shows_nothing();
        let target = &mut ledger.targets[index];
        if !is_held || target.surface.is_window() || target.misses.is_empty() {
            return;
        }
        let colour = bench.reader(target.surface, target.area).and_then(|reader| reader.whole()?.uniform());
        if colour.zip(target.cleared_to).is_some_and(|(now, then)| is_same_colour(now, then)) {
            (target.unwatched, target.blank_rounds) = (0, target.blank_rounds.saturating_add(1));
        } else {
            (target.unwatched, target.blank_rounds) = (target.unwatched + 1, 0);
            target.marked_by = target.last_drawn.clone();
        }
        let cause = target.cause_of_emptiness().filter(|found| self.docket.has(key(found))).cloned();
        if cause.is_some() || target.blank_rounds == 0 {
            self.hold(cause, bench, target.blank_rounds >= LEAST_ROUNDS);
        }
    }

    fn hold(&mut self, cause: Option<Found>, bench: &Bench, may_report: bool) {
        match cause {
            Some(found) if self.is_driver_sound(bench) => {
                self.docket.withdraw(Basis::Blank, &[key(&found)]);
                self.docket.file(found, Basis::Blank, may_report);
            }
            _ => self.docket.withdraw(Basis::Blank, &[]),
        }
    }
}
