//! Sets directives apart and drops the `#if` branches that the compiler skips. Macros are not expanded.

use super::{Token, TokenKind};
use crate::language::Version;
use std::collections::HashMap;
use std::ops::Range;

/// A line that starts with `#`.
#[derive(Clone, Debug)]
pub struct Directive<'a> {
    pub hash: Token<'a>,
    /// Such as `version`; empty for a lone `#`.
    pub name: &'a str,
    pub arguments: Vec<Token<'a>>,
    pub span: Range<usize>,
}

impl Directive<'_> {
    /// What it asks for, read as a `#version` line.
    pub(super) fn version(&self) -> Option<Version> {
        let number = self.arguments.first()?.text.parse().ok()?;
        Some(Version { number, es: number == 100 || self.arguments.get(1).is_some_and(|word| word.text == "es") })
    }
}

/// Whether a condition holds. It is unknown where it depends on the driver; both branches are then kept.
type Truth = Option<bool>;

struct Conditional {
    outer_skipped: bool,
    /// Whether an earlier branch was taken.
    taken: Truth,
    skipped: bool,
}

#[derive(Default)]
struct Macros<'a> {
    /// Each defined name, with its value if that is a known integer.
    values: HashMap<&'a str, Option<i64>>,
}

/// The code and the directives that the compiler sees.
pub(super) fn preprocess<'a>(tokens: &[Token<'a>]) -> (Vec<Token<'a>>, Vec<Directive<'a>>) {
    let (mut code, mut directives) = (Vec::new(), Vec::new());
    let mut macros = Macros::default();
    let mut open: Vec<Conditional> = Vec::new();
    for line in tokens.chunk_by(|_, next| !next.first_on_line) {
        let skipped = open.last().is_some_and(|innermost| innermost.skipped);
        let Some(directive) = Directive::read(line) else {
            code.extend(line.iter().filter(|_| !skipped));
            continue;
        };
        let first = directive.arguments.first().map_or("", |token| token.text);
        let holds = match directive.name {
            "ifdef" => macros.defined(first),
            "ifndef" => macros.defined(first).map(|defined| !defined),
            "if" | "elif" => macros.evaluate(&directive.arguments).map(|value| value != 0),
            _ => Some(true),
        };
        match (directive.name, open.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => {
                open.push(Conditional {
                    outer_skipped: skipped,
                    taken: holds,
                    skipped: skipped || holds == Some(false),
                });
            }
            ("elif" | "else", Some(innermost)) => {
                innermost.skipped = innermost.outer_skipped || innermost.taken == Some(true) || holds == Some(false);
                if innermost.taken != Some(true) && holds != Some(false) {
                    innermost.taken = holds;
                }
            }
            ("endif", _) => drop(open.pop()),
            _ if skipped => continue,
            ("define", _) => {
                macros.values.insert(first, macros.evaluate(directive.arguments.get(1..).unwrap_or(&[])));
            }
            ("undef", _) => _ = macros.values.remove(first),
            ("version", _) => macros.set_version(directive.version()),
            _ => {}
        }
        directives.push(directive);
    }
    (code, directives)
}

impl<'a> Directive<'a> {
    fn read(line: &[Token<'a>]) -> Option<Self> {
        let hash = *line.first().filter(|first| first.text == "#")?;
        Some(Self {
            hash,
            name: line.get(1).map_or("", |name| name.text),
            arguments: line.get(2..).unwrap_or_default().to_vec(),
            span: hash.offset..line.last()?.end(),
        })
    }
}

/// Longer conditions are taken as unknown, which bounds the recursion.
const LONGEST_CONDITION: usize = 200;
const PRECEDENCE: [&[&str]; 6] = [&["||"], &["&&"], &["==", "!="], &["<", ">", "<=", ">="], &["+", "-"], &["*"]];

impl Macros<'_> {
    fn set_version(&mut self, version: Option<Version>) {
        let Some(version) = version else { return };
        self.values.insert("__VERSION__", Some(version.number.into()));
        if version.es {
            self.values.insert("GL_ES", Some(1));
        }
    }

    fn defined(&self, name: &str) -> Truth {
        let settled = name == "GL_ES" && self.values.contains_key("__VERSION__");
        let drivers_own = name.starts_with("GL_") || name.starts_with("__");
        if self.values.contains_key(name) { Some(true) } else { (settled || !drivers_own).then_some(false) }
    }

    fn evaluate(&self, mut tokens: &[Token]) -> Option<i64> {
        if tokens.len() > LONGEST_CONDITION {
            return None;
        }
        self.binary(&mut tokens, 0).filter(|_| tokens.is_empty())
    }

    fn binary(&self, tokens: &mut &[Token], level: usize) -> Option<i64> {
        let Some(operators) = PRECEDENCE.get(level) else { return self.operand(tokens) };
        let mut left = self.binary(tokens, level + 1);
        while let Some(operator) = tokens.first().filter(|token| operators.contains(&token.text)) {
            *tokens = &tokens[1..];
            left = apply(operator.text, left, self.binary(tokens, level + 1));
        }
        left
    }

    fn operand(&self, tokens: &mut &[Token]) -> Option<i64> {
        let token = tokens.split_off_first()?;
        match token.text {
            "!" => self.operand(tokens).map(|value| (value == 0).into()),
            "-" => self.operand(tokens)?.checked_neg(),
            "(" => {
                let value = self.binary(tokens, 0);
                tokens.split_off_first().filter(|close| close.text == ")").and(value)
            }
            "defined" => {
                let bracketed = tokens.first()?.text == "(";
                let words = tokens.split_off(..if bracketed { 3 } else { 1 })?;
                self.defined(words[usize::from(bracketed)].text).map(Into::into)
            }
            number if token.kind == TokenKind::Number => number.parse().ok(),
            name => self.values.get(name).copied().unwrap_or_else(|| self.defined(name).map(Into::into)),
        }
    }
}

fn apply(operator: &str, left: Option<i64>, right: Option<i64>) -> Option<i64> {
    let either = |wanted: bool| [left, right].iter().flatten().any(|&value| (value != 0) == wanted);
    Some(match operator {
        "||" if either(true) => 1,
        "&&" if either(false) => 0,
        "||" => left.and(right).and(Some(0))?,
        "&&" => left.and(right).and(Some(1))?,
        "==" => (left? == right?).into(),
        "!=" => (left? != right?).into(),
        "<" => (left? < right?).into(),
        ">" => (left? > right?).into(),
        "<=" => (left? <= right?).into(),
        ">=" => (left? >= right?).into(),
        "+" => left?.checked_add(right?)?,
        "-" => left?.checked_sub(right?)?,
        _ => left?.checked_mul(right?)?,
    })
}
