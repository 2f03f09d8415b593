//! The findings of one context that a later call or frame may still overturn.
//!
//! Whether a finding stands depends only on calls and frames. The clock decides only how soon the terminal shows one.

use super::observations::{self, Step};
use glwhy_checks::Awaited;
use glwhy_protocol::events::ObservationId;
use glwhy_report::SiteId;
use rustc_hash::FxHashMap;
use std::time::{Duration, Instant};

/// A finding that is still seen after this many frames is no passing state.
pub const PATIENCE: u64 = 600;
/// If the run ends, a finding counts once it has stood for one frame in this many of those before it, or for this many
/// frames. A program that has long been well may only have been stopped between two states.
const COUNTED_AFTER: (u64, u64) = (8, 120);
/// A finding is shown, though it may yet be withdrawn, once it has stood for this long and this many frames...
const SHOWN_AFTER: (Duration, u64) = (Duration::from_secs(2), 120);
/// ...or for this long in a program that has few frames or none.
const SHOWN_AT_LAST: Duration = Duration::from_secs(4);

/// What decides whether a finding still stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Basis {
    /// The call in progress succeeds.
    Call,
    /// Draws with this signature give it again.
    Draw(u64),
    /// What draws with this signature lacked has not been supplied.
    Awaited(u64),
    /// Calls from this site give it again.
    Site(SiteId),
    /// The ends of frames give it again.
    Frame,
    /// The window shows nothing.
    Blank,
    /// Each survey finds it again.
    Survey,
    /// No frame has been presented.
    Unpresented,
    /// Nothing has been drawn.
    Undrawn,
    /// It is a remark, and stands whatever happens.
    Note,
}

/// What becomes of a finding that goes on being seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Patience {
    /// It is confirmed after [`PATIENCE`] frames.
    Limited,
    /// It is about something that has yet to happen, so it is shown but never confirmed.
    Endless,
    /// It waits for the end of the run.
    Silent,
}

struct Entry {
    id: ObservationId,
    basis: Basis,
    /// The frame and the time of its first sighting.
    since: (u64, Instant),
    awaited: Option<Awaited>,
    /// The frame from which it counts if the run ends.
    counts_from: u64,
}

/// Where the steps go, and what time it is.
pub trait Outlet {
    fn take(&mut self, id: ObservationId, step: Step);
    fn now(&self) -> Instant;
}

#[derive(Default)]
pub struct Process;

impl Outlet for Process {
    fn take(&mut self, id: ObservationId, step: Step) {
        observations::take_step(id, step);
    }

    fn now(&self) -> Instant {
        Instant::now()
    }
}

#[derive(Default)]
pub struct PendingFindings<O = Process> {
    /// One finding may stand on several bases, and goes only with the last.
    entries: Vec<Entry>,
    /// For a finding whose lack has been made good before, the most frames that that took.
    longest_waits: FxHashMap<ObservationId, u64>,
    outlet: O,
}

impl Entry {
    fn new(id: ObservationId, basis: Basis, since: (u64, Instant), awaited: Option<Awaited>) -> Self {
        let may_pass = matches!(basis, Basis::Draw(_) | Basis::Frame | Basis::Blank | Basis::Survey);
        let wait = if may_pass { (since.0 / COUNTED_AFTER.0).min(COUNTED_AFTER.1) } else { 0 };
        Self { id, basis, since, awaited, counts_from: since.0 + wait }
    }

    fn age(&self, frame: u64) -> u64 {
        frame.saturating_sub(self.since.0)
    }

    fn is_due_for_showing(&self, frame: u64, now: Instant) -> bool {
        let waited = now.saturating_duration_since(self.since.1);
        waited >= SHOWN_AT_LAST || (waited >= SHOWN_AFTER.0 && self.age(frame) >= SHOWN_AFTER.1)
    }
}

