//! Defines and expands macros.

use super::predefined::{Answerer, Question, is_the_drivers};
use crate::Source;
use crate::front::failure::{Failure, Outcome};
use crate::front::lex::{Kind, Lexeme, Lexer};
use crate::front::limits;
use crate::front::symbols::{Symbol, Symbols};
use crate::language::Version;
use std::rc::Rc;

#[derive(Clone, Default)]
enum Macro {
    #[default]
    Undefined,
    Written(Rc<Definition>),
    Number(i64),
    Line,
    /// Only the driver knows, and nothing has depended on it yet.
    Unasked,
    /// It is being expanded, so its name stands for itself.
    Open,
}

struct Definition {
    /// How many a macro that takes arguments has.
    parameters: Option<usize>,
    body: Vec<Part>,
}

#[derive(Clone, Copy)]
enum Part {
    Text(Lexeme),
    Parameter(usize),
    Paste,
}

enum Pending {
    Text(Lexeme),
    /// The end of this macro's replacement.
    Close(Symbol, Rc<Definition>),
}

/// What is still to be scanned: replacements first, then the rest of the text.
struct Input<'a> {
    /// The next is the last.
    pending: Vec<Pending>,
    rest: &'a [Lexeme],
}

pub(super) struct Macros<'a> {
    source: &'a Source,
    answer: Answerer<'a>,
    pub version: Version,
    pub directives: Vec<String>,
    pub symbols: Symbols,
    /// By symbol. It may be shorter than `symbols`.
    table: Vec<Macro>,
    /// What `#line` adds to a physical line.
    line_shift: i64,
    in_condition: bool,
    depth: usize,
    steps: usize,
}

impl<'a> Macros<'a> {
    pub fn new(source: &'a Source, version: Version, answer: Answerer<'a>) -> Self {
        let mut macros = Self {
            source,
            answer,
            version,
            directives: Vec::new(),
            symbols: Symbols::new(),
            table: Vec::new(),
            line_shift: 0,
            in_condition: false,
            depth: 0,
            steps: 0,
        };
        macros.set_version(version);
        macros.set_number("__FILE__", Some(0));
        let line = macros.symbols.intern("__LINE__");
        macros.set(line, Macro::Line);
        macros
    }

    pub fn set_version(&mut self, version: Version) {
        self.version = version;
        self.set_number("__VERSION__", Some(version.number.into()));
        self.set_number("GL_ES", version.es.then_some(1));
    }

    pub fn intern(&mut self, text: &str) -> Symbol {
        self.symbols.find(text).unwrap_or_else(|| {
            let symbol = self.symbols.intern(text);
            if is_the_drivers(text) {
                self.set(symbol, Macro::Unasked);
            }
            symbol
        })
    }

    /// Carries out a `#line` at this byte.
    pub fn relabel(&mut self, at: u32, values: &[i64]) {
        self.line_shift = values[0].wrapping_sub(i64::from(self.source.line_of(at as usize)) + 1);
        if let Some(&string) = values.get(1) {
            self.set_number("__FILE__", Some(string));
        }
    }

    fn set_number(&mut self, name: &str, value: Option<i64>) {
        let symbol = self.symbols.intern(name);
        self.set(symbol, value.map_or(Macro::Undefined, Macro::Number));
    }

    fn set(&mut self, name: Symbol, meaning: Macro) {
        if self.table.len() <= name.index() {
            self.table.resize(name.index() + 1, Macro::Undefined);
        }
        self.table[name.index()] = meaning;
    }

    fn get(&self, name: Symbol) -> &Macro {
        self.table.get(name.index()).unwrap_or(&Macro::Undefined)
    }

    pub fn is_defined(&mut self, name: &Lexeme) -> Outcome<bool> {
        if let Macro::Unasked = self.get(name.symbol) {
            let text = self.symbols.text(name.symbol);
            let answer = (self.answer)(&Question::new(text, self.version, &self.directives));
            let failure = || Failure::new(name.start, format!("the driver did not tell whether it defines `{text}`"));
            let meaning = if answer.ok_or_else(failure)? { Macro::Number(1) } else { Macro::Undefined };
            self.set(name.symbol, meaning);
            self.spend(self.directives.len(), name.start)?;
        }
        Ok(!matches!(self.get(name.symbol), Macro::Undefined))
    }

    pub fn undefine(&mut self, name: Symbol) {
        self.set(name, Macro::Undefined);
    }

    fn is(&self, lexeme: &Lexeme, text: &str) -> bool {
        self.symbols.text(lexeme.symbol) == text
    }

