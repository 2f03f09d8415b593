//! Turns diagnoses into events: counts repeats, folds what follows from an earlier finding, and holds back the unsure.

use crate::guard::{Fuse, lock};
use crate::host::{host, send};
use glwhy_checks::history::History;
use glwhy_checks::{Call, Check, Diagnosis, Past, Rule, Subject, View};
use glwhy_gl::{Family, Kind, ObjectKind};
use glwhy_report::Severity;
use glwhy_report::counters::MAX_OBSERVATIONS;
use glwhy_report::events::{Event, Observation, ObservationId, SiteId};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex};
use std::time::{Duration, Instant};

/// How long a provisional finding must hold before it is shown.
const PATIENCE: Duration = Duration::from_secs(2);
/// Notes may take only this many of the observations, so that they never crowd out an error.
const MAX_NOTES: usize = MAX_OBSERVATIONS / 4;
const MAX_CLAIMS: usize = 16_384;

/// Every check, with its rule and a fuse of its own.
pub(crate) fn checks() -> &'static [(&'static Rule, &'static Check, Fuse)] {
    static CHECKS: LazyLock<Vec<(&Rule, &Check, Fuse)>> = LazyLock::new(|| {
        let of_rule =
            |rule: &'static Rule| rule.checks.iter().map(move |check| (rule, check, Fuse::new(rule.info.name)));
        glwhy_checks::all_rules().flat_map(of_rule).collect()
    });
    &CHECKS
}

enum Status {
    Held(Instant, Box<Observation>),
    Withdrawn,
    Reported,
}

#[derive(Default)]
pub(crate) struct Observations {
    ids: FxHashMap<(String, SiteId, String), ObservationId>,
    /// By id.
    all: Vec<(Severity, Status)>,
    notes: usize,
}

pub(crate) static OBSERVATIONS: LazyLock<Mutex<Observations>> = LazyLock::new(Mutex::default);

/// The call that a diagnosis is about.
#[derive(Clone, Copy)]
pub(crate) struct Origin<'a> {
    pub call: Option<&'a Call<'a>>,
    pub site: SiteId,
    /// The bound object that the call acted on.
    pub acted_on: Option<(ObjectKind, u32)>,
}

/// The finding that each subject was first spoilt by, and the context and call count at which it was.
#[derive(Default)]
pub(crate) struct Claims(FxHashMap<Subject, (ObservationId, u32, u64)>);

impl Claims {
    pub fn claim(&mut self, history: &History, subject: Subject, id: ObservationId) {
        if self.0.len() < MAX_CLAIMS {
            self.0.insert(subject, (id, history.context, history.order));
        }
    }

    /// The finding that spoilt `subject`, unless a later call has mended or replaced it.
    pub fn root(&self, view: View, subject: Subject) -> Option<ObservationId> {
        let &(id, context, order) = self.0.get(&subject)?;
        let is_later = |past: Option<&Past>| past.is_some_and(|past| past.context == context && past.order > order);
        let is_mended = match subject {
            Subject::Call(family) => context != view.history.context || is_later(view.history.last(family)),
            Subject::Topic(..) => false,
            Subject::Object(kind, name) | Subject::Storage(kind, name) | Subject::Setup(kind, name) => {
                view.object(kind, name).is_some_and(|object| {
                    let redone = match subject {
                        Subject::Storage(..) => object.allocated.as_ref(),
                        Subject::Object(..) => object.last(Family::LinkProgram).or(object.last(Family::CompileShader)),
                        _ => None,
                    };
                    is_later(object.made.as_ref()) || is_later(redone)
                })
            }
        };
        (!is_mended).then_some(id)
    }
}

/// Reports a rule's diagnosis in a context. `None` if it is past the limit.
pub(crate) fn report(
    view: View,
    claims: &mut Claims,
    rule: &Rule,
    diagnosis: Diagnosis,
    origin: Origin,
) -> Option<ObservationId> {
    report_named(view, claims, (rule.info.name, rule.info.severity), diagnosis, origin)
}

/// The same for a rule of another crate, given by its name and severity.
pub(crate) fn report_named(
    view: View,
    claims: &mut Claims,
    rule: (&str, Severity),
    mut diagnosis: Diagnosis,
    origin: Origin,
) -> Option<ObservationId> {
    let subjects = std::mem::take(&mut diagnosis.subjects);
    let root = subjects.iter().find_map(|&subject| claims.root(view, subject));
    let is_sure = !diagnosis.provisional;
    let is_here = diagnosis.site.is_none();
    let id = submit(rule, diagnosis, origin.site, root, |observation| {
        let finding = &mut observation.finding;
        finding.frame = Some(view.history.frame);
        if finding.groups.is_empty() {
            finding.groups = view.history.groups.iter().map(|(name, _)| name.clone()).collect();
        }
        if let Some(call) = origin.call.filter(|_| is_here) {
            finding.function = Some(call.name().to_owned());
            finding.call = Some(describe(view, call, origin.acted_on));
        }
    })?;
    for subject in subjects.into_iter().filter(|_| is_sure) {
        if claims.root(view, subject).is_none() {
            claims.claim(view.history, subject, id);
        }
    }
    Some(id)
}

/// Reports a diagnosis where there is no context to look at.
pub(crate) fn report_alone(rule: &Rule, diagnosis: Diagnosis, site: SiteId) -> Option<ObservationId> {
    submit((rule.info.name, rule.info.severity), diagnosis, site, None, |_| ())
}

