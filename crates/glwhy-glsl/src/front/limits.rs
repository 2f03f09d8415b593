//! Bounds on stack, memory and time. The front end runs on the watched program's stack, where no overflow can be caught.

use super::failure::{Failure, Outcome};

#[derive(Clone, Copy)]
pub(super) struct Limit {
    pub most: usize,
    what: &'static str,
}

pub(super) const SOURCE_BYTES: Limit = Limit { most: 16 << 20, what: "bytes of source" };
pub(super) const TOKEN_BYTES: Limit = Limit { most: 1024, what: "bytes in one token" };
pub(super) const TOKENS: Limit = Limit { most: 1 << 20, what: "tokens" };
/// Each copy of a token counts, also of one that leaves no trace in the result.
pub(super) const EXPANSION: Limit = Limit { most: 1 << 22, what: "steps of macro expansion" };
pub(super) const MACRO_NESTING: Limit = Limit { most: 64, what: "levels of macro calls in arguments" };
pub(super) const MACRO_PARAMETERS: Limit = Limit { most: 256, what: "parameters of one macro" };
/// Bounds the parser's own recursion.
pub(super) const NESTING: Limit = Limit { most: 128, what: "levels of nesting" };
/// These four bound the recursion of those who walk the tree. Each term of `a + b + c` is a level, as is each `else if`.
pub(super) const EXPRESSION_DEPTH: Limit = Limit { most: 400, what: "levels in one expression" };
pub(super) const STATEMENT_DEPTH: Limit = Limit { most: 200, what: "levels of statements" };
pub(super) const DIMENSIONS: Limit = Limit { most: 16, what: "dimensions of an array" };
pub(super) const STRUCT_DEPTH: Limit = Limit { most: 32, what: "levels of structs" };
/// These keep searches and copies from growing with the square of the text.
pub(super) const DIRECTIVES: Limit = Limit { most: 4096, what: "`#extension` and `#pragma` lines" };
pub(super) const OVERLOADS: Limit = Limit { most: 256, what: "overloads of one function" };
pub(super) const MEMBERS: Limit = Limit { most: 4096, what: "members of one struct" };
pub(super) const QUALIFIERS: Limit = Limit { most: 32, what: "qualifiers in one declaration" };
/// Beyond this many components in all, constant vectors and arrays are no longer worked out.
pub(super) const FOLDED_COMPONENTS: usize = 1 << 18;

impl Limit {
    /// `offset` is the byte of the source to blame.
    pub fn check(&self, count: usize, offset: u32) -> Outcome<()> {
        if count <= self.most { Ok(()) } else { Err(self.exceeded(offset)) }
    }

    #[cold]
    fn exceeded(&self, offset: u32) -> Failure {
        Failure::new(offset, format!("more than {} {}", self.most, self.what))
    }
}
