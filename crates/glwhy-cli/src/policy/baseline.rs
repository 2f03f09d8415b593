//! Recognises the findings of an earlier run, after the code around them has moved.

use glwhy_report::{Finding, Frame, Location, Report, Severity, Signature, file_name};
use std::collections::HashMap;

/// A cause is always compared by its line and the caller of that, even in runs that had no other caller.
const LEAST_FRAMES_COMPARED: usize = 2;

/// Each line of an earlier finding excuses one line, so a second copy of a known mistake is new.
#[derive(Clone)]
pub struct Baseline(HashMap<Fingerprint, Vec<Excuse>>);

/// No line number, address, folder or object name: those change when nothing is wrong.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fingerprint {
    rule: String,
    /// A note in the baseline does not excuse the warning that it may become.
    is_note: bool,
    gl_function: Option<String>,
    file_name: Option<String>,
    /// For a compiler's message, the line of the shader without white space.
    shader_code: String,
}

/// The guilty line.
#[derive(Clone, Default)]
struct Code {
    /// Of its text. `None` where the source file was not at hand.
    digest: Option<String>,
    /// Whether the file was newer than the build, so that the text may be another line's.
    is_doubtful: bool,
    number: Option<u32>,
}

impl Code {
    fn of(at: &Location) -> Self {
        Self {
            digest: at.text.as_deref().map(Location::digest_of).or_else(|| at.digest.clone()),
            is_doubtful: at.digest.is_some(),
            number: Some(at.line),
        }
    }

    /// Whether both runs had the source that was built, or neither.
    fn is_comparable(&self, other: &Self) -> bool {
        self.digest == other.digest
            || (self.digest.is_some() && other.digest.is_some() && !self.is_doubtful && !other.is_doubtful)
    }

    fn fits(&self, other: &Self) -> bool {
        if self.is_comparable(other) { self.digest == other.digest } else { self.number == other.number }
    }
}

/// One of the lines at which a finding shows.
struct Line {
    fingerprint: Fingerprint,
    code: Code,
    /// `None` where the stack was not stored.
    enclosing_function: Option<Option<String>>,
    place: Place,
}

/// Where a line is in this run.
type Place = (Option<Location>, Option<String>);

#[derive(Clone)]
struct Excuse {
    code: Code,
    enclosing_function: Option<Option<String>>,
    signature: Signature,
    /// Whether it covers every mistake that fits it at one line, and not just one.
    is_broad: bool,
    used_at: Option<Place>,
}

impl Baseline {
    pub fn of(report: &Report) -> Self {
        let mut excuses: HashMap<_, Vec<_>> = HashMap::new();
        for finding in &report.findings {
            let signature = shared_part(&finding.signatures);
            // A finding without signatures stood for all that its rule found at its line, except in an info log.
            let is_broad = finding.signatures.len() > 1 || (finding.signatures.is_empty() && !is_from_log(finding));
            for Line { fingerprint, code, enclosing_function, .. } in lines(finding) {
                let excuse = Excuse { code, enclosing_function, signature: signature.clone(), is_broad, used_at: None };
                excuses.entry(fingerprint).or_default().push(excuse);
            }
        }
        // A broad excuse is kept for what no other fits.
        excuses.values_mut().for_each(|list| list.sort_by_key(|excuse| excuse.is_broad));
        Self(excuses)
    }

    /// Whether earlier findings excuse this one: each mistake that it stands for, at any of its lines.
    pub fn take(&mut self, finding: &Finding) -> bool {
        let (lines, unsigned) = (lines(finding), [Signature::default()]);
        let signatures = if finding.signatures.is_empty() { &unsigned[..] } else { &finding.signatures };
        signatures.iter().all(|signature| lines.iter().any(|line| self.take_one(line, signature)))
    }

    fn take_one(&mut self, line: &Line, signature: &Signature) -> bool {
        let mut excuses = self.0.get_mut(&line.fingerprint).into_iter().flatten();
        let Some(excuse) = excuses.find(|excuse| excuse.covers(line, signature)) else { return false };
        excuse.used_at = Some(line.place.clone());
        true
    }
}

impl Excuse {
    fn covers(&self, line: &Line, signature: &Signature) -> bool {
        self.code.fits(&line.code)
            && self.used_at.as_ref().is_none_or(|place| self.is_broad && *place == line.place)
            && self.enclosing_function.as_ref().zip(line.enclosing_function.as_ref()).is_none_or(|(a, b)| a == b)
            && are_alike(&self.signature, signature, self.code.is_comparable(&line.code))
    }
}

/// What only one of them tells is no difference: another version of glwhy may word a message with more names or fewer.
fn are_alike(one: &Signature, other: &Signature, are_causes_comparable: bool) -> bool {
    let holds_names_of = |a: &Signature, b: &Signature| b.names.iter().all(|name| a.names.contains(name));
    let depth = if are_causes_comparable { one.depth.max(other.depth).max(LEAST_FRAMES_COMPARED) } else { 0 };
    (holds_names_of(one, other) || holds_names_of(other, one))
        && one.cause.iter().zip(&other.cause).take(depth).all(|(a, b)| a == b)
}

/// Several signatures are those of a faulty helper, which stays known when it gets another caller.
fn shared_part(signatures: &[Signature]) -> Signature {
    let mut shared = signatures.first().cloned().unwrap_or_default();
    for other in signatures.iter().skip(1) {
        shared.names.retain(|name| other.names.contains(name));
        shared.cause.truncate(usize::from(shared.cause.first() == other.cause.first()));
    }
    shared
}

fn is_from_log(finding: &Finding) -> bool {
    glwhy_glsl::RULES.iter().any(|rule| rule.name == finding.rule)
}

/// Which of these comes first, and so stands for the others, depends on the order of the program's calls.
fn lines(finding: &Finding) -> Vec<Line> {
    let shader_line = finding.shader.first().filter(|_| is_from_log(finding)).map(|at| &*at.text);
    let line = |gl_function: &Option<String>, location: &Option<Location>, symbol: &Option<String>, stack: &[Frame]| {
        let at = location.as_ref();
        let own_frame = at.and_then(|at| at.index_in(stack)).or_else(|| stack.iter().position(|frame| frame.user));
        Line {
            fingerprint: Fingerprint {
                rule: finding.rule.clone(),
                is_note: finding.severity == Severity::Note,
                gl_function: gl_function.clone(),
                file_name: at.map(|at| file_name(&at.file).to_owned()),
                shader_code: shader_line.into_iter().flat_map(str::split_whitespace).collect(),
            },
            code: at.map(Code::of).unwrap_or_default(),
            enclosing_function: (!stack.is_empty()).then(|| own_frame.and_then(|index| stack[index].function.clone())),
            place: (location.clone(), symbol.clone()),
        }
    };
    let own = line(&finding.function, &finding.location, &finding.symbol, &finding.stack);
    let others = finding.also_at.iter().map(|it| line(&it.function, &it.location, &it.symbol, &it.stack));
    let alike = finding.follow_ons.iter().filter(|follow_on| follow_on.rule == finding.rule);
    let alike = alike.map(|it| line(&it.function, &it.location, &None, &it.stack));
    [own].into_iter().chain(others).chain(alike).collect()
}
