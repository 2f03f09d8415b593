//! What is known of each program that has drawn.

use super::schedule::Passes;
use crate::base::sealing::Open;
use crate::replay::GuardedProgram;
use glwhy_checks::state::Program;
use glwhy_checks::words::{counted, listed};
use glwhy_glsl::ShaderStage::{Compute, Fragment, Vertex};
use glwhy_glsl::sanitize::{Plan, Platform, has_sites};

/// A program with operations that its text does not prove safe.
pub struct Risky {
    pub plan: Option<Plan>,
    pub copy: Option<GuardedProgram>,
    pub passes: Passes,
    /// The sites that have been reported.
    pub reported: Vec<u32>,
    /// Why no draw of it has been examined, as the rest of "not examined, because".
    pub unexamined: Option<&'static str>,
    pub last_frame: u64,
}

pub struct Record {
    /// The order of the call that linked it, and the last frame in which that was checked.
    pub link: Option<u64>,
    pub checked: u64,
    pub risky: Option<Box<Risky>>,
}

/// No reason to tell of: there was nothing to find.
pub const IDLE: &str = "its draws write nothing";
pub const WAITING: &str = "the budget was used up";

impl Record {
    pub fn of(program: &Program, frame: u64, has_nan_data: bool, has_halves: bool) -> Self {
        let (shaders, profile) = (program.shaders(), program.view().profile());
        let may_pass_nan = has_nan_data && program.shader(Fragment).is_some();
        let is_risky = program.is_linked() == Some(true)
            && (may_pass_nan || shaders.iter().any(|it| has_sites(it.source.open(), has_halves)));
        let platform = Platform { has_derivatives: profile.has_extension("GL_OES_standard_derivatives"), has_halves };
        let is_captured =
            program.history().and_then(|it| it.program.as_ref()).is_some_and(|it| !it.captured.is_empty());
        let plan = is_risky
            .then(|| Plan::new(shaders.iter().map(|it| it.source.open().clone()).collect(), platform, is_captured));
        let has_later_stages = shaders.iter().any(|it| !matches!(it.source.stage(), Some(Vertex | Fragment | Compute)));
        let plan = plan.and_then(|plan| match plan {
            Ok(plan) if !may_pass_nan && !plan.has_operations() => has_later_stages
                .then_some(Err("only the fragment stage is examined where there is a geometry or tessellation stage")),
            other => Some(other),
        });
        let risky = plan.map(|plan| {
            let unexamined = Some(plan.as_ref().err().copied().unwrap_or(WAITING));
            Box::new(Risky {
                plan: plan.ok(),
                copy: None,
                passes: Passes::default(),
                reported: Vec::new(),
                unexamined,
                last_frame: 0,
            })
        });
        Self { link: link_of(program), checked: frame, risky }
    }
}

pub fn link_of(program: &Program) -> Option<u64> {
    program.last_link().map(|past| past.order)
}

/// The risky programs that have drawn, those that are gone too.
#[derive(Clone, Default, PartialEq)]
pub struct Tally {
    all: usize,
    /// Why some were not examined, and how many.
    unexamined: Vec<(&'static str, usize)>,
}

impl Tally {
    pub fn add(&mut self, risky: &Risky) {
        self.all += 1;
        let Some(reason) = risky.unexamined.filter(|&it| it != IDLE) else { return };
        match self.unexamined.binary_search_by_key(&reason, |it| it.0) {
            Ok(at) => self.unexamined[at].1 += 1,
            Err(at) => self.unexamined.insert(at, (reason, 1)),
        }
    }

    /// For the summary. `None` if all were examined.
    pub fn text(&self) -> Option<String> {
        let left: usize = self.unexamined.iter().map(|it| it.1).sum();
        let reasons = self
            .unexamined
            .iter()
            .map(|&(reason, count)| if count == left { reason.to_owned() } else { format!("{reason} ({count})") });
        let (all, reasons) = (counted(self.all, "program"), listed(reasons, "and"));
        (left > 0).then(|| {
            format!("the search for undefined results in {left} of {all} with risky operations, because {reasons}")
        })
    }
}
