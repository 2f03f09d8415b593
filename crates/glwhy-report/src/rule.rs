//! A rule's name and manual page.

use crate::Severity;

/// What users can look up about a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleInfo {
    /// Lower case with hyphens. Names are a promise to users.
    pub name: &'static str,
    /// The highest severity that the rule reports.
    pub severity: Severity,
    /// Markdown as a doc comment gives it, with one space before each line.
    pub doc: &'static str,
}

impl RuleInfo {
    /// The manual page, in Markdown. Its first paragraph is the summary.
    pub fn page(&self) -> String {
        self.doc.lines().flat_map(|line| [line.strip_prefix(' ').unwrap_or(line), "\n"]).collect()
    }

    /// The page's first paragraph, on one line.
    pub fn summary(&self) -> String {
        self.doc.lines().map(str::trim).take_while(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
    }
}

/// Builds a [`RuleInfo`] whose page is a doc comment.
#[macro_export]
macro_rules! rule_info {
    ($(#[doc = $doc:literal])+ $name:literal: $severity:ident) => {
        $crate::RuleInfo { name: $name, severity: $crate::Severity::$severity, doc: concat!($($doc, "\n"),+) }
    };
}
