//! What a shader declares outside its functions.

use super::{Directive, Token};
use std::collections::HashMap;
use std::ops::Range;

/// A global variable, or a member of a block or a struct.
#[derive(Clone, Debug)]
pub struct Declaration<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub ty: Token<'a>,
    pub name: Token<'a>,
    /// The text between the brackets, which is empty for `[]`.
    pub array: Option<&'a str>,
    pub initializer: Option<&'a str>,
}

#[derive(Clone, Debug, Default)]
pub struct Qualifiers<'a> {
    /// Such as `flat`, `in` and `highp`.
    pub words: Vec<&'a str>,
    /// The items of `layout(...)`, each with the text of its value.
    pub layout: Vec<(&'a str, Option<&'a str>)>,
}

/// An interface block, or a struct (whose qualifiers include `struct`).
#[derive(Clone, Debug)]
pub struct Block<'a> {
    pub qualifiers: Qualifiers<'a>,
    pub name: Token<'a>,
    pub instance: Option<Token<'a>>,
    pub members: Vec<Declaration<'a>>,
}

#[derive(Clone, Debug)]
pub struct Function<'a> {
    pub return_type: Token<'a>,
    pub name: Token<'a>,
    /// The text between the parentheses.
    pub parameters: &'a str,
    /// The offsets from `{` to `}`. A prototype has none.
    pub body: Option<Range<usize>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Globals<'a> {
    pub variables: Vec<Declaration<'a>>,
    pub blocks: Vec<Block<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Statements such as `layout(triangles) in;`.
    pub defaults: Vec<Qualifiers<'a>>,
}

impl<'a> Qualifiers<'a> {
    pub fn has(&self, word: &str) -> bool {
        self.words.contains(&word)
    }

    /// The value of a layout item such as `location`.
    pub fn layout_value(&self, key: &str) -> Option<&'a str> {
        self.layout.iter().find(|(name, _)| *name == key)?.1
    }

    pub fn has_layout(&self, key: &str) -> bool {
        self.layout.iter().any(|(name, _)| *name == key)
    }

    pub fn precision(&self) -> Option<&'a str> {
        self.words.iter().copied().find(|word| matches!(*word, "lowp" | "mediump" | "highp"))
    }
}

impl Declaration<'_> {
    pub fn line(&self) -> u32 {
        self.name.line
    }

    /// The type with its array size, such as `vec3[4]`.
    pub fn full_type(&self) -> String {
        self.array.map_or_else(|| self.ty.text.into(), |size| format!("{}[{size}]", self.ty.text))
    }
}

const QUALIFIERS: [&str; 27] = [
    "const",
    "in",
    "out",
    "inout",
    "attribute",
    "varying",
    "uniform",
    "buffer",
    "shared",
    "centroid",
    "sample",
    "patch",
    "flat",
    "smooth",
    "noperspective",
    "invariant",
    "precise",
    "lowp",
    "mediump",
    "highp",
    "coherent",
    "volatile",
    "restrict",
    "readonly",
    "writeonly",
    "subroutine",
    "struct",
];

pub(crate) fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.contains(&word)
}

/// The index of the bracket that closes the one at `open`, or the number of tokens if none does.
pub(crate) fn closing(tokens: &[Token], open: usize) -> usize {
    let mut depth = 0;
    let closes = |token: &Token| {
        depth += nesting(token);
        depth <= 0
    };
    tokens[open..].iter().position(closes).map_or(tokens.len(), |at| open + at)
}

/// Splits at each `separator` that is in no bracket.
pub(crate) fn split<'t, 'a>(tokens: &'t [Token<'a>], separator: &str) -> Vec<&'t [Token<'a>]> {
    let mut depth = 0;
    let separates = |token: &Token| {
        depth += nesting(token);
        depth == 0 && token.text == separator
    };
    tokens.split(separates).filter(|part| !part.is_empty()).collect()
}

fn nesting(token: &Token) -> i32 {
    match token.text {
        "(" | "[" | "{" => 1,
        ")" | "]" | "}" => -1,
        _ => 0,
    }
}

pub(super) fn read<'a>(text: &'a str, mut tokens: &[Token<'a>], directives: &[Directive<'a>]) -> Globals<'a> {
    let defines = directives.iter().filter(|directive| directive.name == "define");
    let macros = defines.filter_map(|define| define.arguments.split_first()).map(|(name, body)| {
        let takes_arguments = body.first().is_some_and(|open| open.text == "(" && open.offset == name.end());
        let qualifiers = body.iter().map(|token| token.text).filter(|word| is_qualifier(word)).collect();
        (name.text, Macro { takes_arguments, qualifiers })
    });
    let reader = Reader { text, macros: macros.collect() };
    let mut globals = Globals::default();
    while !tokens.is_empty() {
        let statement = &tokens[..statement_length(tokens)];
        tokens = &tokens[statement.len()..];
        reader.statement(statement, &mut globals);
    }
    globals
}

