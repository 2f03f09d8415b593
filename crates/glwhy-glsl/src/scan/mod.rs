//! A light reading of GLSL: enough to find and quote declarations, and tolerant of any text.

mod brackets;
mod declarations;
mod lex;
mod preprocess;
#[cfg(test)]
mod tests;

pub use declarations::{Block, Declaration, Function, Qualifiers};
pub(crate) use declarations::{closing, is_qualifier};
pub use lex::{Token, TokenKind, tokenize};
pub use preprocess::Directive;

use crate::language::{self, Version};
use crate::{ShaderStage, Source};

/// The tokens and declarations of a [`Source`]. Branches of `#if` that are certainly skipped are left out.
#[derive(Clone, Debug)]
pub struct Scan<'a> {
    pub source: &'a Source,
    /// The code, without directives. Macros are not expanded.
    pub tokens: Vec<Token<'a>>,
    pub directives: Vec<Directive<'a>>,
    pub variables: Vec<Declaration<'a>>,
    pub blocks: Vec<Block<'a>>,
    pub functions: Vec<Function<'a>>,
    /// Statements such as `layout(triangles) in;`.
    pub defaults: Vec<Qualifiers<'a>>,
}

impl Source {
    /// Reads the tokens and declarations. This takes time in proportion to the text, so keep the result.
    pub fn scan(&self) -> Scan<'_> {
        Scan::new(self)
    }
}

impl<'a> Scan<'a> {
    fn new(source: &'a Source) -> Self {
        let (tokens, directives) = preprocess::preprocess(&tokenize(source.text()));
        let declarations::Globals { variables, blocks, functions, defaults } =
            declarations::read(source.text(), &tokens, &directives);
        Self { source, tokens, directives, variables, blocks, functions, defaults }
    }

