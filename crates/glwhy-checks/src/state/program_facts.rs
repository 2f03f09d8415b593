//! What the shaders of a program say, taken together.
//!
//! A shader that is not understood has no facts. So a question whose "no" would blame the program asks
//! [`Program::may`] or [`Program::is_understood`].

use super::Program;
use crate::Diagnosis;
use crate::history::Linked;
use glwhy_glsl::facts::{Access, Facts, Global};

impl<'a> Program<'a> {
    /// Whether history has its shaders, and each has facts.
    pub fn is_understood(&self) -> bool {
        !self.shaders().is_empty() && self.shaders().iter().all(|shader| shader.facts().is_some())
    }

    /// Of each shader that is understood.
    pub fn facts(&self) -> impl Iterator<Item = Facts<'a>> + use<'a> {
        self.shaders().iter().filter_map(Linked::facts)
    }

    /// The global variable of this name in each of those shaders that has one.
    pub fn globals(&self, name: &str) -> impl Iterator<Item = Global<'a>> {
        self.facts().filter_map(move |facts| facts.global(name))
    }

    /// Whether a shader passes this test, or is not understood.
    pub fn may(&self, test: impl Fn(Facts<'a>) -> bool) -> bool {
        self.shaders().iter().any(|shader| shader.facts().is_none_or(&test))
    }

    /// Whether a shader may declare this variable with this item in `layout(...)`.
    pub fn may_have_layout(&self, variable: &str, key: &str) -> bool {
        self.may(|facts| facts.global(variable).is_some_and(|it| it.has_layout(key)))
    }

    /// Whether every invocation of some shader runs code that names this variable.
    pub fn certainly_uses(&self, variable: &str) -> bool {
        self.globals(variable).any(Global::is_certainly_used)
    }

    /// What all its shaders do with an image or an atomic counter, if that is known.
    pub(super) fn access_to(&self, variable: &str) -> Option<Access> {
        let mut globals = self.is_understood().then(|| self.globals(variable))?;
        let first = globals.next()?.access()?;
        globals.try_fold(first, |all, it| Some(all | it.access()?))
    }

    /// Quotes the declaration of a global variable or a block, if a shader of the last link has one of this name.
    pub fn quote(&self, diagnosis: Diagnosis, name: &str, message: &str) -> Diagnosis {
        match self.shaders().iter().find_map(|shader| Some((shader, shader.facts()?.declaration(name)?))) {
            Some((shader, place)) => diagnosis.quote(shader, place, message),
            None => diagnosis,
        }
    }
}
