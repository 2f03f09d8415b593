//! When the rules see a draw: always if its signature is new, and then ever more rarely.
//!
//! The later looks are for rules that depend on the order of calls, which no signature holds. They have a budget, which
//! counts calls and frames, so that the same run gives the same findings.

use crate::report::PATIENCE;
use glwhy_report::SiteId;
use rustc_hash::FxHashMap;

/// Signatures that a context remembers. Past this it starts afresh, which costs only time.
const MAX_SIGNATURES: usize = 65_536;
/// Every one of a signature's first draws is looked at. After that, each interval is `GROWTH` times the one before.
const ALWAYS_LOOKED_AT: u64 = 4;
const GROWTH: u64 = 4;
const LONGEST_INTERVAL: u64 = 16_381;
/// Of the later looks, and of those that read a new vertex array's data: how many are free, and the calls that earn
/// one more. So does each frame.
const LATER_LOOKS: (u64, u64) = (1500, 10_000);
const DATA_LOOKS: (u64, u64) = (200, 50_000);
/// The same for the looks that only count the repeats of a mistake.
const COUNTING_LOOKS: (u64, u64) = (1000, 50_000);
/// The looks in one frame at draws that have a provisional finding.
const MOST_REVIEWS: u32 = 16;
/// A draw is gone after this many frames without it, and was there for a moment if for fewer than this many.
const ABSENT: u64 = 2;
const BRIEF: u64 = 30;

#[derive(Clone, Copy)]
pub struct Moment {
    pub frame: u64,
    pub calls: u64,
}

impl Moment {
    fn allows(self, spent: u64, (free, calls_for_one): (u64, u64)) -> bool {
        spent < free + self.calls / calls_for_one + self.frame
    }
}

struct Record {
    draws: u64,
    next_look: u64,
    last_frame: u64,
    /// Whether its line drew it in the first frame that had that line.
    is_from_the_start: bool,
    /// The frame in which its provisional findings are looked for again.
    next_review: u64,
    site: SiteId,
}

struct Site {
    first_frame: u64,
    signatures: Vec<u64>,
}

/// The draw that gave a signature's provisional findings.
#[derive(Clone, Copy)]
pub struct Holding {
    pub objects: u64,
    /// The frame of the youngest finding's first sighting.
    pub since: u64,
    pub is_in_window: bool,
}

#[derive(Default)]
pub struct Schedule {
    records: FxHashMap<u64, Record>,
    sites: FxHashMap<SiteId, Site>,
    holding: FxHashMap<u64, Holding>,
    later_looks: u64,
    data_looks: u64,
    counting_looks: u64,
    reviews: u32,
}

impl Schedule {
    pub fn is_new(&self, signature: u64) -> bool {
        !self.records.contains_key(&signature)
    }

    #[inline(always)]
    pub fn can_read_data(&self, now: Moment) -> bool {
        now.allows(self.data_looks, DATA_LOOKS)
    }

    /// Counts a draw if no look is due.
    #[inline(always)]
    pub fn passes(&mut self, signature: u64, frame: u64) -> bool {
        let record =
            self.records.get_mut(&signature).filter(|it| it.draws + 1 < it.next_look && frame < it.next_review);
        record.map(|record| (record.draws, record.last_frame) = (record.draws + 1, frame)).is_some()
    }

    /// Counts a draw, and tells whether the rules should see it.
    pub fn wants_look(&mut self, signature: u64, site: SiteId, now: Moment, has_unread_data: bool) -> bool {
        let reads_data = has_unread_data && self.can_read_data(now);
        if self.is_new(signature) {
            self.add(signature, site, now.frame);
        }
        let Some(record) = self.records.get_mut(&signature) else { return false };
        (record.draws, record.last_frame) = (record.draws + 1, now.frame);
        let (is_required, is_due) = (record.next_look == 0, record.draws >= record.next_look);
        if is_due {
            let interval = if record.draws < ALWAYS_LOOKED_AT { 1 } else { record.draws * (GROWTH - 1) + 1 };
            record.next_look = record.draws + interval.min(LONGEST_INTERVAL);
        }
        let is_review_due = now.frame >= record.next_review;
        if is_review_due {
            record.next_review = now.frame + 1;
        }
        if is_required {
            return true;
        } else if is_review_due && self.reviews < MOST_REVIEWS {
            self.reviews += 1;
        } else if reads_data {
            self.data_looks += 1;
        } else if is_due && now.allows(self.later_looks, LATER_LOOKS) {
            self.later_looks += 1;
        } else {
            return false;
        }
        true
    }

    fn add(&mut self, signature: u64, site: SiteId, frame: u64) {
        if self.records.len() >= MAX_SIGNATURES {
            self.records.retain(|signature, _| self.holding.contains_key(signature));
            self.sites.values_mut().for_each(|site| site.signatures.retain(|it| self.holding.contains_key(it)));
        }
        let line = self.sites.entry(site).or_insert(Site { first_frame: frame, signatures: Vec::new() });
        line.signatures.push(signature);
        let (last_frame, is_from_the_start) = (frame, line.first_frame == frame);
        let record = Record { draws: 0, next_look: 0, last_frame, is_from_the_start, next_review: u64::MAX, site };
        self.records.insert(signature, record);
    }

    pub fn is_from_the_start(&self, signature: u64) -> bool {
        self.records.get(&signature).is_some_and(|record| record.is_from_the_start)
    }

