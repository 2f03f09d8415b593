//! What rules may know about a shader that compiled. The tree behind it stays in this crate.
//!
//! To add a fact, give [`Facts`], [`Global`] or [`Block`] a method. Keep its answer in [`Kept`] if it takes more than a
//! look at one variable's uses, and may be asked at many draws.

mod access;
mod arithmetic;
mod block;
mod colour;
mod global;
mod handles;
mod position;
mod powers;
mod products;
mod sampling;
mod selections;
mod shader;
#[cfg(test)]
mod tests;
mod values;

pub use access::Access;
pub use block::Block;
pub use global::Global;
pub use powers::Power;
pub use products::Product;
pub use sampling::{Reading, Switches, Texel};
pub use selections::{Indexing, Scalar};

use crate::flow::{NodeSet, Shader};
use crate::tree::{Callee, ExprKind, Tokens, VariableId};
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::OnceLock;

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    shader: &'a Shader,
    kept: &'a Kept,
}

/// A part of a shader's source, for quoting. Places sort in the order of the text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct Place(usize, usize);

/// What is worked out once for a shader.
#[derive(Debug, Default)]
pub(crate) struct Kept {
    globals: HashMap<Box<str>, KeptGlobal>,
    built_in_calls: HashSet<&'static str>,
    qualifiers: HashSet<&'static str>,
    layout_keys: HashSet<Box<str>>,
    has_choices: OnceLock<bool>,
    /// By block.
    block_access: OnceLock<Vec<Access>>,
    /// What goes into `gl_Position`, and what bears on it in any way.
    position_data: OnceLock<NodeSet>,
    position_causes: OnceLock<NodeSet>,
    position_factors: OnceLock<Vec<VariableId>>,
    products: OnceLock<Vec<Product>>,
}

#[derive(Debug)]
struct KeptGlobal {
    id: VariableId,
    access: OnceLock<Option<Access>>,
    switches: OnceLock<Box<Switches>>,
}

impl Place {
    pub(crate) fn of(shader: &Shader, tokens: Tokens) -> Self {
        let bytes = shader.place(tokens);
        Self(bytes.start, bytes.end)
    }

    pub(crate) fn bytes(self) -> Range<usize> {
        self.0..self.1
    }
}

impl Kept {
    pub fn of(shader: &Shader) -> Self {
        let mut kept = Self::default();
        for id in shader.variable_ids().filter(|&id| shader[id].function.is_none()) {
            let global = KeptGlobal { id, access: OnceLock::new(), switches: OnceLock::new() };
            kept.globals.entry(shader[id].name.clone()).or_insert(global);
        }
        kept.built_in_calls.extend(shader.exprs.iter().filter_map(|expr| match expr.kind {
            ExprKind::Call(Callee::BuiltIn(name), _) => Some(name),
            _ => None,
        }));
        for qualifiers in shader::all_qualifiers(shader) {
            kept.qualifiers.extend(&qualifiers.words);
            kept.layout_keys.extend(qualifiers.layout.iter().map(|(key, _)| key.clone()));
        }
        kept
    }
}

impl<'a> Facts<'a> {
    pub(crate) fn new(shader: &'a Shader, kept: &'a Kept) -> Self {
        Self { shader, kept }
    }

    fn place(self, tokens: Tokens) -> Place {
        Place::of(self.shader, tokens)
    }

    fn place_of_token(self, token: u32) -> Place {
        self.place(token..token + 1)
    }
}