    /// `rest` is what follows the name on its line.
    pub fn define(&mut self, name: Lexeme, mut rest: &[Lexeme]) -> Outcome<()> {
        let failure = || Failure::new(name.start, "the `#define` is not understood");
        if name.kind != Kind::Word {
            return Err(failure());
        }
        let mut parameters = None;
        if rest.first().is_some_and(|open| self.is(open, "(") && self.touch(&name, open)) {
            let close = rest.iter().position(|lexeme| self.is(lexeme, ")")).ok_or_else(failure)?;
            let words = rest[1..close].iter().filter(|lexeme| !self.is(lexeme, ","));
            let names = words.map(|word| (word.kind == Kind::Word).then_some(word.symbol)).collect::<Option<Vec<_>>>();
            parameters = Some(names.ok_or_else(failure)?);
            rest = &rest[close + 1..];
        }
        let names = parameters.as_deref().unwrap_or_default();
        limits::MACRO_PARAMETERS.check(names.len(), name.start)?;
        let part = |lexeme: &Lexeme| match names.iter().position(|&name| name == lexeme.symbol) {
            Some(position) => Part::Parameter(position),
            None if self.is(lexeme, "##") => Part::Paste,
            None => Part::Text(*lexeme),
        };
        let body = rest.iter().map(part).collect();
        let definition = Definition { parameters: parameters.map(|names| names.len()), body };
        self.set(name.symbol, Macro::Written(Rc::new(definition)));
        Ok(())
    }

    /// Whether nothing but line continuations lies between the two.
    fn touch(&self, first: &Lexeme, second: &Lexeme) -> bool {
        let between = &self.source.text().as_bytes()[first.end as usize..second.start as usize];
        between.iter().all(|byte| b"\\\r\n".contains(byte))
    }

    /// Also replaces `defined X`.
    pub fn expand_condition(&mut self, line: &[Lexeme]) -> Outcome<Vec<Lexeme>> {
        let mut expanded = Vec::new();
        self.in_condition = true;
        self.expand(line, &mut expanded)?;
        self.in_condition = false;
        Ok(expanded)
    }

    pub fn expand(&mut self, text: &[Lexeme], out: &mut Vec<Lexeme>) -> Outcome<()> {
        let mut input = Input { pending: Vec::new(), rest: text };
        out.reserve(text.len());
        while let Some(lexeme) = self.take(&mut input) {
            match self.get(lexeme.symbol) {
                Macro::Written(definition) if !lexeme.is_spent => {
                    if !self.call(lexeme, definition.clone(), &mut input)? {
                        out.push(lexeme);
                    }
                }
                &Macro::Number(value) => out.push(self.number(value, lexeme)),
                Macro::Unasked => {
                    self.is_defined(&lexeme)?;
                    input.pending.push(Pending::Text(lexeme));
                }
                Macro::Line => {
                    let line = self.line_shift.wrapping_add(self.source.line_of(lexeme.start as usize).into());
                    out.push(self.number(line, lexeme));
                }
                _ if self.in_condition && self.is(&lexeme, "defined") => out.push(self.defined(lexeme, &mut input)?),
                _ => out.push(lexeme),
            }
            limits::TOKENS.check(out.len(), lexeme.start)?;
        }
        Ok(())
    }

    fn number(&mut self, value: i64, instead_of: Lexeme) -> Lexeme {
        Lexeme { kind: Kind::Number, symbol: self.symbols.intern(&(value as u32).to_string()), ..instead_of }
    }

    fn defined(&mut self, keyword: Lexeme, input: &mut Input) -> Outcome<Lexeme> {
        let mut name = self.take(input);
        if name.is_some_and(|open| self.is(&open, "(")) {
            name = self.take(input);
            self.take(input);
        }
        let name = name.ok_or_else(|| Failure::new(keyword.start, "`defined` has no name"))?;
        let value = self.is_defined(&name)?;
        Ok(self.number(value.into(), keyword))
    }

    fn take(&mut self, input: &mut Input) -> Option<Lexeme> {
        let mut lexeme = loop {
            match input.pending.pop() {
                Some(Pending::Text(lexeme)) => break lexeme,
                Some(Pending::Close(name, definition)) => self.set(name, Macro::Written(definition)),
                None => break *input.rest.split_off_first()?,
            }
        };
        lexeme.is_spent |= matches!(self.get(lexeme.symbol), Macro::Open);
        Some(lexeme)
    }