/// Up to and including a `;` or the end of a function's body.
fn statement_length(tokens: &[Token]) -> usize {
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let is_body = token.text == "{" && at > 0 && tokens[at - 1].text == ")";
        at = 1 + if token.text == "{" { closing(tokens, at) } else { at };
        if is_body || token.text == ";" {
            break;
        }
    }
    at.min(tokens.len())
}

struct Reader<'a> {
    text: &'a str,
    macros: HashMap<&'a str, Macro<'a>>,
}

struct Macro<'a> {
    takes_arguments: bool,
    qualifiers: Vec<&'a str>,
}

impl<'a> Reader<'a> {
    fn statement(&self, tokens: &[Token<'a>], globals: &mut Globals<'a>) {
        let mut tokens = tokens.split_last().filter(|(last, _)| last.text == ";").map_or(tokens, |(_, rest)| rest);
        let qualifiers = self.qualifiers(&mut tokens);
        match tokens {
            [] => globals.defaults.push(qualifiers),
            [first, ..] if first.text == "precision" => {}
            [name, open, ..] if open.text == "{" => {
                let mut rest = &tokens[1..];
                let members = split(self.bracketed(&mut rest, "{").unwrap_or_default(), ";");
                let members = members.into_iter().flat_map(|mut member| {
                    let qualifiers = self.qualifiers(&mut member);
                    self.variables(&qualifiers, member)
                });
                if qualifiers.has("struct") {
                    globals.variables.extend(self.variables(&qualifiers, &[&[*name], rest].concat()));
                }
                let instance = rest.first().copied().filter(Token::is_word);
                globals.blocks.push(Block { qualifiers, name: *name, instance, members: members.collect() });
            }
            [return_type, name, open, ..] if open.text == "(" && name.is_word() => {
                let mut rest = &tokens[2..];
                let parameters = self.text_of(self.bracketed(&mut rest, "(").unwrap_or_default());
                let body = rest.first().zip(rest.last()).map(|(open, close)| open.offset..close.end());
                globals.functions.push(Function { return_type: *return_type, name: *name, parameters, body });
            }
            _ => globals.variables.extend(self.variables(&qualifiers, tokens)),
        }
    }

    fn qualifiers(&self, tokens: &mut &[Token<'a>]) -> Qualifiers<'a> {
        let mut qualifiers = Qualifiers::default();
        while let Some(word) = tokens.first() {
            if let Some(words) = self.qualifying_macro(tokens) {
                qualifiers.words.extend(words);
                continue;
            }
            if word.text != "layout" && !is_qualifier(word.text) {
                break;
            }
            *tokens = &tokens[1..];
            if word.text != "layout" {
                qualifiers.words.push(word.text);
            }
            for item in split(self.bracketed(tokens, "(").unwrap_or_default(), ",") {
                qualifiers.layout.push((item[0].text, item.get(2..).map(|value| self.text_of(value))));
            }
        }
        qualifiers
    }

    /// Takes a macro from the front if a whole declaration follows it, as in `varying HIGHP vec2 uv`.
    fn qualifying_macro(&self, tokens: &mut &[Token<'a>]) -> Option<&[&'a str]> {
        let (name, mut rest) = tokens.split_first()?;
        let definition = self.macros.get(name.text)?;
        if definition.takes_arguments {
            self.bracketed(&mut rest, "(")?;
        }
        let [first, second, ..] = rest else { return None };
        (first.is_word() && (second.is_word() || second.text == "{" || first.text == "layout")).then(|| {
            *tokens = rest;
            definition.qualifiers.as_slice()
        })
    }

    fn variables(&self, qualifiers: &Qualifiers<'a>, mut tokens: &[Token<'a>]) -> Vec<Declaration<'a>> {
        let Some(&ty) = tokens.split_off_first().filter(|ty| ty.is_word()) else { return Vec::new() };
        let type_array = self.bracketed(&mut tokens, "[");
        let declare = |mut rest: &[Token<'a>]| {
            let name = *rest.split_off_first().filter(|name| name.is_word())?;
            let array = self.bracketed(&mut rest, "[").or(type_array).map(|size| self.text_of(size));
            let initializer = rest.iter().position(|token| token.text == "=").map(|at| self.text_of(&rest[at + 1..]));
            Some(Declaration { qualifiers: qualifiers.clone(), ty, name, array, initializer })
        };
        split(tokens, ",").into_iter().filter_map(declare).collect()
    }

    /// Takes a bracketed group from the front, and returns what is in it.
    fn bracketed<'t>(&self, tokens: &mut &'t [Token<'a>], open: &str) -> Option<&'t [Token<'a>]> {
        tokens.first().filter(|token| token.text == open)?;
        let close = closing(tokens, 0);
        let inside = &tokens[1..close];
        *tokens = tokens.get(close + 1..).unwrap_or_default();
        Some(inside)
    }

    fn text_of(&self, tokens: &[Token]) -> &'a str {
        tokens.first().zip(tokens.last()).map_or("", |(first, last)| &self.text[first.offset..last.end()])
    }
}
