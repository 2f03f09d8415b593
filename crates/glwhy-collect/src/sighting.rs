//! Observations whose places have been resolved, and which of them follow from others.

use crate::ProcessKey;
use crate::places::Place;
use glwhy_protocol::events::{Distinction, ObservationId};
use glwhy_report::{Finding, Frame, Severity};
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

pub type SightingId = (ProcessKey, ObservationId);

/// A digest of some things that sightings may have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Key(u64);

impl Key {
    pub fn of(parts: impl Hash) -> Self {
        Self(BuildHasherDefault::<DefaultHasher>::new().hash_one(parts))
    }

    /// The same for a frame in every process, and in every copy of an inlined function.
    pub fn of_frame(frame: &Frame) -> Self {
        match frame.line {
            Some(line) => Self::of((&frame.file, line, frame.column)),
            None => Self::of((&frame.module, frame.offset)),
        }
    }
}

pub struct Sighting {
    pub id: SightingId,
    pub finding: Finding,
    pub place: Place,
    /// The places of `finding.related`.
    pub related: Vec<Place>,
    pub distinction: Distinction,
    /// The place of `distinction.cause`, if that has one.
    pub cause: Option<Place>,
    pub subjects: String,
    pub root: Option<SightingId>,
    /// Whether it met the collector's test for keeping sightings apart.
    pub is_apart: bool,
    /// For a sighting that the layer did not make, and so did not count.
    pub own_count: Option<u64>,
}

impl Sighting {
    /// Sightings that differ in this are never one mistake.
    pub fn kind(&self) -> Key {
        Key::of((&self.finding.rule, &self.distinction.text, self.is_apart))
    }

    /// The kind, at one call in the source. One line can stand for many calls: a macro, or a call into a library.
    pub fn line(&self) -> Key {
        let finding = &self.finding;
        let place = finding.place().unwrap_or_else(|| finding.message.clone());
        let column = finding.location.as_ref().and_then(|location| location.column);
        Key::of((self.kind(), place, column, &finding.function, &finding.gl_error))
    }

    /// Whether the mistake is known to lie at `cause`.
    pub fn has_certain_cause(&self) -> bool {
        self.cause.is_some() && self.distinction.cause.is_some_and(|cause| cause.is_certain)
    }
}

/// How a sighting stands to the first one that the layer traced it to, which is given by its index.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    None,
    /// It says the same at another line.
    Repeats(usize),
    Follows(usize),
}

/// Sightings in order of arrival, until they are sorted.
#[derive(Default)]
pub struct Sightings {
    list: Vec<Sighting>,
    index: HashMap<SightingId, usize>,
}

impl Sightings {
    /// Adds the sighting, or replaces the one with its id. Returns its index.
    pub fn insert(&mut self, sighting: Sighting) -> usize {
        let index = *self.index.entry(sighting.id).or_insert(self.list.len());
        match self.list.get_mut(index) {
            Some(earlier) => *earlier = sighting,
            None => self.list.push(sighting),
        }
        index
    }

    pub fn remove(&mut self, id: SightingId) -> Option<Sighting> {
        let at = self.index.remove(&id)?;
        self.index.values_mut().filter(|index| **index > at).for_each(|index| *index -= 1);
        Some(self.list.remove(at))
    }

    /// Puts them in the order in which each process made them. How long one was held back depends on the clock.
    pub fn sort(&mut self) {
        self.list.sort_by_key(|sighting| (sighting.id.0, sighting.id.1.0));
        self.index = self.list.iter().enumerate().map(|(at, sighting)| (sighting.id, at)).collect();
    }

    pub fn all(&self) -> &[Sighting] {
        &self.list
    }

    pub fn link(&self, index: usize) -> Link {
        let Some(root_index) = self.root_of(index) else { return Link::None };
        let (sighting, root) = (&self.list[index], &self.list[root_index]);
        let words = |it: &Sighting| Key::of((&it.finding.function, &it.finding.message));
        let is_same_line = sighting.line() == root.line();
        if sighting.kind() != root.kind() {
            Link::Follows(root_index)
        } else if !is_same_line && words(sighting) == words(root) {
            Link::Repeats(root_index)
        } else if is_same_line || (sighting.has_certain_cause() && root.has_certain_cause()) {
            // Neither is a consequence of the other, and what they are about says whether they are one mistake.
            Link::None
        } else {
            Link::Follows(root_index)
        }
    }

    /// Nothing folds under a note, which would hide it.
    fn root_of(&self, index: usize) -> Option<usize> {
        let parent = |&child: &usize| {
            let root = *self.index.get(&self.list[child].root?)?;
            (self.list[root].finding.severity > Severity::Note).then_some(root)
        };
        let (depth, last) = std::iter::successors(parent(&index), parent).take(self.list.len()).enumerate().last()?;
        // A chain as long as the list is a circle.
        (depth + 1 < self.list.len()).then_some(last)
    }
}