impl<O: Outlet> PendingFindings<O> {
    /// Notes a sighting in `frame`. Returns whether it is the first on this basis.
    pub fn hold(&mut self, id: ObservationId, basis: Basis, patience: Patience, frame: u64) -> bool {
        let Some(entry) = self.entries.iter().find(|entry| (entry.id, entry.basis) == (id, basis)) else {
            let entry = Entry::new(id, basis, (frame, self.outlet.now()), None);
            if entry.counts_from <= frame {
                self.outlet.take(id, Step::Hold);
            }
            self.entries.push(entry);
            return true;
        };
        if patience == Patience::Limited && entry.age(frame) >= PATIENCE {
            self.confirm(id);
        } else if patience != Patience::Silent
            && entry.counts_from <= frame
            && entry.is_due_for_showing(frame, self.outlet.now())
        {
            self.outlet.take(id, Step::Show);
        }
        false
    }

    /// Holds a finding until what it awaits has arrived.
    pub fn hold_until(&mut self, id: ObservationId, basis: Basis, awaited: Awaited, frame: u64) {
        if !self.entries.iter().any(|entry| (entry.id, entry.basis) == (id, basis)) {
            let entry = Entry::new(id, basis, (frame, self.outlet.now()), Some(awaited));
            if entry.counts_from <= frame && !self.longest_waits.contains_key(&id) {
                self.outlet.take(id, Step::Hold);
            }
            self.entries.push(entry);
        }
    }

    pub fn awaits_anything(&self) -> bool {
        self.entries.iter().any(|entry| entry.awaited.is_some())
    }

    /// Withdraws the findings whose lack has been made good, and gives their bases.
    pub fn withdraw_arrived(&mut self, frame: u64, has_arrived: impl Fn(&Awaited) -> bool) -> Vec<Basis> {
        let gone = self.withdraw_where(|entry| entry.awaited.as_ref().is_some_and(&has_arrived));
        for entry in &gone {
            let longest = self.longest_waits.entry(entry.id).or_default();
            *longest = entry.age(frame).max(*longest);
        }
        gone.into_iter().map(|entry| entry.basis).collect()
    }

    /// Lets the findings grow older.
    pub fn end_frame(&mut self, frame: u64) {
        for entry in self.entries.iter().filter(|entry| entry.awaited.is_none() && entry.counts_from == frame) {
            self.outlet.take(entry.id, Step::Hold);
        }
        for entry in self.entries.iter().filter(|entry| entry.awaited.is_some() && entry.counts_from <= frame) {
            // A program that is known to stream this is not blamed for ending in the middle of the usual wait.
            if self.longest_waits.get(&entry.id).is_none_or(|longest| entry.age(frame) > 2 * longest) {
                let is_due = entry.is_due_for_showing(frame, self.outlet.now());
                self.outlet.take(entry.id, if is_due { Step::Show } else { Step::Hold });
            }
        }
    }

    pub fn confirm(&mut self, id: ObservationId) {
        self.entries.retain(|entry| entry.id != id);
        self.outlet.take(id, Step::Confirm);
    }

    /// Confirms or withdraws what was held about the call that has just returned.
    pub fn settle_call(&mut self, has_succeeded: bool) {
        while let Some(entry) = self.entries.iter().find(|entry| entry.basis == Basis::Call && has_succeeded) {
            self.confirm(entry.id);
        }
        self.withdraw(Basis::Call, &[]);
    }

    /// Withdraws what is held on a basis, except for `kept`.
    pub fn withdraw(&mut self, basis: Basis, kept: &[ObservationId]) {
        self.withdraw_where(|entry| entry.basis == basis && !kept.contains(&entry.id));
    }

    fn withdraw_where(&mut self, is_void: impl Fn(&Entry) -> bool) -> Vec<Entry> {
        let gone: Vec<_> = self.entries.extract_if(.., |entry| is_void(entry)).collect();
        for entry in gone.iter().filter(|gone| self.entries.iter().all(|other| other.id != gone.id)) {
            self.outlet.take(entry.id, Step::Withdraw);
        }
        gone
    }

    /// Each finding that is held on a basis, with the frames that it has stood for by `frame`.
    pub fn on(&self, basis: Basis, frame: u64) -> impl Iterator<Item = (ObservationId, u64)> {
        self.entries.iter().filter(move |entry| entry.basis == basis).map(move |entry| (entry.id, entry.age(frame)))
    }