fn submit(
    (name, severity): (&str, Severity),
    diagnosis: Diagnosis,
    site: SiteId,
    root: Option<ObservationId>,
    complete: impl FnOnce(&mut Observation),
) -> Option<ObservationId> {
    let Diagnosis { mut finding, related, distinction, provisional, sources, only_through, .. } = diagnosis;
    let site = diagnosis.site.unwrap_or(site);
    (finding.rule, finding.severity) = (name.to_owned(), diagnosis.severity.unwrap_or(severity));

    let mut observations = lock(&OBSERVATIONS);
    let id = observations.id((name.to_owned(), site, distinction.clone()), finding.severity)?;
    count(id);
    let root = root.filter(|&root| root != id && observations.can_be_root(root, finding.severity));
    let (severity, status) = &mut observations.all[id.0 as usize];
    let held_since = match status {
        Status::Reported if finding.severity <= *severity => return Some(id),
        Status::Held(since, _) => *since,
        _ => Instant::now(),
    };
    let is_new = !matches!(status, Status::Held(..)) || finding.severity != *severity;
    let is_held = provisional && held_since.elapsed() < PATIENCE;
    if is_held && !is_new {
        return Some(id);
    }
    *severity = finding.severity;
    let mut observation = Box::new(Observation { finding, site, related, root, distinction, sources, only_through });
    complete(&mut observation);
    *status = if is_held { Status::Held(held_since, observation.clone()) } else { Status::Reported };
    drop(observations);
    send(if is_held { Event::Hold(id, observation) } else { Event::Report(id, observation) });
    Some(id)
}

impl Observations {
    fn id(&mut self, key: (String, SiteId, String), severity: Severity) -> Option<ObservationId> {
        if let Some(&id) = self.ids.get(&key) {
            return Some(id);
        }
        if severity == Severity::Note && self.notes == MAX_NOTES {
            cut(&format!("more than {MAX_NOTES} distinct notes in one process; later ones are left out"));
            return None;
        }
        if self.all.len() == MAX_OBSERVATIONS {
            cut(&format!("more than {MAX_OBSERVATIONS} distinct findings in one process; later ones are left out"));
            return None;
        }
        let id = ObservationId(self.all.len() as u32);
        self.notes += usize::from(severity == Severity::Note);
        self.all.push((severity, Status::Withdrawn));
        self.ids.insert(key, id);
        Some(id)
    }

    /// Folding must not hide a finding under a lesser one, or under one that was withdrawn. A root is held only
    /// while its draw runs, since a provisional finding claims nothing.
    fn can_be_root(&self, root: ObservationId, severity: Severity) -> bool {
        matches!(self.all.get(root.0 as usize), Some((of_root, Status::Reported | Status::Held(..))) if *of_root >= severity)
    }
}

/// Counts one more sighting.
pub(crate) fn count(id: ObservationId) {
    if let Some(host) = host() {
        host.counters.counts[id.0 as usize].fetch_add(1, Relaxed);
        host.platform.counted(id);
    }
}

/// Shows a held finding now.
pub(crate) fn confirm(id: ObservationId) {
    let mut observations = lock(&OBSERVATIONS);
    let status = &mut observations.all[id.0 as usize].1;
    if matches!(status, Status::Held(..))
        && let Status::Held(_, observation) = std::mem::replace(status, Status::Reported)
    {
        drop(observations);
        send(Event::Report(id, observation));
    }
}

/// Takes back a held finding. One that has been shown stays.
pub(crate) fn withdraw(id: ObservationId) {
    let mut observations = lock(&OBSERVATIONS);
    let status = &mut observations.all[id.0 as usize].1;
    if matches!(status, Status::Held(..)) {
        *status = Status::Withdrawn;
        drop(observations);
        host().inspect(|host| host.counters.counts[id.0 as usize].store(0, Relaxed));
        send(Event::Withdraw(id));
    }
}

/// Whether this is an error or a warning that has not been taken back.
pub(crate) fn is_fault(id: ObservationId) -> bool {
    let (severity, status) = &lock(&OBSERVATIONS).all[id.0 as usize];
    *severity > Severity::Note && !matches!(status, Status::Withdrawn)
}

pub(crate) fn is_held(id: ObservationId) -> bool {
    matches!(lock(&OBSERVATIONS).all[id.0 as usize].1, Status::Held(..))
}

/// After another look at something: withdraws what was held and was not seen again, and keeps what is still held.
pub(crate) fn settle(held: &mut Vec<ObservationId>, seen: Vec<ObservationId>) {
    held.iter().filter(|id| !seen.contains(id)).for_each(|&id| withdraw(id));
    *held = seen.into_iter().filter(|&id| is_held(id)).collect();
}

/// Says, once, that a limit was passed.
pub(crate) fn cut(what: &str) {
    static SAID: LazyLock<Mutex<FxHashSet<String>>> = LazyLock::new(Mutex::default);
    if lock(&SAID).insert(what.to_owned()) {
        send(Event::Cut(what.to_owned()));
    }
}

/// The call with its strings and its objects' labels.
fn describe(view: View, call: &Call, acted_on: Option<(ObjectKind, u32)>) -> String {
    const MAX_QUOTED: usize = 80;
    let label = |at| {
        let (_, kind, name) = call.objects().find(|object| object.0 == at)?;
        Some(format!("{name} \"{}\"", view.object(kind, name)?.label.as_ref()?))
    };
    let text = |at: usize| {
        let length = call.int("length").and_then(|length| usize::try_from(length).ok()).unwrap_or(MAX_QUOTED);
        let text = (call.params()[at].kind == Kind::Text).then(|| view.text_at(call.words[at]))??;
        Some(format!("{:?}", text.chars().take(length.min(MAX_QUOTED)).collect::<String>()))
    };
    let described = call.describe(|at| label(at).or_else(|| text(at)).unwrap_or_else(|| call.show(at)));
    match acted_on.filter(|&(kind, name)| name != 0 && call.object(kind).is_none()) {
        Some((kind, name)) => format!("{described} on {}", view.title(kind, name)),
        None => described,
    }
}
