//! The process's findings, each with a number and a count, and what the collector has been told of them.

use crate::base::host::{host, send};
use crate::base::locks::lock;
use glwhy_protocol::events::{Distinction, Event, Observation, ObservationId};
use glwhy_protocol::settings::Settings;
use glwhy_report::{Finding, Severity, SiteId};
use rustc_hash::FxHashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};
use wildmatch::WildMatch;

/// Each has a limit of its own, so that what does not count never crowds out what does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Fault,
    Note,
    Allowed,
}

impl Class {
    fn of(finding: &Finding, settings: Option<&Settings>) -> Self {
        if settings.is_some_and(|settings| settings.allowed.contains(&finding.rule)) {
            Self::Allowed
        } else if finding.severity > Severity::Note || settings.is_some_and(|it| it.raised.contains(&finding.rule)) {
            Self::Fault
        } else {
            Self::Note
        }
    }

    /// Past it, a rule still gets one observation at each call stack: a flood at some hides no mistake at another.
    fn limit(self) -> usize {
        if self == Self::Note { 1024 } else { 32_768 }
    }
}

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
type Kind = (String, Severity, SiteId);
/// With whether each pattern of a suppressed group fits: a call stack may be reached inside such a group and outside.
type Key = (Kind, Distinction, Vec<bool>);

#[derive(Default)]
pub struct Observations {
    ids: FxHashMap<Key, ObservationId>,
    /// By id.
    all: Vec<(Severity, Status)>,
    /// By class.
    taken: [usize; 3],
    /// Each kind that has an observation, and whether another of it has been dropped.
    kinds: FxHashMap<Kind, bool>,
}

/// An observation is past its limit.
#[derive(Debug, PartialEq, Eq)]
struct Dropped {
    is_first_of_kind: bool,
}

pub static OBSERVATIONS: LazyLock<Mutex<Observations>> = LazyLock::new(Mutex::default);

impl Observations {
    fn id(&mut self, observation: &Observation, class: Class, groups: Vec<bool>) -> Result<ObservationId, Dropped> {
        let severity = observation.finding.severity;
        let kind = (observation.finding.rule.clone(), severity, observation.site);
        let key = (kind, observation.distinction.clone(), groups);
        if let Some(&id) = self.ids.get(&key) {
            return Ok(id);
        }
        let taken = &mut self.taken[class as usize];
        if let Some(has_dropped) = self.kinds.get_mut(&key.0).filter(|_| *taken >= class.limit()) {
            return Err(Dropped { is_first_of_kind: !std::mem::replace(has_dropped, true) });
        }
        *taken += 1;
        let id = ObservationId(self.all.len() as u32);
        self.all.push((severity, Status::Absent));
        self.kinds.entry(key.0.clone()).or_default();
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
}

/// Takes a sighting. `complete` adds to its words, if those are kept. `None` if it is past the limit.
pub fn observe(
    mut observation: Observation,
    repeat: Repeat,
    complete: impl FnOnce(&mut Observation),
) -> Option<ObservationId> {
    let settings = host().map(|host| &host.settings);
    let patterns = settings.map_or(&[][..], |settings| &settings.suppressed_groups);
    let mut complete = Some(complete);
    let mut complete = |observation: &mut Observation| complete.take().map(|complete| complete(observation));
    if !patterns.is_empty() {
        complete(&mut observation);
    }
    let fits = |pattern: &String| observation.finding.groups.iter().any(|group| WildMatch::new(pattern).matches(group));
    let (class, groups) = (Class::of(&observation.finding, settings), patterns.iter().map(fits).collect());

    let mut all = lock(&OBSERVATIONS);
    let known = all.id(&observation, class, groups).map(|id| match all.status(id) {
        Status::Absent => (id, true, true),
        Status::Untold(old) | Status::Held(old) if repeat != Repeat::Counted => {
            (id, false, old.finding.message != observation.finding.message)
        }
        _ => (id, false, false),
    });
    drop(all);
    if known == Err(Dropped { is_first_of_kind: true }) && class != Class::Allowed {
        complete(&mut observation);
        tell_of_drop(observation, class);
        return None;
    }
    let (id, is_new, is_kept) = known.ok()?;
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

/// Sends only what all that is dropped of this kind has in common, so that it is not taken for suppressed by the rest.
fn tell_of_drop(Observation { finding, site, .. }: Observation, class: Class) {
    let what = if class == Class::Note { "notes" } else { "errors and warnings" };
    let text = format!(
        "more than {} distinct {what} in one process; later ones are kept only if their call stack has none of the rule",
        class.limit()
    );
    let Finding { rule, severity, function, .. } = finding;
    let finding = Finding { rule, severity, function, ..Finding::default() };
    send(Event::Dropped(text, Box::new(Observation { finding, site, ..Observation::default() })));
}

/// Counts one more sighting.
pub fn count(id: ObservationId) {
    if let Some(host) = host() {
        match host.counters.counts.get(id.0 as usize) {
            Some(count) => _ = count.fetch_add(1, Relaxed),
            None => send(Event::Counted(id)),
        }
        host.platform.counted(id);
    }
}

pub fn take_step(id: ObservationId, step: Step) {
    let mut all = lock(&OBSERVATIONS);
    let was_absent = matches!(all.status(id), Status::Absent);
    let (status, event) = std::mem::replace(all.status(id), Status::Absent).after(step, id);
    let mut clearing = None;
    if let (Status::Absent, Some(host)) = (&status, host()) {
        match host.counters.counts.get(id.0 as usize) {
            Some(count) => count.store(0, Relaxed),
            None => clearing = (!was_absent).then_some(Event::CountCleared(id)),
        }
    }
    *all.status(id) = status;
    drop(all);
    event.into_iter().chain(clearing).for_each(send);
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
    fn a_flood_takes_no_room_from_another_class_or_call_stack() {
        let mut all = Observations::default();
        let mut id = |class, site, number: usize| {
            let distinction = Distinction { text: number.to_string(), ..Distinction::default() };
            all.id(&Observation { site: SiteId(site), distinction, ..Observation::default() }, class, Vec::new())
        };
        for (site, class) in [(1, Class::Note), (2, Class::Allowed), (3, Class::Fault)] {
            assert!((0..class.limit()).all(|number| id(class, site, number).is_ok()));
            assert_eq!(id(class, site, class.limit()), Err(Dropped { is_first_of_kind: true }));
            assert_eq!(id(class, site, class.limit()), Err(Dropped { is_first_of_kind: false }));
            assert!(id(class, site, 0).is_ok() && id(class, site + 10, 0).is_ok());
        }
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