    pub fn holds(&self, basis: Basis) -> bool {
        self.entries.iter().any(|entry| entry.basis == basis)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::LazyLock;

    const ID: ObservationId = ObservationId(3);

    /// Keeps each step that differs from the last, under a clock that the test moves.
    #[derive(Default)]
    struct Recorder {
        steps: Vec<Step>,
        elapsed: Duration,
    }

    impl Outlet for Recorder {
        fn take(&mut self, _: ObservationId, step: Step) {
            self.steps.push(step);
            self.steps.dedup();
        }

        fn now(&self) -> Instant {
            static START: LazyLock<Instant> = LazyLock::new(Instant::now);
            *START + self.elapsed
        }
    }

    fn seen_for(frames: u64, milliseconds_a_frame: u64, patience: Patience) -> Vec<Step> {
        let mut pending = PendingFindings::<Recorder>::default();
        for frame in 1..=frames {
            pending.outlet.elapsed += Duration::from_millis(milliseconds_a_frame);
            pending.hold(ID, Basis::Frame, patience, frame);
        }
        pending.withdraw(Basis::Frame, &[]);
        pending.outlet.steps
    }

    #[test]
    fn the_clock_changes_what_is_shown_and_never_the_verdict() {
        use Step::*;
        assert_eq!(seen_for(PATIENCE, 0, Patience::Limited), [Hold, Withdraw]);
        assert_eq!(seen_for(PATIENCE, 50, Patience::Limited), [Hold, Show, Withdraw]);
        assert_eq!(seen_for(PATIENCE + 1, 0, Patience::Limited), [Hold, Confirm]);
        assert_eq!(seen_for(PATIENCE + 1, 50, Patience::Limited), [Hold, Show, Confirm]);
        assert_eq!(seen_for(5000, 50, Patience::Endless), [Hold, Show, Withdraw]);
        assert_eq!(seen_for(5000, 50, Patience::Silent), [Hold, Withdraw]);
    }

    #[test]
    fn the_later_a_finding_comes_the_longer_it_must_stand_before_it_counts() {
        let wait_from = |first: u64| {
            let mut pending = PendingFindings::<Recorder>::default();
            pending.hold(ID, Basis::Blank, Patience::Limited, first);
            (0..).find(|age| {
                pending.end_frame(first + age);
                pending.outlet.steps == [Step::Hold]
            })
        };
        assert_eq!([1, 7, 40, 100_000].map(wait_from), [0, 0, 5, 120].map(Some));
    }

    #[test]
    fn a_finding_goes_only_with_its_last_basis() {
        let mut pending = PendingFindings::<Recorder>::default();
        for basis in [Basis::Draw(1), Basis::Draw(2), Basis::Call] {
            assert!(pending.hold(ID, basis, Patience::Limited, 1));
        }
        pending.settle_call(false);
        pending.withdraw(Basis::Draw(1), &[]);
        pending.withdraw(Basis::Draw(2), &[ID]);
        assert_eq!(pending.outlet.steps, [Step::Hold]);
        pending.withdraw(Basis::Draw(2), &[]);
        assert_eq!(pending.outlet.steps, [Step::Hold, Step::Withdraw]);
    }

    #[test]
    fn what_has_arrived_before_is_waited_for_twice_as_long_in_silence() {
        let mut pending = PendingFindings::<Recorder>::default();
        let wait_from = |pending: &mut PendingFindings<Recorder>, frame| {
            pending.hold_until(ID, Basis::Awaited(1), Awaited::new(|_| false), frame);
        };
        wait_from(&mut pending, 1);
        assert_eq!(pending.withdraw_arrived(30, |_| false), []);
        assert_eq!(pending.withdraw_arrived(61, |_| true), [Basis::Awaited(1)]);
        wait_from(&mut pending, 100);
        pending.end_frame(220);
        assert_eq!(pending.outlet.steps, [Step::Hold, Step::Withdraw]);
        pending.end_frame(221);
        assert_eq!(pending.outlet.steps, [Step::Hold, Step::Withdraw, Step::Hold]);
    }
}
