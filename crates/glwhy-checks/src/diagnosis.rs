//! What a rule has to say.

use crate::Past;
use glwhy_gl::{Family, ObjectKind};
use glwhy_report::events::SiteId;
use glwhy_report::{Finding, Severity, ShaderLine};

/// Something that one mistake can spoil for later calls. Findings about one subject fold under the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// An object that is unusable. A failed compile or link is about its shader or program.
    Object(ObjectKind, u32),
    /// An object's storage. A failed allocation is about this.
    Storage(ObjectKind, u32),
    /// An object's set-up. Any failed call that acts on the object is about this.
    Setup(ObjectKind, u32),
    /// The effect of a kind of call. A failed call is about its family, until one of that family succeeds.
    Call(Family),
    /// Anything else that rules agree on, such as `Topic("vertex array", 0)`.
    Topic(&'static str, u64),
}

/// The most earlier places that a finding points to.
const MAX_RELATED: usize = 4;

#[derive(Clone, Debug, Default)]
pub struct Diagnosis {
    /// The words. The layer adds the rule, the call and the place.
    pub finding: Finding,
    /// Where the rule's own severity is too high for this case.
    pub severity: Option<Severity>,
    pub site: Option<SiteId>,
    pub related: Vec<(String, SiteId)>,
    pub subjects: Vec<Subject>,
    pub distinction: String,
    pub provisional: bool,
    /// A file and line. The finding is dropped unless its call stack passes through there.
    pub only_through: Option<(String, u32)>,
    /// The whole text of each quoted shader, by origin.
    pub sources: Vec<(String, String)>,
}

impl Diagnosis {
    /// `message` names the cause, with this run's names and numbers: one clause, in lower case, with no full stop.
    pub fn new(message: impl Into<String>) -> Self {
        Self { finding: Finding { message: message.into(), ..Finding::default() }, ..Self::default() }
    }

    /// Adds a fact that was seen in this run.
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.finding.notes.push(note.into());
        self
    }

    pub fn note_if(self, note: Option<impl Into<String>>) -> Self {
        note.into_iter().fold(self, Self::note)
    }

    /// Says what to do.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.finding.help = Some(help.into());
        self
    }

    /// Puts a few words under the guilty line.
    pub fn label(mut self, label: impl Into<String>) -> Self {
        self.finding.label = Some(label.into());
        self
    }

    /// Points to an earlier call, if history has it.
    pub fn related<'a>(mut self, past: impl Into<Option<&'a Past>>, message: impl Into<String>) -> Self {
        if let Some(past) = past.into().filter(|_| self.related.len() < MAX_RELATED) {
            self.related.push((message.into(), past.site));
        }
        self
    }

    /// Quotes a line of the GLSL in `source`.
    pub fn quote(mut self, line: ShaderLine, source: &glwhy_glsl::Source) -> Self {
        if !self.sources.iter().any(|(origin, _)| *origin == line.origin) {
            self.sources.push((line.origin.clone(), source.text().to_owned()));
        }
        self.finding.shader.push(line);
        self
    }

    /// Places the finding at an earlier call, not at the one being checked.
    pub fn at(mut self, past: &Past) -> Self {
        self.site = Some(past.site);
        self.finding.function = Some(past.func.name().to_owned());
        // What its strings said is gone, and their addresses say nothing.
        let call = past.call();
        let is_text = |at: usize| call.params()[at].kind == glwhy_gl::Kind::Text && call.words[at] != 0;
        self.finding.call = Some(call.describe(|at| if is_text(at) { "\"…\"".to_owned() } else { call.show(at) }));
        self
    }

    /// Folds this finding under an earlier one about `subject`, or later ones under this.
    pub fn about(mut self, subject: Subject) -> Self {
        self.subjects.push(subject);
        self
    }

    /// Keeps this finding apart from others of the same rule and line whose `distinction` differs.
    pub fn distinct(mut self, distinction: impl Into<String>) -> Self {
        self.distinction = distinction.into();
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    /// Holds the finding back for about two seconds, or to the end of the run. It is withdrawn if a later look at the
    /// same draw, call site or frame no longer gives it.
    pub fn provisional(mut self) -> Self {
        self.provisional = true;
        self
    }

    /// A provisional finding where there is evidence of a mistake, and else a note, which needs no second look.
    pub fn provisional_or_note(self, has_evidence: bool) -> Self {
        if has_evidence { self.provisional() } else { self.severity(Severity::Note) }
    }
}
