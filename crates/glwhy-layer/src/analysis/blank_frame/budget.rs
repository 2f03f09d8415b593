//! How much looking a survey may do. It is counted in work, so that the same run gives the same findings.

use glwhy_checks::evidence::Rect;

/// Waiting for the driver makes any read cost as much as this many pixels.
const LEAST_READ: usize = 16 * 1024;
/// One experiment in a target of this many pixels takes a software driver a good part of a frame.
pub const LARGE_TARGET: usize = 1 << 20;

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    pixels: usize,
    /// Each may make a software driver compile several shader variants.
    experiments: u32,
    /// Single queries.
    trials: u32,
}

impl Budget {
    /// Shared by the first frames, whose cost is the program's start-up time.
    pub const START: Self = Self { pixels: 2 << 20, experiments: 2, trials: 8 };
    /// For one later frame.
    pub const ROUTINE: Self = Self { pixels: 8 << 20, experiments: 1, trials: 8 };
    /// For one frame after a blank one.
    pub const HUNT: Self = Self { pixels: 8 << 20, experiments: 3, trials: 0 };

    /// For reading a target after a draw, and before it too unless it was just cleared.
    pub fn spend_on_reading(&mut self, area: &Rect, is_fresh: bool) -> bool {
        let cost = area.area().max(LEAST_READ) * if is_fresh { 1 } else { 2 };
        self.pixels.checked_sub(cost).map(|left| self.pixels = left).is_some()
    }

    pub fn has_experiments(&self) -> bool {
        self.experiments > 0
    }

    pub fn spend_on_experiment(&mut self) -> bool {
        self.experiments.checked_sub(1).map(|left| self.experiments = left).is_some()
    }

    pub fn spend_on_trial(&mut self) -> bool {
        self.trials.checked_sub(1).map(|left| self.trials = left).is_some()
    }
}

/// Spreads the experiments of one hunt over frames, one in each. The results of the earlier frames are kept.
#[derive(Default)]
pub struct Pace {
    has_run_one: bool,
    has_deferred: bool,
}

impl Pace {
    /// Whether an experiment must wait for the next frame. If not, it is taken to run.
    pub fn defers(&mut self) -> bool {
        self.has_deferred = std::mem::replace(&mut self.has_run_one, true);
        self.has_deferred
    }

    /// Returns whether the hunt is unfinished.
    pub fn end_frame(&mut self) -> bool {
        std::mem::take(self).has_deferred
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_paced_hunt_ends_with_the_frame_that_defers_nothing() {
        let mut pace = Pace::default();
        assert_eq!([pace.defers(), pace.defers(), pace.defers(), pace.end_frame()], [false, true, true, true]);
        assert_eq!([pace.defers(), pace.end_frame(), pace.end_frame()], [false; 3]);
    }
}
