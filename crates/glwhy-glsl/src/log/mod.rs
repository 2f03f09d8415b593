//! Info logs to entries, whichever vendor wrote them.

mod chatter;
mod cursor;
mod forms;
#[cfg(test)]
mod tests;
mod wrapped;

pub use wrapped::bare_log;

use crate::ShaderStage;
use glwhy_report::Severity;
use serde::Serialize;

/// The diagnostics of one info log.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Log {
    pub entries: Vec<Entry>,
}

/// One diagnostic, with its numbers as the driver printed them.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Entry {
    pub severity: Severity,
    /// The number of the source string.
    pub string: Option<u32>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub code: Option<String>,
    /// Continuation lines follow the first, after line feeds.
    pub message: String,
    /// The name printed in place of a string number.
    pub file: Option<String>,
    /// The stage that a heading or the entry itself names.
    #[serde(skip)]
    pub stage: Option<ShaderStage>,
    #[serde(skip)]
    pub(crate) numbering: Numbering,
}

/// What an entry's line and column count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Numbering {
    /// As the GLSL specification says, give or take the vendor.
    #[default]
    Specified,
    /// Mesa joins the strings, often loses the string number, and counts columns after collapsing white space.
    Mesa,
    /// Mesa's preprocessor keeps the string number and always gives `#line` its newer meaning.
    MesaPreprocessor,
    /// Lines of HLSL, Metal or assembly that the driver made from the shader.
    Translated,
}

impl Entry {
    /// The message without its continuation lines.
    pub fn headline(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    /// The words that the headline puts in any vendor's quotes.
    pub(crate) fn quoted(&self) -> Vec<&str> {
        let mut found = Vec::new();
        let mut rest = self.headline();
        while let Some(open) = rest.find(['`', '\'', '"']) {
            let apostrophe = rest[..open].ends_with(|c: char| c.is_alphanumeric());
            let closers: &[char] = if rest[open..].starts_with('"') { &['"'] } else { &['\'', '`'] };
            rest = &rest[open + 1..];
            if apostrophe {
                continue;
            }
            let Some(close) = rest.find(closers) else { break };
            found.extend(Some(&rest[..close]).filter(|word| !word.is_empty()));
            rest = &rest[close + 1..];
        }
        found
    }

    /// Whether the message holds one of these lower-case phrases, in any case.
    pub(crate) fn says(&self, phrases: &[&str]) -> bool {
        let message = self.message.to_ascii_lowercase();
        phrases.iter().any(|phrase| message.contains(phrase))
    }

    /// Whether the message holds this identifier as a whole word.
    pub(crate) fn mentions(&self, name: &str) -> bool {
        self.words().any(|word| word == name)
    }

    pub(crate) fn words(&self) -> impl Iterator<Item = &str> {
        self.headline().split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }
}

/// Parses an info log. Headings, counts and success chatter yield no entry; any other text is kept.
pub fn parse_log(log: &[u8]) -> Log {
    let text = String::from_utf8_lossy(log);
    let mut parser = Parser::default();
    for line in text.trim_start_matches('\u{feff}').lines().flat_map(|line| line.split(['\r', '\0'])) {
        // Mesa's linker puts one full stop after the line feed.
        let line = line.strip_prefix('.').filter(|rest| !rest.starts_with(['.', '/', '\\'])).unwrap_or(line);
        forms::split_glued(line).into_iter().for_each(|part| parser.line(part));
    }
    Log { entries: parser.entries }
}

/// What the last entry may still take in.
#[derive(Clone, Copy, Default, PartialEq)]
enum Open {
    #[default]
    Closed,
    /// It was bare text, so more bare text is another entry.
    Bare,
    /// It had a severity or a code, so bare text continues it.
    Marked,
    /// It is followed by a listing, in which nothing is a diagnostic of its own.
    Listing,
}

#[derive(Default)]
struct Parser {
    entries: Vec<Entry>,
    stage: Option<ShaderStage>,
    open: Open,
}

impl Parser {
    fn line(&mut self, line: &str) {
        let text = line.trim();
        let entry = forms::parse(text);
        if text.is_empty() {
            if self.open != Open::Listing {
                self.open = Open::Closed;
            }
        } else if self.open == Open::Listing && !chatter::is_section(text) {
            self.append(text);
        } else if entry.as_ref().is_none_or(|entry| entry.line.is_none()) && chatter::is_chatter(text) {
            if !text.starts_with("---") {
                self.stage = chatter::stage_of_heading(text);
            }
            self.open = Open::Closed;
        } else if let Some(entry) = entry {
            self.marked(entry);
        } else if self.continues(line, text) {
            self.append(text);
        } else {
            let severity =
                if text.to_ascii_lowercase().contains("warning") { Severity::Warning } else { Severity::Error };
            self.entries.push(Entry { severity, message: text.into(), stage: self.stage, ..Entry::default() });
            self.open = Open::Bare;
        }
    }

    fn marked(&mut self, mut entry: Entry) {
        // NVIDIA and Mesa repeat the whole prefix on the lines that continue an entry.
        let indented = entry.numbering == Numbering::Mesa && entry.message.starts_with("  ");
        entry.message = entry.message.trim().into();
        let continues = indented || ["... ", "candidates are"].iter().any(|start| entry.message.starts_with(start));
        if continues && self.entries.last().is_some_and(|last| last.line == entry.line) {
            return self.append(&entry.message);
        }
        self.open = if entry.says(&["assembly compile error"]) { Open::Listing } else { Open::Marked };
        entry.stage = entry.stage.or(self.stage);
        self.entries.push(entry);
    }

    fn continues(&self, line: &str, text: &str) -> bool {
        let announced = self.entries.last().is_some_and(|last| last.message.ends_with([':', ',']));
        match self.open {
            Open::Closed => false,
            Open::Bare => announced || line.starts_with(['\t', ' ']) || text.starts_with("Please "),
            Open::Marked | Open::Listing => true,
        }
    }

    fn append(&mut self, text: &str) {
        if let Some(last) = self.entries.last_mut() {
            last.message.extend([if last.message.is_empty() { "" } else { "\n" }, text]);
        }
    }
}

/// In one form for every vendor, such as `0:12(5): C1008: text`.
impl std::fmt::Display for Entry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some(line) = self.line {
            let string = self.file.clone().or(self.string.map(|string| string.to_string()));
            let column = self.column.map(|column| format!("({column})"));
            write!(
                f,
                "{}{line}{}: ",
                string.map_or("line ".into(), |string| string + ":"),
                column.unwrap_or_default()
            )?;
        }
        if let Some(code) = &self.code {
            write!(f, "{code}: ")?;
        }
        f.write_str(&self.message)
    }
}