    fn spend(&mut self, steps: usize, at: u32) -> Outcome<()> {
        self.steps += steps;
        limits::EXPANSION.check(self.steps, at)
    }

    /// Puts the replacement in front of the input. False if the macro takes arguments and none follow.
    fn call(&mut self, name: Lexeme, definition: Rc<Definition>, input: &mut Input) -> Outcome<bool> {
        let (mut whole, mut arguments) = (name, Vec::new());
        if let Some(count) = definition.parameters {
            let next = self.take(input);
            if !next.is_some_and(|open| self.is(&open, "(")) {
                input.pending.extend(next.map(Pending::Text));
                return Ok(false);
            }
            arguments = self.arguments(&mut whole, input)?;
            if arguments.len() != count.max(1) {
                return Err(Failure::new(name.start, "a macro has the wrong number of arguments"));
            }
        }
        let replacement = self.substitute(&definition.body, &arguments, whole)?;
        self.set(name.symbol, Macro::Open);
        input.pending.push(Pending::Close(name.symbol, definition));
        input.pending.extend(replacement.into_iter().rev().map(Pending::Text));
        Ok(true)
    }

    /// Reads up to the closing parenthesis, and widens the place of `whole` to it.
    fn arguments(&mut self, whole: &mut Lexeme, input: &mut Input) -> Outcome<Vec<Vec<Lexeme>>> {
        let (mut all, mut current, mut open) = (Vec::new(), Vec::new(), 0usize);
        loop {
            let lexeme = self.take(input).ok_or_else(|| Failure::new(whole.start, "a macro call is not closed"))?;
            self.spend(1, whole.start)?;
            match (self.symbols.text(lexeme.symbol), open) {
                (")", 0) => {
                    (whole.start, whole.end) = (whole.start.min(lexeme.start), whole.end.max(lexeme.end));
                    all.push(current);
                    return Ok(all);
                }
                (",", 0) => {
                    all.push(std::mem::take(&mut current));
                    continue;
                }
                ("(", _) => open += 1,
                (")", _) => open -= 1,
                _ => {}
            }
            current.push(lexeme);
        }
    }

    fn substitute(&mut self, body: &[Part], arguments: &[Vec<Lexeme>], whole: Lexeme) -> Outcome<Vec<Lexeme>> {
        let mut out = Vec::with_capacity(body.len());
        let mut expanded = vec![None; arguments.len()];
        // Where the left operand of a `##` would start. An empty argument leaves nothing to paste to.
        let mut operand = 0;
        self.spend(1, whole.start)?;
        for (position, part) in body.iter().enumerate() {
            let follows_paste = position > 0 && matches!(body[position - 1], Part::Paste);
            let start = out.len();
            match *part {
                Part::Paste => continue,
                Part::Text(lexeme) => out.push(Lexeme { start: whole.start, end: whole.end, ..lexeme }),
                Part::Parameter(index) if follows_paste || matches!(body.get(position + 1), Some(Part::Paste)) => {
                    out.extend_from_slice(&arguments[index]);
                }
                Part::Parameter(index) => {
                    if expanded[index].is_none() {
                        expanded[index] = Some(self.expand_argument(&arguments[index], whole.start)?);
                    }
                    out.extend(expanded[index].iter().flatten());
                }
            }
            self.spend(1 + out.len() - start, whole.start)?;
            if !follows_paste {
                operand = start;
            } else if operand < start && start < out.len() {
                let right = out.remove(start);
                out[start - 1] = self.paste(out[start - 1], right, whole)?;
            }
        }
        Ok(out)
    }

    fn expand_argument(&mut self, argument: &[Lexeme], at: u32) -> Outcome<Vec<Lexeme>> {
        let mut expanded = Vec::new();
        self.depth += 1;
        limits::MACRO_NESTING.check(self.depth, at)?;
        self.expand(argument, &mut expanded)?;
        self.depth -= 1;
        Ok(expanded)
    }

    fn paste(&mut self, left: Lexeme, right: Lexeme, whole: Lexeme) -> Outcome<Lexeme> {
        let text = [self.symbols.text(left.symbol), self.symbols.text(right.symbol)].concat();
        limits::TOKEN_BYTES.check(text.len(), whole.start)?;
        self.spend(text.len(), whole.start)?;
        match Lexer::new(&text).next() {
            Some((kind, range)) if range == (0..text.len()) => {
                Ok(Lexeme { kind, symbol: self.intern(&text), is_spent: false, ..whole })
            }
            _ => Err(Failure::new(whole.start, format!("`##` gives `{text}`, which is not one token"))),
        }
    }
}
