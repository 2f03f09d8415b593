//! From the text of a shader that compiled to its [`Tree`].
//!
//! The driver has judged the text already, so this accepts more than GLSL does, and refuses only what it cannot type.

mod built_ins;
mod failure;
mod fold;
mod invariants;
mod lex;
mod limits;
mod parser;
mod preprocess;
mod symbols;
#[cfg(test)]
mod tests;
mod typing;

pub(crate) use invariants::check_invariants;
pub(crate) use preprocess::{Answerer, Question};

use crate::Source;
use crate::tree::Tree;

/// The error says why the shader is not understood.
pub(crate) fn parse(source: &Source) -> Result<Tree, String> {
    let stage = source.stage().ok_or("its stage is not known")?;
    let environment = source.environment.0.get();
    let mut answer = |question: &Question| match environment {
        Some(told) => told.macros.iter().find(|(name, _)| &**name == question.name).map(|&(_, is_defined)| is_defined),
        None => Some(question.guess),
    };
    let code = preprocess::preprocess(source, environment.is_some_and(|told| told.es), &mut answer);
    code.and_then(|code| parser::parse(stage, code)).map_err(|failure| failure.describe(source))
}

/// Puts the questions about the driver's macros that [`parse`] will have. `es` says what kind the context is.
pub(crate) fn put_questions(source: &Source, es: bool, answer: Answerer) {
    if preprocess::may_ask(source.text()) {
        // A failure comes again in `parse`, which reports it.
        drop(preprocess::preprocess(source, es, answer));
    }
}
