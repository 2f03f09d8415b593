//! Parses and types in one pass, which GLSL allows because every name is declared before its use.
//!
//! Which words are keywords depends on the version and on extensions. The shader compiled, so a word is taken for a
//! keyword unless the shader has declared it as a name.

mod calls;
mod constants;
mod declarations;
mod expressions;
mod functions;
mod names;
mod statements;
mod types;

use super::failure::{Failure, Outcome};
use super::lex::{Kind, Lexeme};
use super::limits::{self, Limit};
use super::preprocess::Code;
use super::symbols::{Symbol, Symbols};
use crate::ShaderStage;
use crate::tree::{FunctionId, StructId, Token, Tree, Type, Variable, VariableId};
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::sync::Arc;

struct Parser<'a> {
    lexemes: &'a [Lexeme],
    symbols: &'a Symbols,
    /// The next token.
    at: u32,
    tree: Tree,
    /// By symbol.
    meanings: Vec<Meaning>,
    /// What each declaration of the open scopes replaced.
    replaced: Vec<(Symbol, Binding)>,
    /// The function whose body is being read.
    function: Option<FunctionId>,
    /// By function, the parameters of its first declaration. They enter the tree if no definition follows.
    prototypes: Vec<Vec<Variable>>,
    /// The result of each subroutine type.
    subroutines: FxHashMap<Arc<str>, Type>,
    /// By expression.
    expr_notes: Vec<ExprNote>,
    /// By statement, how many levels it has.
    stmt_depths: Vec<u16>,
    /// By struct.
    struct_notes: Vec<StructNote>,
    built_in_structs: Vec<StructId>,
    /// The components of the constants that were worked out.
    components: Vec<f64>,
    nesting: usize,
}

/// What a word stands for.
#[derive(Clone, Default)]
struct Meaning {
    binding: Binding,
    overloads: Vec<FunctionId>,
}

/// A variable and a struct may share a name.
#[derive(Clone, Default)]
struct Binding {
    variable: Option<VariableId>,
    ty: Option<Type>,
}

struct ExprNote {
    depth: u16,
    /// Its value, within [`Parser::components`]. Empty if that is not known.
    components: Range<u32>,
}

struct StructNote {
    depth: usize,
    /// Where each member's components start, and last where they end. It stops at a member of unknown size.
    offsets: Vec<u32>,
}

pub(super) fn parse(stage: ShaderStage, code: Code) -> Outcome<Tree> {
    let Code { version, directives, symbols, lexemes } = code;
    let (spellings, ranges) = symbols.joined();
    let token =
        |lexeme: &Lexeme| Token { spelling: ranges[lexeme.symbol.index()].clone(), place: lexeme.start..lexeme.end };
    let tree = Tree {
        stage,
        version,
        directives,
        spellings,
        tokens: lexemes.iter().map(token).collect(),
        exprs: Vec::with_capacity(lexemes.len() / 2),
        stmts: Vec::new(),
        variables: Vec::new(),
        functions: Vec::new(),
        structs: Vec::new(),
        blocks: Vec::new(),
        defaults: Vec::new(),
    };
    let mut parser = Parser {
        lexemes: &lexemes,
        symbols: &symbols,
        at: 0,
        tree,
        meanings: vec![Meaning::default(); ranges.len()],
        replaced: Vec::new(),
        function: None,
        prototypes: Vec::new(),
        subroutines: FxHashMap::default(),
        expr_notes: Vec::with_capacity(lexemes.len() / 2),
        stmt_depths: Vec::new(),
        struct_notes: Vec::new(),
        built_in_structs: Vec::new(),
        components: Vec::new(),
        nesting: 0,
    };
    while parser.lexeme(0).is_some() {
        if !parser.eat(";") {
            parser.declaration()?;
        }
    }
    parser.add_undefined_parameters();
    parser.tree.exprs.shrink_to_fit();
    Ok(parser.tree)
}

/// Reading tokens.
impl<'a> Parser<'a> {
    fn lexeme(&self, ahead: u32) -> Option<&'a Lexeme> {
        self.lexemes.get((self.at + ahead) as usize)
    }

    /// Empty beyond the end.
    fn ahead(&self, ahead: u32) -> &'a str {
        self.lexeme(ahead).map_or("", |lexeme| self.symbols.text(lexeme.symbol))
    }

    fn peek(&self) -> &'a str {
        self.ahead(0)
    }

    fn word_ahead(&self, ahead: u32) -> Option<Symbol> {
        self.lexeme(ahead).filter(|lexeme| lexeme.kind == Kind::Word).map(|lexeme| lexeme.symbol)
    }

    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.peek() == text;
        self.at += u32::from(is_next);
        is_next
    }

    fn expect(&mut self, text: &str) -> Outcome<()> {
        if self.eat(text) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn word(&mut self) -> Outcome<Symbol> {
        let word = self.word_ahead(0).ok_or_else(|| self.unexpected())?;
        self.at += 1;
        Ok(word)
    }

    /// The byte of the source at which a token, or else the last one, starts.
    fn offset(&self, token: u32) -> u32 {
        self.lexemes.get(token as usize).or(self.lexemes.last()).map_or(0, |lexeme| lexeme.start)
    }

    /// Says something of a token, such as "is not declared".
    #[cold]
    fn failure(&self, token: u32, complaint: &str) -> Failure {
        let reason = match self.lexemes.get(token as usize) {
            Some(lexeme) => format!("`{}` {complaint}", self.symbols.text(lexeme.symbol)),
            None => "the text ends early".to_owned(),
        };
        Failure::new(self.offset(token), reason)
    }

    fn unexpected(&self) -> Failure {
        self.failure(self.at, "is not expected here")
    }

    fn check(&self, limit: &Limit, count: usize) -> Outcome<()> {
        if count <= limit.most { Ok(()) } else { limit.check(count, self.offset(self.at)) }
    }

    /// Every cycle of calls passes through this, and lowers `nesting` when it is done.
    fn descend(&mut self) -> Outcome<()> {
        self.nesting += 1;
        self.check(&limits::NESTING, self.nesting)
    }
}
