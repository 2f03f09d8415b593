//! Carries out directives and expands macros.

mod condition;
mod join;
mod macros;
mod predefined;

pub(super) use predefined::may_ask;
pub(crate) use predefined::{Answerer, Question};

use super::failure::{Failure, Outcome};
use super::lex::{Kind, Lexeme, Lexer, Spliced, integer};
use super::limits;
use super::symbols::Symbols;
use crate::Source;
use crate::language::Version;
use macros::Macros;
use std::ops::Range;

/// What is left of a source for the parser.
pub(super) struct Code {
    pub version: Version,
    pub directives: Vec<String>,
    pub symbols: Symbols,
    pub lexemes: Vec<Lexeme>,
}

/// How far an `#if` has come.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Branch {
    Taken,
    /// A later branch may still be taken.
    Waiting,
    Done,
}

struct Preprocessor<'a> {
    spliced: &'a Spliced<'a>,
    lexer: Lexer<'a>,
    macros: Macros<'a>,
    branches: Vec<Branch>,
    /// The code since the macros last changed. It is expanded in one go, as a call may span lines and conditionals.
    unexpanded: Vec<Lexeme>,
    expanded: Vec<Lexeme>,
}

/// `es` says what kind the context is.
pub(super) fn preprocess(source: &Source, es: bool, answer: Answerer) -> Outcome<Code> {
    limits::SOURCE_BYTES.check(source.text().len(), 0)?;
    // Drivers stop at a NUL, also within a counted string.
    let spliced = Spliced::new(source.text().split('\0').next().unwrap_or_default());
    let mut preprocessor = Preprocessor {
        spliced: &spliced,
        lexer: Lexer::new(&spliced.text),
        macros: Macros::new(source, Version::default_for(es), answer),
        branches: Vec::new(),
        unexpanded: Vec::new(),
        expanded: Vec::new(),
    };
    preprocessor.lines()?;
    let Preprocessor { macros: Macros { version, directives, mut symbols, .. }, mut expanded, .. } = preprocessor;
    join::join_split_tokens(&mut expanded, &mut symbols);
    Ok(Code { version, directives, symbols, lexemes: expanded })
}

impl<'a> Preprocessor<'a> {
    fn lines(&mut self) -> Outcome<()> {
        while let Some((kind, first)) = self.lexer.next() {
            if kind == Kind::LineEnd {
            } else if self.spliced.text[first.clone()] == *"#" {
                self.directive()?;
            } else if self.is_skipping() {
                self.skip_line();
            } else {
                let mut code = std::mem::take(&mut self.unexpanded);
                code.push(self.lexeme(kind, first)?);
                self.unexpanded = self.read_line(code)?;
            }
        }
        if !self.branches.is_empty() {
            return Err(Failure::new(self.spliced.text.len() as u32, "an `#if` has no `#endif`"));
        }
        self.expand_code()
    }

    fn is_skipping(&self) -> bool {
        self.branches.last().is_some_and(|&branch| branch != Branch::Taken)
    }

    fn skip_line(&mut self) {
        self.lexer.find(|(kind, _)| *kind == Kind::LineEnd);
    }

    fn lexeme(&mut self, kind: Kind, range: Range<usize>) -> Outcome<Lexeme> {
        let Range { start, end } = self.spliced.place(&range);
        limits::TOKEN_BYTES.check(range.len(), start)?;
        Ok(Lexeme { kind, symbol: self.macros.intern(&self.spliced.text[range]), start, end, is_spent: false })
    }

    /// Adds the rest of the line.
    fn read_line(&mut self, mut lexemes: Vec<Lexeme>) -> Outcome<Vec<Lexeme>> {
        while let Some((kind, range)) = self.lexer.next().filter(|(kind, _)| *kind != Kind::LineEnd) {
            let lexeme = self.lexeme(kind, range)?;
            lexemes.push(lexeme);
            limits::TOKENS.check(lexemes.len(), lexeme.start)?;
        }
        Ok(lexemes)
    }

