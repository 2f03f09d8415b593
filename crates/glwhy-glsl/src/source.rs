//! A shader's text, as it reached the driver.

use crate::ShaderStage;
use crate::environment::Told;
use crate::flow::Shader;
use glwhy_report::ShaderLine;
use std::ops::Range;
use std::sync::OnceLock;

/// One of the strings that `glShaderSource` was given.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SourceString {
    /// What the driver read.
    pub bytes: Vec<u8>,
    /// Whether the caller gave a length, rather than relying on a NUL.
    pub counted: bool,
    /// Some of the text that follows a counted string in the caller's memory, where that is known.
    pub unsent: Vec<u8>,
}

impl SourceString {
    /// A string that ended in a NUL, which `bytes` leaves out.
    pub fn terminated(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), counted: false, unsent: Vec::new() }
    }

    /// A string whose length the caller gave.
    pub fn counted(bytes: impl Into<Vec<u8>>) -> Self {
        Self { bytes: bytes.into(), counted: true, unsent: Vec::new() }
    }
}

/// From `line` of a source on, the text is that of `file` from `file_line` on. Both count from 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileSpan {
    pub line: u32,
    pub file: String,
    pub file_line: u32,
}

/// What shows that these bytes are UTF-16, if they are.
pub fn sign_of_utf16(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xFF, 0xFE, ..] => Some("it starts with the UTF-16 byte order mark FF FE"),
        [0xFE, 0xFF, ..] => Some("it starts with the UTF-16 byte order mark FE FF"),
        [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => {
            Some("every other byte of it is zero")
        }
        _ => None,
    }
}

/// The strings of one shader. Offsets and lines refer to [`Source::text`], which joins them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    stage: Option<ShaderStage>,
    strings: Vec<SourceString>,
    text: String,
    string_starts: Vec<usize>,
    line_starts: Vec<usize>,
    files: Vec<FileSpan>,
    pub(crate) environment: Told,
    pub(crate) parsed: Parsed,
}

/// What the front end made of a source, or why it made nothing. It follows from the text, so it tells no two apart.
#[derive(Debug, Default)]
pub(crate) struct Parsed(pub OnceLock<Result<Shader, String>>);

impl Clone for Parsed {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Parsed {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Parsed {}

/// Lines longer than this many bytes are quoted in part.
const LONGEST_QUOTE: usize = 400;

impl Source {
    pub fn new(stage: Option<ShaderStage>, strings: Vec<SourceString>) -> Self {
        let mut text = String::new();
        let mut string_starts = Vec::new();
        for string in &strings {
            string_starts.push(text.len());
            text.push_str(&String::from_utf8_lossy(&string.bytes));
        }
        let bytes = text.as_bytes();
        let ends_line = |&at: &usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let line_starts = std::iter::once(0).chain((0..bytes.len()).filter(ends_line).map(|at| at + 1)).collect();
        Self {
            stage,
            strings,
            text,
            string_starts,
            line_starts,
            files: Vec::new(),
            environment: Told::default(),
            parsed: Parsed::default(),
        }
    }

    /// A source of one NUL-terminated string.
    pub fn from_text(stage: ShaderStage, text: &str) -> Self {
        Self::new(Some(stage), vec![SourceString::terminated(text)])
    }

    /// Says which files the lines came from, in order of line. Quotes then name those.
    #[must_use]
    pub fn with_files(self, files: Vec<FileSpan>) -> Self {
        Self { files, ..self }
    }

    pub fn stage(&self) -> Option<ShaderStage> {
        self.stage
    }

    pub fn strings(&self) -> &[SourceString] {
        &self.strings
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line that holds this offset, counted from 1.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The offsets of a line, without its ending. A line that does not exist is empty.
    pub fn line_span(&self, line: u32) -> Range<usize> {
        let start_of =
            |line: u32| self.line_starts.get((line as usize).wrapping_sub(1)).map_or(self.text.len(), |&at| at);
        let start = start_of(line);
        let end = start_of(line.saturating_add(1)).max(start);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    pub fn line_text(&self, line: u32) -> &str {
        &self.text[self.line_span(line)]
    }

    /// The line on which `span` starts, with the span underlined. `origin` is what to call this source.
    pub fn quote(&self, origin: &str, span: Range<usize>, message: impl Into<String>) -> ShaderLine {
        let line = self.line_of(span.start);
        let mut shown = self.line_span(line);
        let start = span.start.min(shown.end);
        if shown.len() > LONGEST_QUOTE {
            shown.start = self.text.floor_char_boundary(start.saturating_sub(LONGEST_QUOTE / 2)).max(shown.start);
            shown.end = self.text.floor_char_boundary(shown.start + LONGEST_QUOTE).min(shown.end);
        }
        let characters = |range: Range<usize>| self.text.get(range).map_or(0, |text| text.chars().count() as u32);
        let file = self.file_span(line);
        ShaderLine {
            message: message.into(),
            origin: origin.into(),
            file: file.map(|span| span.file.clone()),
            line: file.map_or(line, |span| span.file_line + (line - span.line)),
            column: Some(characters(shown.start..start) + 1),
            length: Some(characters(start..span.end.min(shown.end)).max(1)),
            text: self.text[shown].into(),
        }
    }

    /// Whether the text was read from files here, so that no call of the user's handed it over.
    pub(crate) fn is_from_files(&self) -> bool {
        !self.files.is_empty()
    }

    pub(crate) fn line_count(&self) -> u32 {
        self.line_starts.len() as u32
    }

    pub(crate) fn string_starts(&self) -> &[usize] {
        &self.string_starts
    }

    pub(crate) fn file_span(&self, line: u32) -> Option<&FileSpan> {
        self.files[..self.files.partition_point(|span| span.line <= line)].last()
    }

    /// The offsets of a line, without the white space around it.
    pub(crate) fn trimmed_line_span(&self, line: u32) -> Range<usize> {
        let span = self.line_span(line);
        let text = &self.text[span.clone()];
        let start = span.end - text.trim_start().len();
        start..start + text.trim().len()
    }
}
