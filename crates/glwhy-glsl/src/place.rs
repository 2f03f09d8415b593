//! Finds the line and the token that an entry is about.

use crate::log::{Entry, Numbering};
use crate::scan::{Scan, Token};
use glwhy_report::file_name;
use std::collections::HashMap;
use std::ops::Range;

/// Where in a source an entry points.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Place {
    /// The real line, counted from 1 through all the strings.
    pub line: u32,
    /// What to underline.
    pub span: Range<usize>,
    /// The index in the scan's tokens, where the entry points at one.
    pub token: Option<usize>,
}

/// One way in which a compiler may number the lines.
#[derive(Clone, Copy, PartialEq)]
struct Scheme {
    /// Each string starts again at line 1, as the specification says.
    per_string: bool,
    /// `#line N` numbers the next line N + 1, as it did before GLSL 3.30.
    old_line_directive: bool,
}

/// A real line that some scheme gives a certain number.
struct Candidate {
    scheme: Scheme,
    string: u32,
    line: u32,
}

pub(crate) struct Placer<'s, 'a> {
    scan: &'s Scan<'a>,
    old_version: bool,
    by_number: HashMap<u32, Vec<Candidate>>,
}

impl<'s, 'a> Placer<'s, 'a> {
    pub fn new(scan: &'s Scan<'a>, es_context: bool) -> Self {
        let old_version = scan.version().map_or(!es_context, |version| !version.at_least(330, 100));
        let mut placer = Self { scan, old_version, by_number: HashMap::new() };
        for per_string in [false, true] {
            for old_line_directive in [false, true] {
                placer.number_lines(Scheme { per_string, old_line_directive });
            }
        }
        placer
    }

    fn number_lines(&mut self, scheme: Scheme) {
        let source = self.scan.source;
        let mut directives = self.scan.directives.iter().filter(|directive| directive.name == "line").peekable();
        let mut starts = source.string_starts().iter().skip(1).filter(|_| scheme.per_string).peekable();
        let (mut string, mut number) = (0u32, 1u32);
        for line in 1..=source.line_count() {
            let span = source.line_span(line);
            let mut note =
                |string, number| self.by_number.entry(number).or_default().push(Candidate { scheme, string, line });
            if starts.peek().is_none_or(|&&start| start > span.start) {
                note(string, number);
            }
            while starts.next_if(|&&start| start <= span.end).is_some() {
                (string, number) = (string.saturating_add(1), 1);
                note(string, number);
            }
            number = number.saturating_add(1);
            if let Some(directive) = directives.next_if(|directive| directive.hash.line <= line) {
                let argument = |at: usize| directive.arguments.get(at)?.text.parse::<u32>().ok();
                number = argument(0).map_or(number, |given| given.saturating_add(scheme.old_line_directive.into()));
                string = argument(1).unwrap_or(string);
            }
        }
    }

    pub fn place(&self, entry: &Entry) -> Option<Place> {
        if entry.numbering == Numbering::Translated {
            return None;
        }
        let names = names_in(entry);
        let candidates = self.by_number.get(&entry.line?)?.iter().filter(|candidate| self.allows(entry, candidate));
        // Reversed, since the last of equals wins and the first is the likelier.
        let best = candidates.rev().max_by_key(|candidate| self.fit(entry, &names, candidate))?;
        Some(self.place_on(best.line, entry, &names))
    }

    fn allows(&self, entry: &Entry, candidate: &Candidate) -> bool {
        let scheme = |old_line_directive| Scheme { per_string: false, old_line_directive };
        match entry.numbering {
            Numbering::Mesa => candidate.scheme == scheme(self.old_version),
            Numbering::MesaPreprocessor => candidate.scheme == scheme(false),
            _ => entry.string.is_none_or(|string| string == candidate.string || string == 0),
        }
    }