    /// The first directive with this name.
    pub fn directive(&self, name: &str) -> Option<&Directive<'a>> {
        self.directives.iter().find(|directive| directive.name == name)
    }

    /// What `#version` asks for.
    pub fn version(&self) -> Option<Version> {
        self.directive("version")?.version()
    }

    /// The global variable with this name, or the member of a block that has no instance name.
    pub fn variable(&self, name: &str) -> Option<&Declaration<'a>> {
        let open = self.blocks.iter().filter(|block| block.instance.is_none() && !block.qualifiers.has("struct"));
        self.variables.iter().chain(open.flat_map(|block| &block.members)).find(|variable| variable.name.text == name)
    }

    pub fn block(&self, name: &str) -> Option<&Block<'a>> {
        self.blocks.iter().find(|block| block.name.text == name)
    }

    /// The definition of a function, not its prototype.
    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name.text == name && function.body.is_some())
    }

    pub fn uniforms(&self) -> impl Iterator<Item = &Declaration<'a>> {
        self.variables.iter().filter(|variable| variable.qualifiers.has("uniform"))
    }

    /// Variables declared `in` or `attribute`, or `varying` in a fragment shader.
    pub fn inputs(&self) -> impl Iterator<Item = &Declaration<'a>> {
        let old = if self.source.stage() == Some(ShaderStage::Fragment) { "varying" } else { "attribute" };
        self.variables.iter().filter(move |variable| variable.qualifiers.has("in") || variable.qualifiers.has(old))
    }

    /// Variables declared `out`, or `varying` outside a fragment shader.
    pub fn outputs(&self) -> impl Iterator<Item = &Declaration<'a>> {
        let old = if self.source.stage() == Some(ShaderStage::Fragment) { "out" } else { "varying" };
        self.variables.iter().filter(move |variable| variable.qualifiers.has("out") || variable.qualifiers.has(old))
    }

    /// Where a name appears in the code or in a macro, other than in its global declaration. Scopes are not followed.
    pub fn uses(&self, name: &str) -> Vec<Token<'a>> {
        let members = self.blocks.iter().flat_map(|block| &block.members);
        let names = self.variables.iter().chain(members).map(|variable| variable.name);
        let names = names.chain(self.functions.iter().map(|function| function.name));
        let names = names.chain(self.blocks.iter().filter_map(|block| block.instance));
        let declared: Vec<_> = names.filter(|token| token.text == name).collect();
        let everywhere = self.tokens.iter().chain(self.macro_bodies().flatten());
        everywhere.filter(|token| token.text == name && !declared.contains(token)).copied().collect()
    }

    pub fn is_used(&self, name: &str) -> bool {
        !self.uses(name).is_empty()
    }

    /// Where a name, or a part of it, is plainly assigned to.
    pub fn assignments(&self, name: &str) -> Vec<Token<'a>> {
        let initialised = self.variable(name).map(|variable| variable.name);
        let assigned = |&at: &usize| {
            let token = self.tokens[at];
            token.text == name && Some(token) != initialised && self.is_assigned_at(at)
        };
        (0..self.tokens.len()).filter(assigned).map(|at| self.tokens[at]).collect()
    }

    /// False only if nothing can write the name: it is not assigned, in no macro, and no argument that may be `out`.
    pub fn may_be_assigned(&self, name: &str) -> bool {
        const WRITING_BUILT_INS: [&str; 6] =
            ["modf", "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended"];
        let writes = |callee: &str| {
            WRITING_BUILT_INS.contains(&callee)
                || self.macro_named(callee).is_some()
                || self
                    .functions
                    .iter()
                    .any(|function| function.name.text == callee && function.parameters.contains("out"))
        };
        let passed = |at: usize| {
            self.tokens[at].text == name && self.callee_around(at).is_some_and(|callee| writes(callee.text))
        };
        !self.assignments(name).is_empty()
            || self.macro_bodies().flatten().any(|token| token.text == name)
            || (0..self.tokens.len()).any(passed)
    }

    /// The name in the last declaration of a variable or parameter before `offset`, and its type. Scopes are not followed.
    pub(crate) fn declaration_before(&self, name: &str, offset: usize) -> Option<(Token<'a>, Token<'a>)> {
        let before = &self.tokens[..self.tokens.partition_point(|token| token.offset <= offset)];
        let is_type = |word: &str| language::is_type(word) || self.block(word).is_some();
        let declares =
            |&at: &usize| before[at].text == name && is_type(before[at - 1].text) && self.text_at(at + 1) != "(";
        let local = (1..before.len()).rev().find(declares).map(|at| (before[at], before[at - 1]));
        local.or_else(|| {
            self.variable(name).filter(|global| global.name.offset < offset).map(|global| (global.name, global.ty))
        })
    }

    /// Whether macros or includes may declare things that this reading cannot see.
    pub(crate) fn is_opaque(&self) -> bool {
        self.directive("include").is_some()
            || self.variables.iter().any(|variable| language::is_type(variable.name.text))
            || self.macro_bodies().flatten().any(|token| {
                token.text == "##" || is_qualifier(token.text) && !matches!(token.text, "lowp" | "mediump" | "highp")
            })
    }

    pub(crate) fn macro_named(&self, name: &str) -> Option<&Directive<'a>> {
        let defines = |directive: &&Directive| directive.arguments.first().is_some_and(|first| first.text == name);
        self.directives.iter().filter(|directive| directive.name == "define").find(defines)
    }

    /// The text of the token at `index`, which is empty past either end.
    pub(crate) fn text_at(&self, index: usize) -> &'a str {
        self.tokens.get(index).map_or("", |token| token.text)
    }

    /// The function whose arguments hold the token at `index`.
    pub(crate) fn callee_around(&self, index: usize) -> Option<Token<'a>> {
        let mut depth = 0;
        for at in (1..index).rev() {
            match self.tokens[at].text {
                ";" | "{" | "}" => break,
                ")" => depth += 1,
                "(" if depth == 0 => return Some(self.tokens[at - 1]).filter(Token::is_word),
                "(" => depth -= 1,
                _ => {}
            }
        }
        None
    }

    fn macro_bodies(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.directives
            .iter()
            .filter(|directive| directive.name == "define")
            .filter_map(|define| define.arguments.get(1..))
    }

    fn is_assigned_at(&self, index: usize) -> bool {
        let mut next = index + 1;
        loop {
            match self.text_at(next) {
                "." => next += 2,
                "[" => next = closing(&self.tokens, next) + 1,
                "==" | "!=" | "<=" | ">=" => return false,
                operator => {
                    let steps = |text| matches!(text, "++" | "--");
                    return operator.ends_with('=') || steps(operator) || steps(self.text_at(index.wrapping_sub(1)));
                }
            }
        }
    }
}
