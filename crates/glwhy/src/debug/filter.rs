//! Which messages get through.

use super::{Message, Severity, Source, Type, needs_khr};
use crate::{Error, Result};
use glwhy_gl::Gl;
use glwhy_gl::consts::GL_DONT_CARE;
use glwhy_gl::debug::{DebugApi, classify};

/// A set of messages: those that have every field which is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Pattern {
    source: Option<Source>,
    ty: Option<Type>,
    severity: Option<Severity>,
    id: Option<u32>,
}

impl Pattern {
    /// Every message.
    pub fn any() -> Self {
        Self::default()
    }

    /// Only those from this source.
    pub fn source(self, source: Source) -> Self {
        Self { source: Some(source), ..self }
    }

    /// Only those of this type.
    pub fn ty(self, ty: Type) -> Self {
        Self { ty: Some(ty), ..self }
    }

    /// Only those of exactly this severity.
    pub fn severity(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    /// Only those with this id. Ids differ between drivers, and Mesa's differ between runs.
    pub fn id(self, id: u32) -> Self {
        Self { id: Some(id), ..self }
    }

    fn matches(&self, message: &Message) -> bool {
        self.source.is_none_or(|source| source == message.source)
            && self.ty.is_none_or(|ty| ty == message.ty)
            && self.severity.is_none_or(|severity| severity == message.severity)
            && self.id.is_none_or(|id| id == message.id)
    }

    /// The narrowest pattern that holds this one and that `glDebugMessageControl` takes.
    fn widened(self, is_khr: bool) -> Self {
        let source = self.source.filter(|source| source.name().is_some());
        let ty = self.ty.filter(|&ty| ty.name().is_some() && (is_khr || !needs_khr(Some(ty), None)));
        let severity =
            self.severity.filter(|&level| level.name().is_some() && (is_khr || !needs_khr(None, Some(level))));
        let id = self.id.filter(|_| source.is_some() && ty.is_some() && severity.is_none());
        Self { source, ty, severity, id }
    }
}

/// Which messages get through. The last rule that matches a message decides.
///
/// Messages of [`Type::ERROR`] get through whatever the rules say, unless
/// [`allow_hiding_errors`](Self::allow_hiding_errors) is called.
///
/// ```
/// use glwhy::debug::{Filter, Pattern, Severity, Source};
///
/// let filter = Filter::without_chatter()
///     .mute(Pattern::any().severity(Severity::NOTIFICATION))
///     .allow(Pattern::any().source(Source::APPLICATION));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct Filter {
    rules: Vec<(Pattern, bool)>,
    mutes_chatter: bool,
    may_hide_errors: bool,
}

impl Filter {
    /// Lets everything through, also the messages of low severity that a new context mutes.
    pub fn all() -> Self {
        Self::default()
    }

    /// Mutes what drivers are known to say about correct programs, such as where NVIDIA's keeps a buffer. A message
    /// must fit by vendor, source, type, id and opening words. Hints about performance that may matter get through.
    pub fn without_chatter() -> Self {
        Self { mutes_chatter: true, ..Self::default() }
    }

    /// Adds a rule that mutes.
    pub fn mute(mut self, pattern: Pattern) -> Self {
        self.rules.push((pattern, false));
        self
    }

    /// Adds a rule that lets through.
    pub fn allow(mut self, pattern: Pattern) -> Self {
        self.rules.push((pattern, true));
        self
    }

    /// Lets the rules mute errors too. Without this, a rule that mutes [`Type::ERROR`] by name is refused with
    /// [`Error::HidesErrors`]. Mesa gives all API errors one id, so muting one by its id mutes them all.
    pub fn allow_hiding_errors(self) -> Self {
        Self { may_hide_errors: true, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        let mutes_errors = self.rules.iter().any(|(pattern, passes)| !passes && pattern.ty == Some(Type::ERROR));
        if mutes_errors && !self.may_hide_errors { Err(Error::HidesErrors) } else { Ok(()) }
    }

    pub(super) fn passes(&self, vendor: &str, message: &Message) -> bool {
        if message.ty == Type::ERROR && !self.may_hide_errors {
            return true;
        }
        let is_noise = || {
            classify(vendor, message.source, message.ty, message.id, &message.text)
                == Some(glwhy_gl::debug::Chatter::Noise)
        };
        match self.rules.iter().rfind(|(pattern, _)| pattern.matches(message)) {
            Some(&(_, passes)) => passes,
            None => !(self.mutes_chatter && is_noise()),
        }
    }

    /// Has the driver drop as much as it can express of what `passes` would, which saves time and room in its log.
    ///
    /// # Safety
    /// The context of `gl` must be current and have debug output.
    pub(super) unsafe fn tell_driver(&self, gl: &Gl) {
        let is_khr = gl.debug_api() == Some(DebugApi::Khr);
        let errors = (!self.may_hide_errors).then_some((Pattern::any().ty(Type::ERROR), true));
        for (pattern, passes) in [(Pattern::any(), true)].into_iter().chain(self.rules.iter().copied()).chain(errors) {
            let told = pattern.widened(is_khr);
            if passes || told == pattern {
                let [source, ty, severity] =
                    [told.source.map(|it| it.0), told.ty.map(|it| it.0), told.severity.map(|it| it.0)]
                        .map(|value| value.unwrap_or(GL_DONT_CARE));
                // Drivers have mishandled a list that is empty but not null.
                let ids = told.id.as_ref().map_or(std::ptr::null(), std::ptr::from_ref);
                // SAFETY: the caller's promise, and `ids` has as many elements as are counted.
                unsafe { gl.DebugMessageControl(source, ty, severity, told.id.is_some().into(), ids, passes.into()) };
            }
        }
    }
}
