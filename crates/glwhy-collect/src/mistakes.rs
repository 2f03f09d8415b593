//! Decides which sightings are one mistake.
//!
//! Sightings at one line are different mistakes if they name different things or go back to different calls. Sightings
//! at different lines are one mistake if they go back to the same call. Where many callers of a helper go wrong in the
//! same way, the helper is at fault, and that is one mistake again.

use crate::places::{Place, Places};
use crate::resolve::Resolver;
use crate::sighting::{Key, Link, Sighting};
use std::collections::{BTreeMap, HashMap, HashSet};

/// From how many different mistakes on they count as one mistake of the line that they share.
#[derive(Clone, Copy)]
struct Threshold {
    /// Where every caller of the line goes wrong.
    of_all: usize,
    /// Where some do not. A faulty object may just never be drawn.
    of_some: usize,
}

const CAUSES: Threshold = Threshold { of_all: 3, of_some: 5 };
/// Higher, since different names are better evidence of different mistakes than different callers are.
const NAMES: Threshold = Threshold { of_all: 5, of_some: 9 };

pub struct Mistake {
    /// The indices of its sightings, in order of arrival.
    pub sightings: Vec<usize>,
    /// The sightings again, in the sets that have the same names and cause.
    pub variants: Vec<Variant>,
    /// Whether the variants are one only because there are so many.
    pub is_of_helper: bool,
}

pub struct Variant {
    /// The index of its first sighting.
    pub sighting: usize,
    /// The indices of frames in that sighting's cause: its own line, and the callers that it could depend on.
    pub frames: Vec<usize>,
    /// How many of those tell the cause from other calls through its line.
    pub depth: usize,
}

/// The frames of a sighting's cause, from its own line outwards.
#[derive(Default)]
struct Trail {
    /// Up to the caller that tells it from other calls through its line.
    telling: Vec<Key>,
    /// The indices of those that the sighting's own stack lacks. A helper that both causes a mistake and shows it does
    /// so for every caller.
    unshared: Vec<usize>,
}

impl Trail {
    fn of(sighting: &Sighting, places: &mut Places<impl Resolver>) -> Self {
        let Some(cause) = &sighting.cause else { return Self::default() };
        let key = |index: usize| Key::of_frame(&cause.stack[index]);
        let caller = places.telling_caller(cause);
        let count = caller.map_or(1, |caller| cause.own_frames().take_while(|&index| index <= caller).count());
        let shared: Vec<_> = sighting.place.stack.iter().map(Key::of_frame).collect();
        let callers = cause.own_frames().skip(1).take_while(|&index| !shared.contains(&key(index)));
        Self {
            telling: cause.own_frames().take(count).map(key).collect(),
            unshared: cause.own_frames().take(1).chain(callers).collect(),
        }
    }

    fn own(&self) -> &[Key] {
        &self.telling[..self.telling.len().min(self.unshared.len())]
    }
}

/// Two sightings can be one mistake only if they share one of these, or if others bridge them.
pub fn common_ground(sighting: &Sighting) -> Vec<Key> {
    let (kind, message) = (sighting.kind(), &sighting.finding.message);
    let line = (!sighting.has_certain_cause()).then(|| sighting.line());
    let cause = cause_line(sighting).map(|line| Key::of((kind, message, line)));
    [line, cause, helper_of_cause(sighting), subjects(sighting)].into_iter().flatten().collect()
}

/// The mistakes, in order of first sight. `links` has one for each sighting; follow-ons are in no mistake.
pub fn find(sightings: &[Sighting], links: &[Link], places: &mut Places<impl Resolver>) -> Vec<Mistake> {
    let members: Vec<_> = (0..sightings.len()).filter(|&at| !matches!(links[at], Link::Follows(_))).collect();
    let trails: HashMap<_, _> = members.iter().map(|&at| (at, Trail::of(&sightings[at], places))).collect();
    let mut sets = Sets((0..sightings.len()).collect());

    sets.join_by(&members, |at| same_variant(&sightings[at], &trails[&at]));
    let variants = sets.list(&members);

    sets.join_by(&members, |at| same_words(&sightings[at]));
    join_repeats(&mut sets, &members, sightings, links);

    let mut of_helpers = Vec::new();
    let mut join_many = |threshold, family: fn(&Sighting) -> Option<Key>, place: fn(&Sighting) -> Option<&Place>| {
        for family in grouped(&members, |at| family(&sightings[at])) {
            let count = family.iter().map(|&at| sets.first(at)).collect::<HashSet<_>>().len();
            let faulty: Vec<_> = family.iter().filter_map(|&at| place(&sightings[at])).collect();
            if is_helper_at_fault(count, &faulty, threshold, places) {
                family.iter().for_each(|&at| sets.join(family[0], at));
                of_helpers.push(family[0]);
            }
        }
    };
    join_many(CAUSES, helper_of_cause, |it| it.cause.as_ref());
    join_many(CAUSES, line_and_names, |it| Some(&it.place));
    join_many(NAMES, |it| (!it.has_certain_cause()).then(|| it.line()), |it| Some(&it.place));

    let mut mistakes = BTreeMap::new();
    for sightings in sets.list(&members) {
        mistakes.insert(sightings[0], Mistake { sightings, variants: Vec::new(), is_of_helper: false });
    }
    for set in variants {
        mistakes.entry(sets.first(set[0])).and_modify(|mistake| mistake.variants.push(variant(&set, &trails)));
    }
    for at in of_helpers {
        mistakes.entry(sets.first(at)).and_modify(|mistake| mistake.is_of_helper = true);
    }
    mistakes.into_values().collect()
}

