mod limits;
mod preprocessor;
mod properties;
mod structure;
mod types;

use crate::tree::{Expr, Tokens, Tree, Variable};
use crate::{ShaderStage, Source};

fn parse(text: &str) -> Result<Tree, String> {
    super::parse(&Source::from_text(ShaderStage::Fragment, text))
}

/// Also checks what holds for every tree.
fn tree_in(stage: ShaderStage, text: &str) -> Tree {
    let source = Source::from_text(stage, text);
    let tree = super::parse(&source).unwrap_or_else(|why| panic!("{why} in:\n{text}"));
    assert_eq!(super::check_invariants(&tree, &source), Ok(()), "{text}");
    tree
}

fn tree(text: &str) -> Tree {
    tree_in(ShaderStage::Fragment, text)
}

fn spell(tree: &Tree, tokens: &Tokens) -> String {
    tokens.clone().map(|token| tree.spelling(token)).collect::<Vec<_>>().join(" ")
}

/// The last of this name.
fn variable<'a>(tree: &'a Tree, name: &str) -> &'a Variable {
    tree.variables.iter().rfind(|variable| &*variable.name == name).unwrap_or_else(|| panic!("no {name}"))
}

fn last_expression(tree: &Tree) -> &Expr {
    tree.exprs.last().unwrap()
}