    /// The next draw with this signature is looked at, whatever the budget.
    pub fn look_again(&mut self, signature: u64) {
        self.records.entry(signature).and_modify(|record| record.next_look = 0);
    }

    /// After a look that found a mistake: the next draw with this signature is looked at too, while the budget lasts.
    pub fn count_next(&mut self, signature: u64, now: Moment) {
        if now.allows(self.counting_looks, COUNTING_LOOKS) {
            self.counting_looks += 1;
            self.look_again(signature);
        }
    }

    pub fn is_holding_any(&self) -> bool {
        !self.holding.is_empty()
    }

    pub fn holding_for(&self, objects: u64) -> impl Iterator<Item = u64> {
        self.holding.iter().filter(move |it| it.1.objects == objects).map(|(&signature, _)| signature)
    }

    /// After a look. `held` is there if the draw has provisional findings.
    pub fn note_held(&mut self, signature: u64, frame: u64, held: Option<Holding>, has_warning: bool) {
        // A warning must go as soon as it is no longer true, in case the run ends. A note can wait.
        let interval = |age: u64| if has_warning && age < PATIENCE { 1 } else { age.max(1) };
        self.records
            .entry(signature)
            .and_modify(|it| it.next_review = held.map_or(u64::MAX, |it| frame + interval(frame - it.since)));
        match held {
            Some(held) => self.holding.insert(signature, held),
            None => self.holding.remove(&signature),
        };
    }

    /// At the end of a frame: the signatures whose provisional findings were a passing state. Their lines drew only
    /// other things in it, or they were in the window for a moment and are gone. What went into a texture may last.
    pub fn take_passed(&mut self, frame: u64) -> Vec<u64> {
        self.reviews = 0;
        let was_drawn = |signature: &u64| self.records.get(signature).is_some_and(|it| it.last_frame == frame);
        let is_replaced = |signature: &u64| {
            let site = self.records.get(signature).and_then(|record| self.sites.get(&record.site));
            !was_drawn(signature) && site.is_some_and(|site| site.signatures.iter().any(was_drawn))
        };
        let was_brief = |signature: &u64, held: &Holding| {
            let last = self.records.get(signature).map_or(frame, |record| record.last_frame);
            held.is_in_window && last < held.since + BRIEF && last + ABSENT <= frame
        };
        let passed =
            self.holding.iter().filter(|(signature, held)| is_replaced(signature) || was_brief(signature, held));
        let replaced: Vec<_> = passed.map(|(&signature, _)| signature).collect();
        for &signature in &replaced {
            self.note_held(signature, frame, None, false);
            self.look_again(signature);
        }
        replaced
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SITE: SiteId = SiteId(1);

    /// As a call does it: the short way first.
    fn is_looked_at(schedule: &mut Schedule, signature: u64, frame: u64, has_unread_data: bool) -> bool {
        let now = Moment { frame, calls: 0 };
        let passes = !(has_unread_data && schedule.can_read_data(now)) && schedule.passes(signature, frame);
        !passes && schedule.wants_look(signature, SITE, now, has_unread_data)
    }

    #[test]
    fn a_known_signature_is_looked_at_ever_more_rarely() {
        let mut schedule = Schedule::default();
        let looks: Vec<_> = (1..=1000).filter(|_| is_looked_at(&mut schedule, 7, 1, false)).collect();
        assert_eq!(looks, [1, 2, 3, 4, 17, 69, 277]);
    }

    #[test]
    fn a_new_signature_is_looked_at_when_every_budget_is_spent() {
        let mut schedule = Schedule::default();
        for signature in 0..2 * MAX_SIGNATURES as u64 {
            assert!(is_looked_at(&mut schedule, signature, 1, true));
            is_looked_at(&mut schedule, signature, 1, true);
        }
        assert_eq!([true, false], [0; 2].map(|_| is_looked_at(&mut schedule, u64::MAX, 1, true)));
        assert!(schedule.records.len() <= MAX_SIGNATURES);
    }

    #[test]
    fn a_provisional_warning_is_reviewed_once_a_frame_until_its_line_draws_something_else() {
        let mut schedule = Schedule::default();
        (0..300).for_each(|_| _ = is_looked_at(&mut schedule, 7, 1, false));
        schedule.note_held(7, 1, Some(Holding { objects: 99, since: 1, is_in_window: false }), true);
        for frame in 2..10 {
            assert!(schedule.take_passed(frame - 1).is_empty());
            assert_eq!([true, false], [0; 2].map(|_| is_looked_at(&mut schedule, 7, frame, false)));
        }
        assert!(schedule.take_passed(10).is_empty());
        is_looked_at(&mut schedule, 8, 11, false);
        assert_eq!(schedule.take_passed(11), [7]);
        assert!(is_looked_at(&mut schedule, 7, 12, false));
    }

    #[test]
    fn what_the_window_showed_only_for_a_moment_is_a_passing_state() {
        let is_passing = |frames, is_in_window| {
            let mut schedule = Schedule::default();
            (1..=frames).for_each(|frame| _ = is_looked_at(&mut schedule, 7, frame, false));
            schedule.note_held(7, frames, Some(Holding { objects: 99, since: 1, is_in_window }), true);
            [1, ABSENT].map(|later| !schedule.take_passed(frames + later).is_empty())
        };
        assert_eq!(is_passing(BRIEF, true), [false, true]);
        assert_eq!([is_passing(BRIEF + 1, true), is_passing(1, false)], [[false; 2]; 2]);
    }
}