    /// How well a line suits an entry. Higher is better.
    fn fit(&self, entry: &Entry, names: &[&str], candidate: &Candidate) -> u32 {
        let tokens = &self.scan.tokens[self.tokens_on(candidate.line)];
        let named = tokens.iter().any(|token| names.contains(&token.text));
        let at_column = self.token_at_column(candidate.line, entry).map(|at| &self.scan.tokens[at]);
        let string_is_trusted = entry.numbering != Numbering::Mesa || entry.string != Some(0) || is_syntax_error(entry);
        let same_string = entry.string == Some(candidate.string);
        let file = self.scan.source.file_span(candidate.line).map(|span| span.file.as_str());
        let about_assignment = entry.says(&["assign", "initializer"]) && tokens.iter().any(|token| token.text == "=");
        [
            (32, same_string && string_is_trusted),
            (32, entry.file.is_some() && entry.file.as_deref().map(file_name) == file.map(file_name)),
            (16, named),
            (8, at_column.is_some_and(|token| token.is_word() || named)),
            (4, about_assignment),
            (3, candidate.scheme.old_line_directive == self.old_version),
            (2, !tokens.is_empty()),
            (1, same_string),
            (1, candidate.scheme.per_string),
        ]
        .iter()
        .map(|&(weight, holds)| if holds { weight } else { 0 })
        .sum()
    }

    fn place_on(&self, line: u32, entry: &Entry, names: &[&str]) -> Place {
        let tokens = &self.scan.tokens;
        let at_column = self.token_at_column(line, entry);
        let named = |name: &&str| {
            let matches = self.tokens_on(line).filter(|&at| tokens[at].text == *name);
            matches.min_by_key(|at| at_column.map_or(0, |column| at.abs_diff(column)))
        };
        // After "expecting" a syntax error names tokens that are not the culprit, so an exact column is worth more.
        let exact = at_column.filter(|_| is_syntax_error(entry) && names.is_empty());
        let token = exact.or_else(|| names.iter().find_map(named)).or(at_column);
        let span = token.map_or_else(|| self.scan.source.trimmed_line_span(line), |at| tokens[at].span());
        Place { line: token.map_or(line, |at| tokens[at].line), span, token }
    }

    /// The indices of the tokens on a line, and on the lines that a backslash or a comment joins to it.
    fn tokens_on(&self, line: u32) -> Range<usize> {
        let tokens = &self.scan.tokens;
        let start = tokens.partition_point(|token| token.line < line);
        let within = |token: &&Token| token.line == line || (!token.first_on_line && tokens[start].line == line);
        start..start + tokens[start..].iter().take_while(within).count()
    }

    fn token_at_column(&self, line: u32, entry: &Entry) -> Option<usize> {
        let wanted = entry.column? as usize;
        let (mut column, mut previous_end) = (1, self.scan.source.line_span(line).start);
        for at in self.tokens_on(line) {
            let token = &self.scan.tokens[at];
            let gap = token.offset.saturating_sub(previous_end);
            column += if entry.numbering == Numbering::Mesa { gap.min(1) } else { gap } + token.text.len();
            if column > wanted {
                return Some(at);
            }
            if entry.numbering == Numbering::Mesa && self.scan.macro_named(token.text).is_some() {
                // Mesa counts the macro's expansion, whose length is not known here.
                return None;
            }
            previous_end = token.end();
        }
        None
    }
}

pub(crate) fn is_syntax_error(entry: &Entry) -> bool {
    entry.says(&["syntax error", "parse error", "expected token", "typename expected", "expected identifier"])
}

/// The tokens that an entry may be about, likeliest first.
pub(crate) fn names_in(entry: &Entry) -> Vec<&str> {
    let headline = entry.headline();
    let start_of = |part: &str| part.as_ptr() as usize - headline.as_ptr() as usize;
    let expectation = |name: &&str| {
        let before = headline[..start_of(name)].to_ascii_lowercase();
        before.contains("expecting") && !before.contains("at token")
            || before.contains("expected token") && !before.contains("found")
    };
    let quoted = entry.quoted().into_iter().filter(|name| !expectation(name));
    // A call is quoted with its argument types.
    let mut names: Vec<_> = quoted
        .map(|name| name.split_once('(').map_or(name, |(callee, _)| if callee.is_empty() { "(" } else { callee }))
        .collect();
    // AMD does not quote.
    names.extend(headline.split_once("identifier: ").and_then(|(_, rest)| rest.split_whitespace().next()));
    names
}
