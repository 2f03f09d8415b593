//! Which frames are surveyed. In the others, draws take the short path and cost nothing more.

use glwhy_checks::history::History;
use glwhy_gl::Family;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts what may have made a program risky, in the whole process: one context may link for another.
static RISKS: AtomicU64 = AtomicU64::new(0);
/// After a link, surveys look for the program's first draw at intervals that grow to this many frames.
const LONGEST_INTERVAL: u64 = 64;
/// A program that never swaps waits for its results with one of these.
const WAITS: [Family; 6] = [
    Family::Finish,
    Family::Flush,
    Family::ReadPixels,
    Family::GetTexImage,
    Family::GetBufferSubData,
    Family::UnmapBuffer,
];

pub fn is_any_risky() -> bool {
    RISKS.load(Relaxed) > 0
}

#[derive(Default)]
pub struct Surveys {
    pub is_on: bool,
    /// Counts the swaps since the first risk, and before any swap the waits.
    ended: u64,
    /// The order of the last draw that was seen.
    last_draw: Option<u64>,
    risks_seen: u64,
    /// The frame of the last risk, and those of the next surveys for new programs and for known ones.
    last_risk: u64,
    next_search: u64,
    next_pass: Option<u64>,
}

impl Surveys {
    pub fn frame(&self) -> u64 {
        self.ended + 1
    }

    pub fn note_risk(&mut self) {
        RISKS.fetch_add(1, Relaxed);
        self.is_on = true;
    }

    /// Notes a draw, and tells whether a program that has never swapped has waited for results since its last one.
    pub fn has_waited(&mut self, history: &History) -> bool {
        let last = self.last_draw.replace(history.order).filter(|_| history.frame == 1);
        last.is_some_and(|draw| history.last_of(&WAITS).is_some_and(|wait| wait.order > draw))
    }

    /// `passes` are the frames in which the programs that have drawn in this one are next due.
    pub fn end_frame(&mut self, passes: impl Iterator<Item = u64>, is_always_on: bool) {
        let (frame, risks) = (self.frame(), RISKS.load(Relaxed));
        if std::mem::replace(&mut self.risks_seen, risks) != risks {
            (self.last_risk, self.next_search) = (frame, frame);
        }
        if frame >= self.next_search {
            self.next_search = frame + ((frame - self.last_risk) / 4).clamp(1, LONGEST_INTERVAL);
        }
        self.next_pass = passes.chain(self.next_pass.filter(|&it| it > frame)).min();
        self.ended += 1;
        self.is_on = is_always_on || self.frame() >= self.next_pass.unwrap_or(u64::MAX).min(self.next_search);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surveys_thin_out_unless_a_pass_is_due() {
        let (mut surveys, mut frames) = (Surveys::default(), Vec::new());
        surveys.note_risk();
        for frame in 1..=1000 {
            frames.extend(surveys.is_on.then_some(frame));
            surveys.end_frame((frame == 1).then_some(700).into_iter(), false);
        }
        assert_eq!(frames[..9], [1, 2, 3, 4, 5, 6, 7, 8, 9]);
        assert!(frames.contains(&700) && frames.len() < 45, "{frames:?}");
    }
}