fn same_variant(sighting: &Sighting, trail: &Trail) -> Vec<Key> {
    let (kind, names, finding) = (sighting.kind(), &sighting.distinction.names, &sighting.finding);
    let mut keys = Vec::new();
    for frames in [&trail.telling[..], trail.own()] {
        if sighting.has_certain_cause() {
            keys.push(Key::of((kind, names, frames)));
        } else {
            keys.push(Key::of((sighting.line(), names, frames)));
            keys.extend(sighting.cause.as_ref().map(|_| Key::of((kind, &finding.message, frames))));
        }
    }
    // Different objects give different words, so this is one object or one wrong argument, whoever the caller is.
    keys.extend(cause_line(sighting).map(|line| Key::of((kind, &finding.message, &finding.notes, line))));
    keys
}

/// Which earlier call comes to mind may change from frame to frame, while the mistake stays.
fn same_words(sighting: &Sighting) -> Vec<Key> {
    let at_line = line_and_names(sighting).map(|line| Key::of((line, &sighting.finding.message)));
    at_line.into_iter().chain(subjects(sighting)).collect()
}

fn join_repeats(sets: &mut Sets, members: &[usize], sightings: &[Sighting], links: &[Link]) {
    for &at in members {
        if let Link::Repeats(root) = links[at] {
            sets.join(root, at);
        }
    }
    // An unknown cause is not a different one.
    for family in grouped(members, |at| line_and_names(&sightings[at])) {
        let (with_cause, without): (Vec<usize>, Vec<_>) = family.iter().partition(|&&at| sightings[at].cause.is_some());
        with_cause.first().zip(without.first()).inspect(|&(&one, &other)| sets.join(one, other));
    }
}

/// `count` mistakes came through the `faulty` places, which share a line.
fn is_helper_at_fault(count: usize, faulty: &[&Place], threshold: Threshold, places: &Places<impl Resolver>) -> bool {
    if count >= threshold.of_some || count < threshold.of_all {
        return count >= threshold.of_some;
    }
    let stack = |place: &&Place| place.stack.iter().map(Key::of_frame).collect::<Vec<_>>();
    let callers = faulty.iter().map(stack).collect::<HashSet<_>>().len();
    callers >= threshold.of_all && callers >= places.stacks_through(faulty[0])
}

fn variant(set: &[usize], trails: &HashMap<usize, Trail>) -> Variant {
    let first = &trails[&set[0]];
    // Where the cause has several callers, none of them matters.
    let has_one_caller = set.iter().all(|at| trails[at].telling == first.telling);
    let frames: Vec<_> = first.unshared.iter().copied().take(if has_one_caller { usize::MAX } else { 1 }).collect();
    Variant { sighting: set[0], depth: first.own().len().min(frames.len()), frames }
}

fn cause_line(sighting: &Sighting) -> Option<Key> {
    let cause = sighting.cause.as_ref()?;
    Some(Key::of_frame(&cause.stack[cause.own_frames().next()?]))
}

fn helper_of_cause(sighting: &Sighting) -> Option<Key> {
    let line = cause_line(sighting).filter(|_| sighting.has_certain_cause())?;
    Some(Key::of((sighting.kind(), &sighting.distinction.names, line)))
}

/// Only where the line itself may be at fault.
fn line_and_names(sighting: &Sighting) -> Option<Key> {
    (!sighting.has_certain_cause()).then(|| Key::of((sighting.line(), &sighting.distinction.names)))
}

fn subjects(sighting: &Sighting) -> Option<Key> {
    let is_telling = !sighting.subjects.is_empty() && !sighting.has_certain_cause();
    is_telling.then(|| Key::of((sighting.kind(), sighting.id.0, &sighting.subjects, &sighting.finding.message)))
}

/// The members that have a key, in lists with equal keys. All is in order of arrival.
fn grouped<K: Eq + std::hash::Hash>(members: &[usize], mut key: impl FnMut(usize) -> Option<K>) -> Vec<Vec<usize>> {
    let (mut lists, mut positions) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for &at in members {
        let Some(key) = key(at) else { continue };
        let position = *positions.entry(key).or_insert(lists.len());
        lists.resize(lists.len().max(position + 1), Vec::new());
        lists[position].push(at);
    }
    lists
}

/// Disjoint sets of indices. Each index holds a lower one of its set, and the lowest holds itself.
struct Sets(Vec<usize>);

impl Sets {
    fn first(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first(one), self.first(other));
        self.0[one.max(other)] = one.min(other);
    }

    /// Joins the members that share any key.
    fn join_by(&mut self, members: &[usize], keys: impl Fn(usize) -> Vec<Key>) {
        let mut holders = HashMap::new();
        for &at in members {
            keys(at).into_iter().for_each(|key| self.join(*holders.entry(key).or_insert(at), at));
        }
    }

    fn list(&mut self, members: &[usize]) -> Vec<Vec<usize>> {
        grouped(members, |at| Some(self.first(at)))
    }
}
