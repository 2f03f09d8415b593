//! Which kinds of draw the surveys have examined, so that those which none has go first.

use rustc_hash::FxHashMap;

/// Past this, a new kind of draw is not counted, and is examined only if it is among a frame's first.
const MAX_KINDS: usize = 65_536;
/// The frames between the first two surveys that are made for new kinds, and between any two at most.
const FIRST_GAP: u64 = 4;
const LONGEST_GAP: u64 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    New,
    /// A survey had no budget left for it.
    PassedOver,
    Examined,
}

#[derive(Default)]
pub struct Coverage {
    kinds: FxHashMap<u64, State>,
    pub passed_over: usize,
    /// Whether a kind has been drawn and not examined since the last survey for such kinds was planned.
    has_waiting: bool,
    /// The earliest frame for the next such survey, and the gap before it.
    next_survey: (u64, u64),
}

impl Coverage {
    pub fn total(&self) -> usize {
        self.kinds.len()
    }

    /// For a kind that is drawn for the first time, in a frame that is not surveyed.
    pub fn note_new(&mut self, kind: u64) {
        if !self.kinds.contains_key(&kind) && self.is_unseen(kind) {
            self.set(kind, State::New);
        }
    }

    pub fn is_unseen(&self, kind: u64) -> bool {
        self.kinds.get(&kind).map_or(self.kinds.len() < MAX_KINDS, |&state| state != State::Examined)
    }

    /// For a draw of a surveyed frame.
    pub fn note_surveyed(&mut self, kind: u64, is_examined: bool) {
        if self.is_unseen(kind) {
            self.set(kind, if is_examined { State::Examined } else { State::PassedOver });
        }
    }

    /// For an unseen kind that was followed, but whose experiment was past the budget.
    pub fn note_refused(&mut self, kind: u64) {
        self.set(kind, State::PassedOver);
    }

    fn set(&mut self, kind: u64, state: State) {
        let earlier = self.kinds.insert(kind, state);
        self.passed_over += usize::from(state == State::PassedOver);
        self.passed_over -= usize::from(earlier == Some(State::PassedOver));
        self.has_waiting |= state != State::Examined;
    }

    pub fn is_survey_due(&self, frame: u64) -> bool {
        self.has_waiting && frame >= self.next_survey.0
    }

    pub fn plan_survey(&mut self, frame: u64) {
        let gap = (self.next_survey.1 * 2).clamp(FIRST_GAP, LONGEST_GAP);
        (self.has_waiting, self.next_survey) = (false, (frame + gap, gap));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn surveys_go_on_ever_more_rarely_until_every_kind_is_examined() {
        let (mut coverage, mut surveys) = (Coverage::default(), Vec::new());
        (0..10).for_each(|kind| coverage.note_new(kind));
        for frame in 1..1000 {
            if coverage.is_survey_due(frame) {
                coverage.plan_survey(frame);
                let unseen: Vec<_> = (0..10).filter(|&kind| coverage.is_unseen(kind)).collect();
                (0..10).for_each(|kind| coverage.note_surveyed(kind, unseen.iter().take(3).any(|&it| it == kind)));
                surveys.push((frame, coverage.passed_over));
            }
        }
        assert_eq!(surveys, [(1, 7), (5, 4), (13, 1), (29, 0)]);
    }
}
