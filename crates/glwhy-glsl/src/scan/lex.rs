//! GLSL text to tokens, without comments and white space.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// An identifier or a keyword.
    Word,
    Number,
    Punctuation,
    /// A run of characters that GLSL does not allow outside comments.
    Invalid,
    /// The `/*` of a comment that never ends.
    OpenComment,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// In bytes, from the start of the text.
    pub offset: usize,
    /// Counted from 1.
    pub line: u32,
    /// Whether no token precedes it on its line, counting lines joined by a backslash or a comment as one.
    pub first_on_line: bool,
}

impl Token<'_> {
    pub fn span(&self) -> Range<usize> {
        self.offset..self.end()
    }

    pub fn end(&self) -> usize {
        self.offset + self.text.len()
    }

    pub fn is_word(&self) -> bool {
        self.kind == TokenKind::Word
    }
}

const OPERATORS: [&str; 22] = [
    "<<=", ">>=", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "^^", "+=", "-=", "*=", "/=", "%=", "&=",
    "|=", "^=", "##",
];

/// All the tokens of `text`, those of directives and of skipped `#if` branches too.
pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::new();
    let (mut offset, mut line, mut first_on_line) = (0, 1, true);
    while offset < text.len() {
        let rest = &text[offset..];
        let (kind, length) = next(rest);
        if let Some(kind) = kind {
            tokens.push(Token { kind, text: &rest[..length], offset, line, first_on_line });
            first_on_line = false;
            if kind == TokenKind::OpenComment {
                break;
            }
        } else {
            let skipped = &rest[..length];
            line += (skipped.matches(['\n', '\r']).count() - skipped.matches("\r\n").count()) as u32;
            first_on_line |= skipped.starts_with(['\n', '\r']);
        }
        offset += length;
    }
    tokens
}

/// The kind and length of what `rest` starts with. Comments and white space have no kind.
fn next(rest: &str) -> (Option<TokenKind>, usize) {
    let run = |within: fn(char) -> bool| rest.find(|c| !within(c)).unwrap_or(rest.len());
    match rest.as_bytes() {
        [b'\\', b'\r', b'\n', ..] => (None, 3),
        [b'\r', b'\n', ..] | [b'\\', b'\r' | b'\n', ..] => (None, 2),
        [b' ' | b'\t' | b'\n' | b'\r' | 0x0B | 0x0C, ..] => (None, 1),
        [b'/', b'/', ..] => (None, line_comment_length(rest)),
        [b'/', b'*', ..] => rest[2..].find("*/").map_or((Some(TokenKind::OpenComment), 2), |end| (None, end + 4)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(TokenKind::Number), number_length(rest.as_bytes())),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (Some(TokenKind::Word), run(|c| c.is_ascii_alphanumeric() || c == '_'))
        }
        [b'"' | b'\'' | b'\\' | b'$' | b'@' | b'`', ..] => (Some(TokenKind::Invalid), 1),
        [first, ..] if first.is_ascii_punctuation() => {
            (Some(TokenKind::Punctuation), OPERATORS.iter().find(|op| rest.starts_with(*op)).map_or(1, |op| op.len()))
        }
        _ => (Some(TokenKind::Invalid), run(|c| !c.is_ascii_graphic() && !c.is_ascii_whitespace())),
    }
}

fn line_comment_length(rest: &str) -> usize {
    let continued = |at: usize| rest[..at].ends_with('\\') || rest[..at].ends_with("\\\r");
    rest.match_indices(['\n', '\r']).map(|(at, _)| at).find(|&at| !continued(at)).unwrap_or(rest.len())
}

fn number_length(bytes: &[u8]) -> usize {
    let hexadecimal = matches!(bytes, [b'0', b'x' | b'X', ..]);
    let within = |&at: &usize| match bytes[at] {
        b'+' | b'-' => !hexadecimal && matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || byte == b'.',
    };
    1 + (1..bytes.len()).take_while(within).count()
}
