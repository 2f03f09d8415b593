//! When a program's draws are examined. It counts frames and pixels, never seconds, so a run always gives the same.
//!
//! A *pass* examines each draw that a program makes in a frame, over several frames if those are many. Passes follow
//! each other while they are cheap, and then ever more rarely.

/// The pixels that a program's passes may cover before they pause. A small target counts as `LEAST_PIXELS`.
const EAGER_PIXELS: u64 = 256 * 1024;
const LEAST_PIXELS: u64 = 64 * 64;
/// In frames. Each pause is `GROWTH` times the last.
const FIRST_PAUSE: u64 = 24;
const GROWTH: u64 = 4;
const LONGEST_PAUSE: u64 = 600;
/// A pass that runs each draw more often than this, to clear a suspicion, waits longer in proportion.
const USUAL_RUNS: u64 = 2;
const MOST_DRAWS_IN_PASS: u32 = 512;

/// Of a context: what is free at first, and the frames that earn one more.
const COMPILES: (u64, u64) = (8, 60);
/// A copy counts as one more for each so many expressions.
const EXPRESSIONS_FOR_ONE: u64 = 1000;
const RUNS: (u64, u64) = (1024, 4);
const MOST_RUNS_IN_FRAME: u64 = 64;

/// What a context has spent.
#[derive(Default)]
pub struct Budget {
    pub is_lifted: bool,
    compiles: u64,
    last_compile: u64,
    runs: u64,
    /// The frame of the last run, and the runs in it.
    recent: (u64, u64),
}

impl Budget {
    pub fn new(is_lifted: bool) -> Self {
        Self { is_lifted, ..Self::default() }
    }

    /// The first frame from `frame` on in which a copy may be compiled. Without frames, nobody waits for one.
    pub fn next_compile(&self, frame: u64, has_frames: bool) -> u64 {
        let earned = (self.compiles + 1).saturating_sub(COMPILES.0) * COMPILES.1;
        if self.is_lifted { frame } else { frame.max(earned).max(if has_frames { self.last_compile + 1 } else { 0 }) }
    }

    pub fn note_compile(&mut self, frame: u64, expressions: u64) {
        (self.compiles, self.last_compile) =
            (self.compiles + 1 + (expressions / EXPRESSIONS_FOR_ONE).min(COMPILES.0), frame);
    }

    /// A program's first draw is examined whatever others have spent, since its compile has a budget of its own.
    pub fn allows_run(&self, frame: u64, is_first: bool) -> bool {
        let has_room = self.recent.0 != frame || self.recent.1 < MOST_RUNS_IN_FRAME;
        self.is_lifted || is_first || (has_room && self.runs < RUNS.0 + frame / RUNS.1)
    }

    /// The frame in which a pass that was cut short goes on.
    pub fn next_run(&self, frame: u64) -> u64 {
        (frame + 1).max((self.runs + MOST_RUNS_IN_FRAME / 4).saturating_sub(RUNS.0) * RUNS.1)
    }

    pub fn note_runs(&mut self, frame: u64, runs: u64) {
        self.runs += runs;
        self.recent = (frame, runs + if self.recent.0 == frame { self.recent.1 } else { 0 });
    }
}

/// The passes over one program.
#[derive(Default)]
pub struct Passes {
    pub next_frame: u64,
    pause: u64,
    pixels: u64,
    /// Of the draws of a frame: how many this pass is done with, and how many have come.
    done: u32,
    seen: u32,
    runs: u64,
}

impl Passes {
    /// Counts a draw, and tells whether it is the next of a pass.
    pub fn is_due(&mut self, frame: u64, budget: &Budget) -> bool {
        self.seen = self.seen.saturating_add(1);
        budget.is_lifted || (frame >= self.next_frame && self.seen == self.done + 1 && self.done < MOST_DRAWS_IN_PASS)
    }

    pub fn note_examined(&mut self, runs: u64, pixels: u64) {
        self.done = self.seen;
        self.runs += runs;
        self.pixels += pixels.max(LEAST_PIXELS) * runs.max(1);
    }

    /// For a frame in which the program was seen to draw.
    pub fn end_frame(&mut self, frame: u64, budget: &Budget) {
        let seen = std::mem::take(&mut self.seen).min(MOST_DRAWS_IN_PASS);
        if frame < self.next_frame {
            return;
        } else if self.done < seen {
            self.next_frame = budget.next_run(frame);
            return;
        }
        let (draws, runs) = (u64::from(std::mem::take(&mut self.done)), std::mem::take(&mut self.runs));
        if self.pixels >= EAGER_PIXELS && !budget.is_lifted {
            self.pause = (self.pause * GROWTH).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        }
        self.next_frame = frame + 1 + self.pause * (runs / (USUAL_RUNS * draws).max(1)).max(1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The frames in which some draw is examined, each with the first and the last such draw.
    fn examined(frames: u64, draws: u32, pixels: u64) -> Vec<(u64, u32, u32)> {
        let (mut passes, mut budget, mut all) = (Passes::default(), Budget::default(), Vec::new());
        for frame in 1..=frames {
            let mut own = Vec::new();
            for draw in 0..draws {
                if passes.is_due(frame, &budget) && budget.allows_run(frame, false) {
                    passes.note_examined(1, pixels);
                    budget.note_runs(frame, 1);
                    own.push(draw);
                }
            }
            all.extend(own.first().zip(own.last()).map(|(&first, &last)| (frame, first, last)));
            passes.end_frame(frame, &budget);
        }
        all
    }

    #[test]
    fn passes_pause_once_they_have_been_dear() {
        let frames = |pixels| examined(2000, 1, pixels).into_iter().map(|it| it.0).collect::<Vec<_>>();
        assert_eq!(frames(1920 * 1080), [1, 26, 123, 508, 1109, 1710]);
        assert_eq!(frames(64 * 64)[62..66], [63, 64, 89, 186]);
    }

    #[test]
    fn a_long_pass_is_spread_over_frames() {
        assert_eq!(examined(10, 150, 1 << 20), [(1, 0, 63), (2, 64, 127), (3, 128, 149)]);
    }

    #[test]
    fn a_frame_has_one_compile_and_later_ones_are_earned() {
        let frames = |expressions| {
            let mut budget = Budget::default();
            let compiles = |&frame: &u64| {
                let is_allowed = budget.next_compile(frame, true) == frame;
                is_allowed.then(|| budget.note_compile(frame, expressions)).is_some()
            };
            (1..=130).flat_map(|frame| [frame; 3]).filter(compiles).collect::<Vec<_>>()
        };
        assert_eq!((frames(100), frames(3500)), (vec![1, 2, 3, 4, 5, 6, 7, 8, 60, 120], vec![1, 2, 60]));
    }
}
