//! Cuts text into tokens, and reads numbers.

use super::symbols::Symbol;
use crate::tree::Scalar;
use std::borrow::Cow;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    /// An operator, a bracket, or a character that GLSL does not have.
    Sign,
    LineEnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Lexeme {
    pub kind: Kind,
    pub symbol: Symbol,
    /// Bytes of the source.
    pub start: u32,
    pub end: u32,
    /// A macro's name that was met within that macro, and so is never expanded.
    pub is_spent: bool,
}

/// A text without its line continuations.
pub(super) struct Spliced<'a> {
    pub text: Cow<'a, str>,
    /// Where in `text` each continuation was, and how many bytes are gone up to and with it.
    cuts: Vec<(usize, usize)>,
}

impl<'a> Spliced<'a> {
    pub fn new(whole: &'a str) -> Self {
        let (mut text, mut cuts, mut copied) = (String::new(), Vec::new(), 0);
        for (at, _) in whole.match_indices('\\') {
            let length = match whole.as_bytes()[at + 1..] {
                [b'\r', b'\n', ..] | [b'\n', b'\r', ..] => 3,
                [b'\r' | b'\n', ..] => 2,
                _ => continue,
            };
            text.push_str(&whole[copied..at]);
            copied = at + length;
            cuts.push((text.len(), copied - text.len()));
        }
        Self { text: if cuts.is_empty() { whole.into() } else { (text + &whole[copied..]).into() }, cuts }
    }

    /// Where a token of `text` is in the whole.
    pub fn place(&self, token: &Range<usize>) -> Range<u32> {
        let physical = |at: usize| {
            let before = &self.cuts[..self.cuts.partition_point(|cut| cut.0 <= at)];
            (at + before.last().map_or(0, |cut| cut.1)) as u32
        };
        physical(token.start)..physical(token.end - 1) + 1
    }
}

/// Skips comments and white space other than line ends.
pub(super) struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: if text.starts_with('\u{FEFF}') { 3 } else { 0 } }
    }

    fn skip(&mut self, test: impl Fn(u8) -> bool) {
        let bytes = self.text.as_bytes();
        while self.at < bytes.len() && test(bytes[self.at]) {
            self.at += 1;
        }
    }

    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    fn number(&mut self) {
        self.skip(|byte| byte.is_ascii_digit());
        if let [b'.', ..] = self.rest() {
            self.at += 1;
            self.skip(|byte| byte.is_ascii_digit());
        }
        if let [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] = self.rest() {
            self.at += 2;
        }
        self.skip(is_in_word);
    }

    fn sign(&mut self) {
        self.at = match *self.rest() {
            [b'<', b'<', b'=', ..] | [b'>', b'>', b'=', ..] => self.at + 3,
            [b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'!' | b'&' | b'|' | b'^', b'=', ..] => {
                self.at + 2
            }
            [first @ (b'+' | b'-' | b'<' | b'>' | b'&' | b'|' | b'^' | b'#'), second, ..] if first == second => {
                self.at + 2
            }
            _ => self.text.ceil_char_boundary(self.at + 1),
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = (Kind, Range<usize>);

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            self.skip(|byte| matches!(byte, b' ' | b'\t' | 0x0B | 0x0C));
            let start = self.at;
            let kind = match self.rest() {
                [] => return None,
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    self.skip(is_in_word);
                    Kind::Word
                }
                [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
                    self.number();
                    Kind::Number
                }
                [b'\n' | b'\r', ..] => {
                    self.at += 1;
                    Kind::LineEnd
                }
                [b'/', b'/', ..] => {
                    self.skip(|byte| byte != b'\n' && byte != b'\r');
                    continue;
                }
                [b'/', b'*', ..] => {
                    self.at = self.text[start + 2..].find("*/").map_or(self.text.len(), |end| start + end + 4);
                    continue;
                }
                _ => {
                    self.sign();
                    Kind::Sign
                }
            };
            return Some((kind, start..self.at));
        }
    }
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The type and the bits of an integer literal.
pub(super) fn integer(text: &str) -> Option<(Scalar, u64)> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L', 's', 'S']);
    let suffix = &text[digits.len()..];
    let scalar = match (suffix.contains(['u', 'U']), suffix.contains(['l', 'L'])) {
        (false, false) => Scalar::Int,
        (true, false) => Scalar::Uint,
        (false, true) => Scalar::Int64,
        (true, true) => Scalar::Uint64,
    };
    let bits = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => u64::from_str_radix(&digits[2..], 16),
        [b'0', ..] => u64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    Some((scalar, bits.ok()?))
}

/// The type and the value of a literal.
pub(super) fn number(text: &str) -> Option<(Scalar, f64)> {
    if let Some((scalar, bits)) = integer(text) {
        let value = match scalar {
            Scalar::Int => (bits as i32).into(),
            Scalar::Uint => (bits as u32).into(),
            Scalar::Int64 => bits as i64 as f64,
            _ => bits as f64,
        };
        return Some((scalar, value));
    }
    let digits = text.trim_end_matches(['f', 'F', 'l', 'L', 'h', 'H']);
    match &text[digits.len()..] {
        "lf" | "LF" => Some((Scalar::Double, digits.parse().ok()?)),
        _ => Some((Scalar::Float, digits.parse::<f32>().ok()?.into())),
    }
}
