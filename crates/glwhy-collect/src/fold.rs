//! Makes one finding of all sightings of one mistake.

use crate::ProcessKey;
use glwhy_report::events::ObservationId;
use glwhy_report::{Finding, FollowOn, Severity};
use std::collections::HashMap;

pub type SightingId = (ProcessKey, ObservationId);

/// An observation whose places have been resolved.
pub struct Sighting {
    pub id: SightingId,
    pub finding: Finding,
    pub root: Option<SightingId>,
    pub mistake: Mistake,
    /// For a sighting that the layer did not make, and so did not count.
    pub own_count: Option<u64>,
}

/// What sightings of one mistake have in common.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mistake {
    rule: String,
    place: String,
    column: Option<u32>,
    /// One line can stand for many calls: a macro, or a call into a library.
    call: (Option<String>, Option<String>),
    distinction: String,
    is_apart: bool,
}

impl Mistake {
    pub fn of(finding: &Finding, distinction: String, is_apart: bool) -> Self {
        Self {
            rule: finding.rule.clone(),
            place: finding.place().unwrap_or_else(|| finding.message.clone()),
            column: finding.location.as_ref().and_then(|location| location.column),
            call: (finding.function.clone(), finding.gl_error.clone()),
            distinction,
            is_apart,
        }
    }
}

/// Sightings in order of arrival.
#[derive(Default)]
pub struct Sightings {
    list: Vec<Sighting>,
    index: HashMap<SightingId, usize>,
}

impl Sightings {
    /// Adds the sighting, or replaces the one with its id.
    pub fn insert(&mut self, sighting: Sighting) {
        match self.index.get(&sighting.id) {
            Some(&index) => self.list[index] = sighting,
            None => {
                self.index.insert(sighting.id, self.list.len());
                self.list.push(sighting);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Sighting> {
        self.list.iter()
    }

    pub fn has_root(&self, id: SightingId) -> bool {
        self.index.get(&id).is_some_and(|&index| self.root_of(&self.list[index]).is_some())
    }

    /// The first cause of a sighting, if it has one. Nothing folds under a note, which would hide it.
    fn root_of<'a>(&'a self, sighting: &'a Sighting) -> Option<&'a Sighting> {
        let parent = |child: &&'a Sighting| {
            let root = &self.list[*self.index.get(&child.root?)?];
            (root.finding.severity > Severity::Note).then_some(root)
        };
        let (depth, last) =
            std::iter::successors(parent(&sighting), parent).take(self.list.len()).enumerate().last()?;
        // A chain as long as the list is a circle.
        let is_circle = depth + 1 == self.list.len();
        // One line can be reached by several stacks, which makes a repeat and not a consequence.
        (!is_circle && last.mistake != sighting.mistake).then_some(last)
    }

    /// One finding for each mistake, with its count and its follow-ons.
    pub fn fold(&self, count: &dyn Fn(ProcessKey, ObservationId) -> u64) -> Vec<(&Mistake, Finding)> {
        let count = |sighting: &Sighting| sighting.own_count.unwrap_or_else(|| count(sighting.id.0, sighting.id.1));
        let mut folded: Vec<(&Mistake, Finding)> = Vec::new();
        let mut positions = HashMap::new();
        for sighting in self.iter().filter(|sighting| self.root_of(sighting).is_none()) {
            let position = *positions.entry(&sighting.mistake).or_insert_with(|| {
                folded.push((&sighting.mistake, Finding { count: 0, ..sighting.finding.clone() }));
                folded.len() - 1
            });
            let finding = &mut folded[position].1;
            if sighting.finding.severity > finding.severity {
                *finding = Finding { count: finding.count, ..sighting.finding.clone() };
            }
            finding.count += count(sighting);
        }
        let mut follow_on_positions = HashMap::new();
        for sighting in self.iter() {
            let Some(&position) = self.root_of(sighting).and_then(|root| positions.get(&root.mistake)) else {
                continue;
            };
            let follow_ons = &mut folded[position].1.follow_ons;
            let index = *follow_on_positions.entry((position, &sighting.mistake)).or_insert_with(|| {
                follow_ons.push(follow_on(&sighting.finding));
                follow_ons.len() - 1
            });
            follow_ons[index].count += count(sighting);
        }
        // A process may die between an event and its count. Not for each sighting: a forked child repeats its parent's.
        for (_, finding) in &mut folded {
            finding.count = finding.count.max(1);
            finding.follow_ons.iter_mut().for_each(|follow_on| follow_on.count = follow_on.count.max(1));
        }
        folded
    }
}

fn follow_on(finding: &Finding) -> FollowOn {
    FollowOn {
        rule: finding.rule.clone(),
        severity: finding.severity,
        message: finding.message.clone(),
        function: finding.function.clone(),
        gl_error: finding.gl_error.clone(),
        location: finding.location.clone(),
        count: 0,
    }
}
