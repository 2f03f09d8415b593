//! From the text of a shader that compiled to its [`Tree`].
//!
//! The driver has judged the text already, so this accepts more than GLSL does, and refuses only what it cannot type.

mod built_ins;
mod failure;
mod fold;
mod lex;
mod limits;
mod parser;
mod preprocess;
mod symbols;
mod typing;

use crate::Source;
use crate::tree::Tree;

/// The error says why the shader is not understood.
pub(crate) fn parse(source: &Source) -> Result<Tree, String> {
    let stage = source.stage().ok_or("its stage is not known")?;
    let tree = preprocess::preprocess(source).and_then(|code| parser::parse(stage, code));
    tree.map_err(|failure| failure.describe(source))
}
