//! Mesa's compiler reads the preprocessor's output as text, so with `#define N 2` it takes `N.0` for a float.

use crate::front::lex::{Kind, Lexeme};
use crate::front::symbols::Symbols;

/// Joins the pairs of tokens that make sense only as one.
pub(super) fn join_split_tokens(lexemes: &mut Vec<Lexeme>, symbols: &mut Symbols) {
    let mut kept = 0;
    for at in 0..lexemes.len() {
        let next = lexemes[at];
        let precedes_word = || lexemes.get(at + 1).is_some_and(|after| after.kind == Kind::Word);
        let joins = |last: &Lexeme| match (last.kind, symbols.text(next.symbol).as_bytes()) {
            (Kind::Number, [b'.', rest @ ..]) => {
                symbols.text(last.symbol).bytes().all(|byte| byte.is_ascii_digit())
                    && (!rest.is_empty() || !precedes_word())
            }
            (Kind::Sign, b"=") => matches!(symbols.text(last.symbol), "+" | "-" | "*" | "/" | "%" | "&" | "|" | "^"),
            _ => false,
        };
        if lexemes[..kept].last().is_some_and(joins) {
            let last = &mut lexemes[kept - 1];
            last.symbol = symbols.intern(&[symbols.text(last.symbol), symbols.text(next.symbol)].concat());
            (last.start, last.end) = (last.start.min(next.start), last.end.max(next.end));
        } else {
            lexemes[kept] = next;
            kept += 1;
        }
    }
    lexemes.truncate(kept);
}
