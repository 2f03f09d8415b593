//! The process's findings, each with a number and a count, and what the collector has been told of them.

use crate::base::host::{cut, host, send};
use crate::base::locks::lock;
use glwhy_report::Severity;
use glwhy_report::counters::MAX_OBSERVATIONS;
use glwhy_report::events::{Distinction, Event, Observation, ObservationId, SiteId};
use rustc_hash::FxHashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};

/// Notes may take only this many of the observations, so that they never crowd out an error.
const MAX_NOTES: usize = MAX_OBSERVATIONS / 4;

/// What to tell the collector of a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// It counts if the run ends now.
    Hold,
    /// Show it now, though it may yet be withdrawn.
    Show,
    /// Show it now, for good.
    Confirm,
    Withdraw,
}

enum Status {
    Absent,
    /// The collector has not been told.
    Untold(Box<Observation>),
    Held(Box<Observation>),
    Shown,
    Confirmed,
}

impl Status {
    fn after(self, step: Step, id: ObservationId) -> (Self, Option<Event>) {
        use Status::*;
        match (self, step) {
            (Untold(words), Step::Hold) => (Held(words.clone()), Some(Event::Hold(id, words))),
            (Untold(words) | Held(words), Step::Show) => (Shown, Some(Event::Report(id, words))),
            (Untold(words) | Held(words), Step::Confirm) => (Confirmed, Some(Event::Report(id, words))),
            (Shown, Step::Confirm) => (Confirmed, None),
            (Untold(_), Step::Withdraw) => (Absent, None),
            (Held(_) | Shown, Step::Withdraw) => (Absent, Some(Event::Withdraw(id))),
            (status, _) => (status, None),
        }
    }
}

/// With the severity, so that a note on one object of a loop never takes the place of a warning on another.
type Key = (String, Severity, SiteId, Distinction);

#[derive(Default)]
pub struct Observations {
    ids: FxHashMap<Key, ObservationId>,
    /// By id.
    all: Vec<(Severity, Status)>,
    notes: usize,
}

pub static OBSERVATIONS: LazyLock<Mutex<Observations>> = LazyLock::new(Mutex::default);

impl Observations {
    fn id(&mut self, observation: &Observation) -> Result<ObservationId, String> {
        let severity = observation.finding.severity;
        let key = (observation.finding.rule.clone(), severity, observation.site, observation.distinction.clone());
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        } else if severity == Severity::Note && self.notes == MAX_NOTES {
            return Err(format!("more than {MAX_NOTES} distinct notes in one process; later ones are left out"));
        } else if self.all.len() == MAX_OBSERVATIONS {
            return Err(format!(
                "more than {MAX_OBSERVATIONS} distinct findings in one process; later ones are left out"
            ));
        }
        let id = ObservationId(self.all.len() as u32);
        self.notes += usize::from(severity == Severity::Note);
        self.all.push((severity, Status::Absent));
        self.ids.insert(key, id);
        Ok(id)
    }

    fn status(&mut self, id: ObservationId) -> &mut Status {
        &mut self.all[id.0 as usize].1
    }

    /// Folding must not hide a finding under a lesser one, or under one that was withdrawn.
    fn can_be_root(&self, root: ObservationId, severity: Severity) -> bool {
        let (of_root, status) = &self.all[root.0 as usize];
        *of_root >= severity && !matches!(status, Status::Absent)
    }
}

/// What becomes of a sighting of a finding that is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Repeat {
    /// It is counted, and the first words stay.
    Counted,
    /// Its words take the place of the old ones, if the message differs and has not been shown.
    Reworded,
    /// The same, whatever the message.
    Replaced,
}

/// Takes a sighting. `complete` adds to its words, if those are kept. `None` if it is past the limit.
pub fn observe(
    mut observation: Observation,
    repeat: Repeat,
    complete: impl FnOnce(&mut Observation),
) -> Option<ObservationId> {
    let mut all = lock(&OBSERVATIONS);
    let known = all.id(&observation).map(|id| match all.status(id) {
        Status::Absent => (id, true, true),
        Status::Untold(old) | Status::Held(old) if repeat != Repeat::Counted => {
            (id, false, repeat == Repeat::Replaced || old.finding.message != observation.finding.message)
        }
        _ => (id, false, false),
    });
    drop(all);
    let (id, is_new, is_kept) = known.inspect_err(|limit| cut(limit)).ok()?;
    if is_new || repeat == Repeat::Counted {
        count(id);
    }
    if is_kept {
        complete(&mut observation);
        let mut all = lock(&OBSERVATIONS);
        let severity = observation.finding.severity;
        observation.root = observation.root.filter(|&root| root != id && all.can_be_root(root, severity));
        let status = all.status(id);
        let was_held = matches!(status, Status::Held(_));
        if !matches!(status, Status::Shown | Status::Confirmed) {
            *status = Status::Untold(Box::new(observation));
        }
        drop(all);
        if was_held {
            take_step(id, Step::Hold);
        }
    }
    Some(id)
}

/// Counts one more sighting.
pub fn count(id: ObservationId) {
    if let Some(host) = host() {
        host.counters.counts[id.0 as usize].fetch_add(1, Relaxed);
        host.platform.counted(id);
    }
}

pub fn take_step(id: ObservationId, step: Step) {
    let mut all = lock(&OBSERVATIONS);
    let (status, event) = std::mem::replace(all.status(id), Status::Absent).after(step, id);
    if let (Status::Absent, Some(host)) = (&status, host()) {
        host.counters.counts[id.0 as usize].store(0, Relaxed);
    }
    *all.status(id) = status;
    drop(all);
    event.into_iter().for_each(send);
}

/// Whether this is an error or a warning that has not been taken back.
pub fn is_fault(id: ObservationId) -> bool {
    lock(&OBSERVATIONS).can_be_root(id, Severity::Warning)
}

pub fn is_confirmed(id: ObservationId) -> bool {
    matches!(lock(&OBSERVATIONS).status(id), Status::Confirmed)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn events(steps: &[Step]) -> String {
        let (mut status, mut told) = (Status::Untold(Box::default()), String::new());
        for &step in steps {
            let event;
            (status, event) = status.after(step, ObservationId(0));
            told.extend(event.and_then(|event| format!("{event:?}").chars().next()));
        }
        told
    }

    #[test]
    fn the_collector_hears_each_change_once_and_a_confirmed_finding_stays() {
        use Step::*;
        assert_eq!(events(&[Hold, Hold, Confirm, Confirm, Withdraw]), "HR");
        assert_eq!(events(&[Hold, Show, Hold, Show, Withdraw, Withdraw]), "HRW");
        assert_eq!(events(&[Show, Confirm, Withdraw]), "R");
        assert_eq!(events(&[Withdraw, Hold, Confirm]), "");
    }
}
