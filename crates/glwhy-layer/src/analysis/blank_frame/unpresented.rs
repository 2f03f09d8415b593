//! Verdicts for a context that has not ended a frame, and may never: a headless test, or a toolkit's widget.

use super::Probes;
use super::workspace::Workspace;
use crate::report::{Basis, Patience};
use glwhy_checks::frame::{Found, FrameLog, is_same_colour};

/// A verdict is shown before the run ends only if the target has been cleared and left blank this often.
const LEAST_ROUNDS: u32 = 8;

impl Probes {
    /// After a draw.
    pub(super) fn hold_first_verdict(&mut self, log: &FrameLog, workspace: &Workspace) {
        let is_followed = log.shows_nothing() && log.targets.iter().any(|it| it.blank_rounds > 0);
        if self.presented > 0 || !workspace.view.history.is_complete || is_followed {
            return;
        }
        self.hold(log.cause_so_far(workspace.is_headless()).cloned(), workspace, Patience::Silent);
    }

    /// Before a whole clear of a headless context's target, which stands in for the end of a frame.
    pub(super) fn end_round(&mut self, log: &mut FrameLog, index: usize, workspace: &Workspace) {
        let is_held = self.presented == 0 && workspace.holds(Basis::Blank) && log.shows_nothing();
        let target = &mut log.targets[index];
        if !is_held || target.surface.is_window() || target.misses.is_empty() {
            return;
        }
        let colour = workspace.reader(target.surface, target.area).and_then(|reader| reader.sole_colour()?);
        if colour.zip(target.cleared_to).is_some_and(|(now, then)| is_same_colour(now, then)) {
            (target.unwatched, target.blank_rounds) = (0, target.blank_rounds.saturating_add(1));
        } else {
            (target.unwatched, target.blank_rounds) = (target.unwatched + 1, 0);
            target.marked_by = target.last_drawn.clone();
        }
        let is_held = |found: &&Found| self.first_verdict == Some((found.rule.info.name, found.diagnosis.site));
        let cause = target.cause_of_emptiness().filter(is_held).cloned();
        if cause.is_some() || target.blank_rounds == 0 {
            self.hold(
                cause,
                workspace,
                if target.blank_rounds >= LEAST_ROUNDS { Patience::Endless } else { Patience::Silent },
            );
        }
    }

    fn hold(&mut self, cause: Option<Found>, workspace: &Workspace, patience: Patience) {
        let cause = cause.filter(|_| self.is_driver_sound(workspace));
        self.first_verdict = cause.as_ref().map(|found| (found.rule.info.name, found.diagnosis.site));
        workspace.file_alone(cause, Basis::Blank, patience);
    }
}
