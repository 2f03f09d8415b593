//! What a rule has to say.

use crate::Past;
use crate::history::Linked;
use crate::names::names_in;
use glwhy_gl::{Family, ObjectKind};
use glwhy_glsl::Sealed;
use glwhy_glsl::facts::Place;
use glwhy_protocol::events::{Cause, Distinction, Observation};
use glwhy_report::{Finding, Severity, SiteId};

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

/// Two diagnoses of one rule at one line are two mistakes if their messages name different variables or constants, or
/// if their first earlier places differ. At two lines they are one mistake if they say the same of the same earlier
/// place or subject. A rule that knows better says so with [`caused_by`](Self::caused_by) and
/// [`naming`](Self::naming).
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
    /// The earlier call at which the mistake lies.
    pub cause: Option<SiteId>,
    /// Names that tell this mistake from others, beside those in the message.
    pub names: Vec<String>,
    pub provisional: bool,
    /// Of a warning about a draw.
    pub proof: crate::evidence::Proof,
    pub awaited: Option<crate::Awaited>,
    pub needs_own_cause: bool,
    /// The whole text of each quoted shader, by origin.
    pub sources: Vec<(String, Sealed)>,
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

    /// Points to the earlier call at which the mistake lies. See [`rooted_in`](Self::rooted_in).
    pub fn caused_by<'a>(self, past: impl Into<Option<&'a Past>>, message: impl Into<String>) -> Self {
        let past = past.into();
        self.related(past, message).rooted_in(past)
    }

    /// Says which earlier call the mistake lies at, or made the object that it lies in, unless one is known already.
    /// All that the rule finds for that call is then one finding, at whichever lines and in whichever words.
    pub fn rooted_in<'a>(mut self, past: impl Into<Option<&'a Past>>) -> Self {
        self.cause = self.cause.or(past.into().map(|past| past.site));
        self
    }

    /// Adds a variable or constant that tells this mistake from others with the same line or cause.
    pub fn naming(mut self, name: impl std::fmt::Display) -> Self {
        let name = name.to_string();
        let found = names_in(&name);
        self.names.extend(if found.is_empty() { vec![name] } else { found });
        self
    }

    /// Quotes a place in a shader, if there is one.
    pub fn quote(mut self, shader: &Linked, place: impl Into<Option<Place>>, message: impl Into<String>) -> Self {
        let Some(place) = place.into() else { return self };
        if !self.sources.iter().any(|(origin, _)| *origin == shader.label) {
            self.sources.push((shader.label.clone(), shader.source.clone()));
        }
        self.finding.shader.push(shader.source.quote(&shader.label, place, message));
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

    /// Keeps this finding apart from all others whose `distinction` differs, in place of its first earlier place. An
    /// object's number does not belong here: a loop would give a finding for each object.
    pub fn distinct(mut self, distinction: impl Into<String>) -> Self {
        self.distinction = distinction.into();
        self
    }

    /// For a finding that reads an intent into its first earlier call. It is only a note if a library made that call,
    /// as one does to set its defaults.
    pub fn if_cause_is_own(mut self) -> Self {
        self.needs_own_cause = true;
        self
    }

    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = Some(severity);
        self
    }

    /// Holds the finding back, since it may be a passing state. It is withdrawn if, within 600 frames, a later look at
    /// the same draw, call site or frame no longer gives it.
    pub fn provisional(mut self) -> Self {
        self.provisional = true;
        self
    }

    /// A provisional finding where there is evidence of a mistake, and else a note, which needs no second look.
    pub fn provisional_or_note(self, has_evidence: bool) -> Self {
        if has_evidence { self.provisional() } else { self.severity(Severity::Note) }
    }

    /// What the collector gets for the rule of this name and severity. `site` is that of the call being checked.
    pub fn into_observation(
        self,
        (rule, severity): (&str, Severity),
        site: SiteId,
        text_of: fn(&Sealed) -> &str,
    ) -> Observation {
        let Self { mut finding, related, mut names, .. } = self;
        (finding.rule, finding.severity) = (rule.to_owned(), self.severity.unwrap_or(severity));
        let certain = self.cause.filter(|&site| site != SiteId::default());
        if certain.is_none() {
            names.extend(names_in(&finding.message));
        }
        names.sort();
        names.dedup();
        // Notes are many, and their earlier places vary from call to call in a correct program.
        let likely = related.first().filter(|_| finding.severity > Severity::Note && self.distinction.is_empty());
        let cause = certain.or(likely.map(|&(_, site)| site)).map(|site| Cause { site, is_certain: certain.is_some() });
        // A kind of call is the subject of many unrelated mistakes.
        let objects = self.subjects.iter().filter(|subject| !matches!(subject, Subject::Call(_)));
        Observation {
            finding,
            site: self.site.unwrap_or(site),
            related,
            root: None,
            distinction: Distinction { text: self.distinction, names, cause },
            subjects: objects.map(|subject| format!("{subject:?}")).collect::<Vec<_>>().concat(),

            needs_own_cause: self.needs_own_cause,
            sources: self.sources.into_iter().map(|(origin, source)| (origin, text_of(&source).to_owned())).collect(),
        }
    }
}
