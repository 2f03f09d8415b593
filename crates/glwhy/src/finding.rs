//! Findings, as the public API shows them.

use glwhy_report::text::{self, Colour};
use std::fmt;
use std::ops::Deref;

/// How sure it is that a finding is a mistake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// Legal and perhaps meant.
    Note,
    /// Legal, but there is evidence in this run that it is a mistake.
    Warning,
    /// GL refused a call, a shader failed, or the result is undefined.
    Error,
}

/// One mistake, however often it was repeated. It prints as the `glwhy` command prints it, with its source lines.
#[derive(Clone, PartialEq)]
pub struct Finding(pub(crate) glwhy_report::Finding);

impl Finding {
    /// The rule's name, such as `uniform-type-mismatch`. Names are stable; the wording of messages is not.
    pub fn rule(&self) -> &str {
        &self.0.rule
    }

    /// How sure it is that this is a mistake.
    pub fn severity(&self) -> Severity {
        match self.0.severity {
            glwhy_report::Severity::Note => Severity::Note,
            glwhy_report::Severity::Warning => Severity::Warning,
            glwhy_report::Severity::Error => Severity::Error,
        }
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// The name of the error that GL raised, if it raised one.
    pub fn gl_error(&self) -> Option<&str> {
        self.0.gl_error.as_deref()
    }

    /// The file and line in the program's own code. It needs debug info.
    pub fn location(&self) -> Option<(&str, u32)> {
        self.0.location.as_ref().map(|location| (location.file.as_str(), location.line))
    }

    /// The other lines at which the same mistake shows, such as further draws with one faulty texture.
    pub fn other_locations(&self) -> impl Iterator<Item = (&str, u32)> {
        let locations = self.0.also_at.iter().filter_map(|other| other.location.as_ref());
        locations.map(|location| (location.file.as_str(), location.line))
    }

    /// How often it had happened when this value was made.
    pub fn count(&self) -> u64 {
        self.0.count
    }

    /// Everything that is known, as one finding of the command's JSON report.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&self.0).expect("a finding holds only text and numbers")
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(text::finding(&self.0, Colour::Plain).trim_end())
    }
}

/// The same as `Display`, so that `unwrap` and a failed assertion show the source lines.
impl fmt::Debug for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "\n{self}\n")
    }
}

/// Findings in order of first sight, notes included. It derefs to a slice, and prints them all.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Findings(Vec<Finding>);

impl Findings {
    pub(crate) fn new(findings: Vec<glwhy_report::Finding>) -> Self {
        Self(findings.into_iter().map(Finding).collect())
    }

    /// Whether there is no error and no warning.
    pub fn is_clean(&self) -> bool {
        self.faults().next().is_none()
    }

    /// For tests.
    ///
    /// # Panics
    /// If there is an error or a warning, with each of them in the message.
    #[track_caller]
    pub fn assert_clean(&self) {
        assert!(self.is_clean(), "glwhy found mistakes:\n\n{}\n", Self(self.faults().cloned().collect()));
    }

    fn faults(&self) -> impl Iterator<Item = &Finding> {
        self.iter().filter(|finding| finding.0.gravest() > glwhy_report::Severity::Note)
    }
}

impl Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.0
    }
}

impl IntoIterator for Findings {
    type Item = Finding;
    type IntoIter = std::vec::IntoIter<Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Findings {
    type Item = &'a Finding;
    type IntoIter = std::slice::Iter<'a, Finding>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.iter()
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.iter().map(Finding::to_string).collect::<Vec<_>>().join("\n\n"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_locations_are_those_with_a_source_line() {
        let stored = r#"{"also_at": [{"symbol": "draw (game+0x10)"}, {"location": {"file": "main.rs", "line": 7}}]}"#;
        let finding = Finding(serde_json::from_str(stored).unwrap());
        assert_eq!(finding.other_locations().collect::<Vec<_>>(), [("main.rs", 7)]);
        assert!(finding.to_string().contains("also at: draw (game+0x10), main.rs:7"), "{finding}");
    }
}
