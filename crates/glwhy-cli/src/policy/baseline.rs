//! Recognises the findings of an earlier run, after the code around them has moved.

use glwhy_report::{Finding, Report, Severity};
use std::collections::HashMap;

/// Each earlier finding excuses one finding, so a second copy of a known mistake is new.
#[derive(Clone)]
pub struct Baseline(HashMap<Fingerprint, usize>);

/// No line number, address, folder or object name: those change when nothing is wrong.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Fingerprint {
    rule: String,
    /// A note in the baseline does not excuse the warning that it may become.
    is_note: bool,
    gl_function: Option<String>,
    file_name: Option<String>,
    enclosing_function: Option<String>,
    /// The guilty lines of the program and its shader, without white space.
    code: String,
}

impl Baseline {
    pub fn of(report: &Report) -> Self {
        let mut counts = HashMap::new();
        for finding in &report.findings {
            *counts.entry(Fingerprint::of(finding)).or_default() += 1;
        }
        Self(counts)
    }

    /// Whether an earlier finding excuses this one.
    pub fn take(&mut self, finding: &Finding) -> bool {
        self.0.get_mut(&Fingerprint::of(finding)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }
}

impl Fingerprint {
    fn of(finding: &Finding) -> Self {
        let own_frame = finding.location_frame().or_else(|| finding.stack.iter().position(|frame| frame.user));
        let location = finding.location.as_ref();
        let lines =
            location.and_then(|at| at.text.as_deref()).into_iter().chain(finding.shader.first().map(|at| &*at.text));
        Self {
            rule: finding.rule.clone(),
            is_note: finding.severity == Severity::Note,
            gl_function: finding.function.clone(),
            file_name: location.and_then(|at| at.file.rsplit(['/', '\\']).next()).map(str::to_owned),
            enclosing_function: own_frame.and_then(|index| finding.stack[index].function.clone()),
            code: lines.flat_map(str::split_whitespace).collect(),
        }
    }
}
