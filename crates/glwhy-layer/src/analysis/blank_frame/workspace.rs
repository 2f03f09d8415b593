//! What the probes are given at each call: the context, and a way to file what they find.

use crate::replay::ProbeContext;
use crate::report::{Basis, Patience, Reporter};
use glwhy_checks::frame::{Found, FrameLog};
use glwhy_checks::history::Setting;
use glwhy_protocol::events::ObservationId;
use std::cell::RefCell;
use std::ops::Deref;

pub struct Workspace<'a> {
    pub context: ProbeContext<'a>,
    pub reporter: RefCell<&'a mut Reporter>,
}

impl<'a> Deref for Workspace<'a> {
    type Target = ProbeContext<'a>;

    fn deref(&self) -> &ProbeContext<'a> {
        &self.context
    }
}

impl Workspace<'_> {
    /// Holds a finding in its newest words. Gives its id, and whether it is new on this basis.
    pub fn file(&self, found: Found, basis: Basis, patience: Patience) -> Option<(ObservationId, bool)> {
        let mut reporter = self.reporter.borrow_mut();
        let id = reporter.restate(self.view, found.rule, found.diagnosis)?;
        Some((id, reporter.hold(id, basis, patience, self.view.history.frame)))
    }

    /// Makes a finding, or none, the only one on its basis.
    pub fn file_alone(&self, found: Option<Found>, basis: Basis, patience: Patience) {
        let filed = found.and_then(|found| self.file(found, basis, patience));
        self.withdraw(basis, filed.map(|(id, _)| id).as_slice());
    }

    pub fn withdraw(&self, basis: Basis, kept: &[ObservationId]) {
        self.reporter.borrow_mut().pending.withdraw(basis, kept);
    }

    pub fn holds(&self, basis: Basis) -> bool {
        self.reporter.borrow().pending.holds(basis)
    }

    /// Whether a finding on this basis has stood for a number of frames that meets a test.
    pub fn has_age(&self, basis: Basis, test: impl Fn(u64) -> bool) -> bool {
        self.reporter.borrow().pending.on(basis, self.view.history.frame).any(|(_, age)| test(age))
    }

    /// The index in `log` of the surface that is bound for drawing.
    pub fn current_target(&self, log: &mut FrameLog) -> Option<usize> {
        let surface = self.surface();
        log.target_of(surface, || Some((self.area(surface)?, self.view.history.set(Setting::DrawFramebuffer).cloned())))
    }
}
