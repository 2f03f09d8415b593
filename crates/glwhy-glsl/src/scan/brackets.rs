//! What a shader's brackets show without a parser.

use super::{Directive, Scan, Token, is_qualifier};
use crate::language::{is_keyword, is_type};

fn surplus(tokens: &[Token], open: &str) -> isize {
    let close = match open {
        "(" => ")",
        "[" => "]",
        _ => "}",
    };
    tokens.iter().map(|token| isize::from(token.text == open) - isize::from(token.text == close)).sum()
}

impl<'a> Scan<'a> {
    /// How many more brackets of this kind are opened than closed.
    pub(crate) fn unclosed(&self, open: &str) -> isize {
        surplus(&self.tokens, open)
    }

    /// Whether the token at `at` stands in round or square brackets.
    pub(crate) fn is_in_brackets(&self, at: usize) -> bool {
        ["(", "["].iter().any(|open| surplus(&self.tokens[..at], open) != 0)
    }

    /// Whether the brackets need not add up: a macro has an odd one, or so do two branches that may both be compiled.
    pub(crate) fn hides_brackets(&self) -> bool {
        let is_odd = |tokens: &[Token]| ["(", "[", "{"].iter().any(|open| surplus(tokens, open) != 0);
        let between = |from: &Directive, to: &Directive| {
            let [start, end] = [from, to].map(|it| self.tokens.partition_point(|token| token.offset < it.hash.offset));
            &self.tokens[start..end]
        };
        let has_two_odd_branches = |three: &[Directive]| {
            matches!(three[1].name, "else" | "elif") && three.windows(2).all(|two| is_odd(between(&two[0], &two[1])))
        };
        self.macro_bodies().any(is_odd) || self.directives.windows(3).any(has_two_odd_branches)
    }

    /// The tokens from the last `;` or brace up to the one at `at`.
    pub(crate) fn statement_before(&self, at: usize) -> &[Token<'a>] {
        self.tokens[..at].rsplit(|token| matches!(token.text, ";" | "{" | "}")).next().unwrap_or_default()
    }

    /// Whether what stands before the token at `at` is the whole heading of a function, a struct or a block.
    pub(crate) fn ends_heading(&self, at: usize) -> bool {
        let is_name = |token: &Token| token.is_word() && !is_keyword(token.text) && !is_type(token.text);
        let is_global = surplus(&self.tokens[..at], "{") == 0;
        match self.statement_before(at) {
            [.., kind, name] if is_name(name) => {
                kind.text == "struct" || is_global && is_qualifier(kind.text) && self.block(name.text).is_none()
            }
            whole @ [kind, name, open, .., close] => {
                let is_function = kind.is_word() && is_name(name) && (open.text, close.text) == ("(", ")");
                is_global && is_function && surplus(whole, "(") == 0
            }
            _ => false,
        }
    }
}
