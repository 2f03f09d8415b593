//! What a rule says about a failure, before it becomes a finding.

use glwhy_report::{Finding, RuleInfo, Severity, ShaderLine};

/// A finding quotes no more lines than this, and counts the rest.
const MOST_LINES: usize = 8;
/// The driver's own words are kept up to this many bytes.
const LONGEST_DRIVER_MESSAGE: usize = 4000;

#[derive(Default)]
pub(crate) struct Explanation {
    pub message: String,
    pub lines: Vec<ShaderLine>,
    pub notes: Vec<String>,
    pub help: Option<String>,
    /// Whether no other entry of the log can be trusted until this is put right.
    pub explains_all: bool,
    /// Whether to report a note, though the rule can report more.
    pub harmless: bool,
}

impl Explanation {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn line(self, line: ShaderLine) -> Self {
        self.lines([line])
    }

    pub fn lines(mut self, lines: impl IntoIterator<Item = ShaderLine>) -> Self {
        for line in lines {
            if !self.lines.contains(&line) {
                self.lines.push(line);
            }
        }
        self
    }

    pub fn note(self, note: impl Into<String>) -> Self {
        self.notes([note.into()])
    }

    pub fn notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn explains_all(self) -> Self {
        Self { explains_all: true, ..self }
    }

    /// Makes it a note unless `is_proven`.
    pub fn proven(self, is_proven: bool) -> Self {
        Self { harmless: !is_proven, ..self }
    }

    /// `lead` opens the message, and `said` is the part of the log that this explains.
    pub fn into_finding(mut self, rule: &RuleInfo, lead: &str, mut said: String) -> Finding {
        if self.lines.len() > MOST_LINES {
            self.notes.push(format!(
                "{} not shown",
                counted(self.lines.len() - MOST_LINES, "more line is", "more lines are")
            ));
            self.lines.truncate(MOST_LINES);
        }
        if said.len() > LONGEST_DRIVER_MESSAGE {
            said.truncate(said.floor_char_boundary(LONGEST_DRIVER_MESSAGE));
            said.push_str("...");
        }
        Finding {
            rule: rule.name.into(),
            severity: if self.harmless { Severity::Note } else { rule.severity },
            count: 1,
            message: format!("{lead}{}", self.message),
            notes: self.notes,
            help: self.help,
            driver_message: Some(said).filter(|said| !said.is_empty()),
            shader: self.lines,
            ..Finding::default()
        }
    }
}

/// Such as "1 byte" and "2 bytes".
pub(crate) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

/// Such as "`a`, `b` and `c`". Only the first few are named.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 6;
    let names: Vec<_> = names.into_iter().collect();
    let mut shown: Vec<_> = names.iter().take(MOST).map(|name| format!("`{name}`")).collect();
    shown.extend((names.len() > MOST).then(|| format!("{} more", names.len() - MOST)));
    match shown.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => shown.concat(),
    }
}

/// The start of some text, with what cannot be printed escaped.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const MOST: usize = 40;
    format!("\"{}{}\"", bytes[..bytes.len().min(MOST)].escape_ascii(), if bytes.len() > MOST { "..." } else { "" })
}
