//! What rules see of a shader that the compiler complained about.

use crate::driver::Driver;
use crate::language::Version;
use crate::log::Entry;
use crate::place::{Place, is_syntax_error};
use crate::scan::{Scan, Token};
use crate::{ShaderStage, Source};
use glwhy_report::ShaderLine;
use std::ops::Range;

/// What a rule sees of a source that the driver could make no sense of.
pub(crate) struct Delivered<'a> {
    pub source: &'a Source,
    pub scan: &'a Scan<'a>,
    pub label: &'a str,
    /// The driver complained before this line ended, so what lies beyond is not the cause.
    pub last_line: u32,
}

impl Delivered<'_> {
    pub fn quote(&self, span: Range<usize>, message: impl Into<String>) -> ShaderLine {
        self.source.quote(self.label, span, message)
    }
}

/// What a rule sees of a compilation.
pub(crate) struct Failure<'a> {
    pub source: &'a Source,
    pub scan: &'a Scan<'a>,
    pub driver: &'a Driver,
    /// The entry to explain.
    pub entry: &'a Entry,
    pub place: Option<&'a Place>,
    pub label: &'a str,
}

impl<'a> Failure<'a> {
    pub fn quote(&self, span: Range<usize>, message: impl Into<String>) -> ShaderLine {
        self.source.quote(self.label, span, message)
    }

    /// The entry's own line, if it has one.
    pub fn here(&self, message: impl Into<String>) -> Option<ShaderLine> {
        Some(self.quote(self.place?.span.clone(), message))
    }

    /// The version that the shader was compiled as.
    pub fn version(&self) -> Version {
        self.scan.version().unwrap_or(Version::default_for(self.driver.is_es()))
    }

    pub fn stage(&self) -> Option<ShaderStage> {
        self.source.stage()
    }

    /// The index of the token that the entry points at.
    pub fn index(&self) -> Option<usize> {
        self.place?.token
    }

    pub fn token(&self) -> Option<Token<'a>> {
        Some(self.scan.tokens[self.index()?])
    }

    /// The indices of the tokens on the entry's line.
    pub fn line_tokens(&self) -> Range<usize> {
        let Some(place) = self.place else { return 0..0 };
        let tokens = &self.scan.tokens;
        tokens.partition_point(|token| token.line < place.line)
            ..tokens.partition_point(|token| token.line <= place.line)
    }

    /// Whether the entry is about one of `tokens`, or is a syntax error that one on its line may have caused.
    pub fn blames(&self, tokens: &[Token]) -> bool {
        let on_line = |token: &Token| self.place.is_some_and(|place| place.line == token.line);
        tokens.iter().any(|token| on_line(token) && (self.is_syntax_error() || self.entry.mentions(token.text)))
    }

    /// The `#version` line, if there is one.
    pub fn version_line(&self, message: impl Into<String>) -> Option<ShaderLine> {
        Some(self.quote(self.scan.directive("version")?.span.clone(), message))
    }

    pub fn is_syntax_error(&self) -> bool {
        is_syntax_error(self.entry)
    }

    /// Whether the entry says that something is unknown, or not to be had in this version.
    pub fn calls_unavailable(&self) -> bool {
        let phrases = [
            "reserved word",
            "is reserved",
            "unrecognized",
            "require",
            "only valid",
            "supported",
            "available",
            "removed",
            "deprecated",
            "version",
            "in glsl",
        ];
        is_about_unknown_name(self.entry) || self.entry.says(&phrases)
    }

    /// The identifier that the entry calls unknown.
    pub fn unknown_name(&self) -> Option<Token<'a>> {
        let token = self.token().filter(|token| token.is_word() && self.entry.mentions(token.text))?;
        is_about_unknown_name(self.entry).then_some(token)
    }
}

pub(crate) fn is_about_unknown_name(entry: &Entry) -> bool {
    entry.says(&["undeclared", "undefined", "no function with name", "no matching overloaded"])
}
