//! Findings as C structs.

use crate::strings::Strings;
use glwhy::{Finding, Findings, Severity};
use std::ffi::c_char;

/// How sure it is that a finding is a mistake.
#[repr(C)]
pub enum glwhy_severity {
    /// Legal and perhaps meant.
    GLWHY_SEVERITY_NOTE = 0,
    /// Legal, but there is evidence in this run that it is a mistake.
    GLWHY_SEVERITY_WARNING = 1,
    /// GL refused a call, a shader failed, or the result is undefined.
    GLWHY_SEVERITY_ERROR = 2,
}

/// One mistake, however often it was repeated.
#[repr(C)]
pub struct glwhy_finding {
    /// The rule's name, such as "uniform-type-mismatch". Names are stable; the wording of messages is not.
    pub rule: *const c_char,
    /// How sure it is that this is a mistake.
    pub severity: glwhy_severity,
    /// What is wrong, in one sentence.
    pub message: *const c_char,
    /// What to do about it, or NULL.
    pub help: *const c_char,
    /// The name of the error that GL raised, or NULL.
    pub gl_error: *const c_char,
    /// The file in the program's own code, or NULL where there is no debug info.
    pub file: *const c_char,
    /// The line in `file`, or 0.
    pub line: u32,
    /// How often it had happened when this struct was made.
    pub count: u64,
    /// The finding as the glwhy command prints it, with its source lines and no final line break.
    pub text: *const c_char,
    /// Everything that is known, as one finding of the command's JSON report.
    pub json: *const c_char,
}

impl glwhy_finding {
    pub fn new(finding: &Finding, strings: &mut Strings) -> Self {
        Self {
            rule: strings.keep(finding.rule()),
            severity: match finding.severity() {
                Severity::Note => glwhy_severity::GLWHY_SEVERITY_NOTE,
                Severity::Warning => glwhy_severity::GLWHY_SEVERITY_WARNING,
                _ => glwhy_severity::GLWHY_SEVERITY_ERROR,
            },
            message: strings.keep(finding.message()),
            help: strings.keep(finding.help()),
            gl_error: strings.keep(finding.gl_error()),
            file: strings.keep(finding.location().map(|(file, _)| file)),
            line: finding.location().map_or(0, |(_, line)| line),
            count: finding.count(),
            text: strings.keep(&*finding.to_string()),
            json: strings.keep(&*finding.to_json()),
        }
    }
}

/// Findings in order of first sight, notes included.
pub struct glwhy_findings {
    list: Vec<glwhy_finding>,
    is_clean: bool,
    _strings: Strings,
}

impl glwhy_findings {
    pub fn new(findings: &Findings) -> Self {
        let mut strings = Strings::default();
        let list = findings.iter().map(|finding| glwhy_finding::new(finding, &mut strings)).collect();
        Self { list, is_clean: findings.is_clean(), _strings: strings }
    }
}

/// How many findings there are.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_findings_count(findings: Option<&glwhy_findings>) -> usize {
    findings.map_or(0, |findings| findings.list.len())
}

/// One finding, or NULL past the end. It is valid until `findings` is freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_findings_get(findings: Option<&glwhy_findings>, index: usize) -> Option<&glwhy_finding> {
    findings?.list.get(index)
}

/// Whether there is no error and no warning. It is false for NULL, so that a failed call does not pass a test.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_findings_are_clean(findings: Option<&glwhy_findings>) -> bool {
    findings.is_some_and(|findings| findings.is_clean)
}

/// Frees a list of findings.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_findings_free(findings: Option<Box<glwhy_findings>>) {
    drop(findings);
}
