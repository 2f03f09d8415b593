//! Turns diagnoses into events: counts repeats, folds what follows from an earlier finding, and holds back the unsure.

mod call_text;
mod observations;
mod pending;
mod root_causes;

pub use observations::{OBSERVATIONS, Step, count, is_fault, take_step};
pub use pending::{Basis, PATIENCE, Patience};
pub use root_causes::RootCauses;

use crate::base::sealing::Open;
use glwhy_checks::rules::general::internal_error;
use glwhy_checks::{Call, Diagnosis, Rule, View};
use glwhy_gl::ObjectKind;
use glwhy_protocol::events::{Observation, ObservationId};
use glwhy_report::{Severity, SiteId};
use observations::Repeat;
use pending::PendingFindings;

/// The call that a diagnosis is about.
#[derive(Clone, Copy, Default)]
pub struct Origin<'a> {
    pub call: Option<&'a Call<'a>>,
    pub site: SiteId,
    /// The bound object that the call acted on.
    pub acted_on: Option<(ObjectKind, u32)>,
}

impl<'a> Origin<'a> {
    pub fn of(call: &'a Call<'a>, site: SiteId) -> Self {
        Self { call: Some(call), site, acted_on: None }
    }
}

/// A rule's name and severity. Not every rule is a [`Rule`]: those about shader logs belong to another crate.
pub type RuleName<'a> = (&'a str, Severity);

pub fn name_of(rule: &Rule) -> RuleName<'static> {
    (rule.info.name, rule.info.severity)
}

/// Reports the findings of one context.
pub struct Reporter {
    pub causes: RootCauses,
    pub pending: PendingFindings,
}

impl Reporter {
    pub fn new(causes: RootCauses) -> Self {
        Self { causes, pending: PendingFindings::default() }
    }

    /// Reports for good, as the cause of its subjects. `None` if it is past the limit.
    pub fn report(
        &mut self,
        view: View,
        rule: RuleName,
        diagnosis: Diagnosis,
        origin: Origin,
    ) -> Option<ObservationId> {
        let subjects = diagnosis.subjects.clone();
        let id = self.observe(view, rule, diagnosis, origin)?;
        self.pending.confirm(id);
        self.causes.set_first(view, &subjects, id);
        Some(id)
    }

    /// Holds a provisional diagnosis on `basis`, and reports any other.
    pub fn submit(
        &mut self,
        view: View,
        rule: &Rule,
        diagnosis: Diagnosis,
        origin: Origin,
        basis: Basis,
    ) -> Option<ObservationId> {
        if !diagnosis.provisional {
            return self.report(view, name_of(rule), diagnosis, origin);
        }
        let id = self.observe(view, name_of(rule), diagnosis, origin)?;
        self.hold(id, basis, Patience::Limited, view.history.frame);
        Some(id)
    }

    /// Returns whether it was not held on this basis before, nor confirmed.
    pub fn hold(&mut self, id: ObservationId, basis: Basis, patience: Patience, frame: u64) -> bool {
        !observations::is_confirmed(id) && self.pending.hold(id, basis, patience, frame)
    }

    /// Counts a sighting and keeps its words. The collector hears of it only when it is held or confirmed.
    pub fn observe(&self, view: View, rule: RuleName, diagnosis: Diagnosis, origin: Origin) -> Option<ObservationId> {
        self.observe_as(Repeat::Counted, view, rule, diagnosis, origin)
    }

    /// The same for a verdict, which is placed at an earlier call and counts once. It takes newer words if its message
    /// differs.
    pub fn restate(&self, view: View, rule: &Rule, diagnosis: Diagnosis) -> Option<ObservationId> {
        self.observe_as(Repeat::Reworded, view, name_of(rule), diagnosis, Origin::default())
    }

    fn observe_as(
        &self,
        repeat: Repeat,
        view: View,
        rule: RuleName,
        diagnosis: Diagnosis,
        origin: Origin,
    ) -> Option<ObservationId> {
        let root = diagnosis.subjects.iter().find_map(|&subject| self.causes.root(view, subject));
        let call = origin.call.filter(|_| diagnosis.site.is_none());
        let observation = Observation { root, ..diagnosis.into_observation(rule, origin.site, |it| it.open().text()) };
        observations::observe(observation, repeat, |it| add_circumstances(it, view, Origin { call, ..origin }))
    }
}

fn add_circumstances(Observation { finding, .. }: &mut Observation, view: View, origin: Origin) {
    finding.frame = Some(view.history.frame);
    if finding.groups.is_empty() {
        finding.groups = view.history.groups.iter().map(|(name, _)| name.clone()).collect();
    }
    if let Some(call) = origin.call {
        finding.function = Some(call.name().to_owned());
        finding.call = Some(call_text::describe(view, call, origin.acted_on));
    }
}

/// Reports a diagnosis where there is no context to look at. A provisional one is only held.
pub fn report_alone(rule: &Rule, diagnosis: Diagnosis, site: SiteId) -> Option<ObservationId> {
    let step = if diagnosis.provisional { Step::Hold } else { Step::Confirm };
    observations::observe(
        diagnosis.into_observation(name_of(rule), site, |it| it.open().text()),
        Repeat::Counted,
        |_| (),
    )
    .inspect(|&id| take_step(id, step))
}

pub fn report_panic(part: &'static str, text: Option<&str>) {
    let diagnosis = Diagnosis::new(format!("a bug in glwhy switched off `{part}` for the rest of this run"))
        .note_if(text)
        .help("this is not the program's fault; please report it to glwhy's maintainers")
        .distinct(part);
    report_alone(&internal_error::RULE, diagnosis, SiteId::default());
}