    fn expand_code(&mut self) -> Outcome<()> {
        self.macros.expand(&self.unexpanded, &mut self.expanded)?;
        self.unexpanded.clear();
        Ok(())
    }

    fn directive(&mut self) -> Outcome<()> {
        let Some((_, range)) = self.lexer.next().filter(|(kind, _)| *kind != Kind::LineEnd) else { return Ok(()) };
        let (name, at) = (&self.spliced.text[range.clone()], self.spliced.place(&range).start);
        match name {
            "if" | "ifdef" | "ifndef" => {
                let before = if self.is_skipping() { Branch::Done } else { Branch::Waiting };
                self.enter_branch(before, name, at)
            }
            "elif" | "else" | "endif" => {
                let before = self.branches.pop().ok_or_else(|| Failure::new(at, format!("`#{name}` has no `#if`")))?;
                self.enter_branch(before, name, at)
            }
            _ if self.is_skipping() => {
                self.skip_line();
                Ok(())
            }
            _ => {
                let line = self.read_line(Vec::new())?;
                self.carry_out(name, &line, at)
            }
        }
    }

    fn enter_branch(&mut self, before: Branch, name: &str, at: u32) -> Outcome<()> {
        if before != Branch::Waiting || name == "endif" {
            self.branches.extend((name != "endif").then_some(Branch::Done));
            self.skip_line();
            return Ok(());
        }
        let line = self.read_line(Vec::new())?;
        let holds = match (name, line.first()) {
            ("else", _) => true,
            ("ifdef" | "ifndef", Some(word)) => self.macros.is_defined(word)? == (name == "ifdef"),
            _ => self.evaluate(&line, at)?.first().is_some_and(|&value| value != 0),
        };
        self.branches.push(if holds { Branch::Taken } else { Branch::Waiting });
        Ok(())
    }

    fn evaluate(&mut self, line: &[Lexeme], at: u32) -> Outcome<Vec<i64>> {
        let expanded = self.macros.expand_condition(line)?;
        condition::evaluate(&expanded, &self.macros.symbols, at)
    }

    fn carry_out(&mut self, name: &str, line: &[Lexeme], at: u32) -> Outcome<()> {
        if matches!(name, "define" | "undef" | "line") {
            self.expand_code()?;
        }
        match (name, line) {
            ("define", [word, rest @ ..]) => self.macros.define(*word, rest)?,
            ("undef", [word, ..]) => self.macros.undefine(word.symbol),
            ("line", [_, ..]) => {
                // Some drivers take a file's name in quotes for the number of the string.
                let numbers = line.split(|lexeme| self.macros.symbols.text(lexeme.symbol) == "\"").next();
                let values = self.evaluate(numbers.unwrap_or(line), at)?;
                self.macros.relabel(at, &values);
            }
            ("version", [number, rest @ ..]) => {
                let text = |lexeme: &Lexeme| self.macros.symbols.text(lexeme.symbol);
                let number = integer(text(number)).ok_or_else(|| Failure::new(at, "`#version` has no number"))?.1;
                let es = number == 100 || rest.first().map(text) == Some("es");
                self.macros.set_version(Version { number: number as u32, es });
                self.keep(name, line, at)?;
            }
            ("extension" | "pragma", _) => self.keep(name, line, at)?,
            ("warning", _) => {}
            ("error", _) => return Err(Failure::new(at, "`#error` is reached")),
            _ => return Err(Failure::new(at, format!("`#{name}` is not understood"))),
        }
        Ok(())
    }

    fn keep(&mut self, name: &str, line: &[Lexeme], at: u32) -> Outcome<()> {
        let (mut text, mut end) = (format!("#{name}"), 0);
        for lexeme in line {
            text.extend([if lexeme.start == end { "" } else { " " }, self.macros.symbols.text(lexeme.symbol)]);
            end = lexeme.end;
        }
        self.macros.directives.push(text);
        limits::DIRECTIVES.check(self.macros.directives.len(), at)
    }
}
