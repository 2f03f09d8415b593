//! A shader that compiled, as a typed tree.
//!
//! Nodes lie in flat lists and name each other by index, so dropping a tree needs no recursion. An expression comes after
//! its operands in the list. The parser limits nesting, so a walk from a root may recurse.

mod code;
mod declarations;
mod print;
mod types;

pub use code::{BinaryOp, Callee, Expr, ExprKind, Loop, Stmt, StmtKind, UnaryOp};
pub use declarations::{Block, Function, Member, Qualifiers, Storage, Struct, Variable};
pub use types::{Scalar, Shape, Type};

use crate::ShaderStage;
use crate::language::Version;
use std::ops::{Index, Range};

/// A run of [`Tree::tokens`].
pub type Tokens = Range<u32>;

/// A token after preprocessing.
#[derive(Clone, Debug)]
pub struct Token {
    /// Its text, within [`Tree::spellings`].
    pub spelling: Range<u32>,
    /// Bytes of the source. A token of a macro's body has those of the outermost macro call, with its arguments. One of
    /// an argument keeps its own.
    pub place: Range<u32>,
}

#[derive(Clone, Debug)]
pub struct Tree {
    pub stage: ShaderStage,
    pub version: Version,
    /// The `#version`, `#extension` and `#pragma` lines that took effect, in order, without comments or line ends.
    pub directives: Vec<String>,
    pub spellings: String,
    /// All the code, with macros expanded and no directive.
    pub tokens: Vec<Token>,
    pub exprs: Vec<Expr>,
    pub stmts: Vec<Stmt>,
    /// Globals, parameters and locals. A built-in variable is here only if the shader uses or redeclares it.
    pub variables: Vec<Variable>,
    /// One for each overload. A prototype and its definition are one.
    pub functions: Vec<Function>,
    /// Also the members of each block.
    pub structs: Vec<Struct>,
    pub blocks: Vec<Block>,
    /// Statements such as `layout(triangles) in;`.
    pub defaults: Vec<Qualifiers>,
}

macro_rules! ids {
    ($($id:ident: $node:ident in $list:ident, $all:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Tree {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$list[id.index()]
            }
        }

        impl Tree {
            pub fn $all(&self) -> impl DoubleEndedIterator<Item = $id> + Clone + use<> {
                (0..self.$list.len() as u32).map($id)
            }
        }
    )*};
}

ids! {
    ExprId: Expr in exprs, expr_ids;
    StmtId: Stmt in stmts, stmt_ids;
    VariableId: Variable in variables, variable_ids;
    FunctionId: Function in functions, function_ids;
    StructId: Struct in structs, struct_ids;
    BlockId: Block in blocks, block_ids;
}

impl Tree {
    pub fn spelling(&self, token: u32) -> &str {
        let range = &self.tokens[token as usize].spelling;
        &self.spellings[range.start as usize..range.end as usize]
    }

    /// The bytes of the source that these tokens came from.
    pub fn place(&self, tokens: Tokens) -> Range<usize> {
        let places = self.tokens[tokens.start as usize..tokens.end as usize].iter().map(|token| token.place.clone());
        let whole = places.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end)).unwrap_or_default();
        whole.start as usize..whole.end as usize
    }

    pub fn main(&self) -> Option<FunctionId> {
        self.function_ids().find(|&id| &*self[id].name == "main" && self[id].body.is_some())
    }

    /// A global or built-in variable, or a member of a block that has no instance name.
    pub fn global(&self, name: &str) -> Option<VariableId> {
        self.variable_ids().find(|&id| self[id].function.is_none() && &*self[id].name == name)
    }
}
