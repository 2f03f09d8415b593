//! What holds for every tree, whatever the text.

use crate::Source;
use crate::tree::{ExprKind, Tokens, Tree};

fn require(holds: bool, promise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(promise) }
}

fn contains(outer: &Tokens, inner: &Tokens) -> bool {
    outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end
}

/// The error is the first promise that is broken.
pub(crate) fn check_invariants(tree: &Tree, source: &Source) -> Result<(), &'static str> {
    for token in &tree.tokens {
        let text = source.text().get(token.place.start as usize..token.place.end as usize);
        require(text.is_some_and(|text| !text.is_empty()), "a token's place lies within the source")?;
    }
    let members = tree.structs.iter().flat_map(|definition| &definition.members);
    let mut runs = (tree.exprs.iter().map(|expr| &expr.tokens))
        .chain(tree.stmts.iter().map(|stmt| &stmt.tokens))
        .chain(tree.variables.iter().flat_map(|variable| [&variable.tokens, &variable.qualifiers.tokens]))
        .chain(tree.functions.iter().map(|function| &function.tokens))
        .chain(tree.structs.iter().map(|definition| &definition.tokens))
        .chain(members.map(|member| &member.tokens));
    require(runs.all(|run| contains(&(0..tree.tokens.len() as u32), run)), "a node's tokens exist")?;
    for stmt in &tree.stmts {
        let last = stmt.tokens.clone().next_back().map(|token| tree.spelling(token));
        require(matches!(last, Some(";" | "}" | ":")), "a statement ends with its last sign")?;
    }
    check_expressions(tree)?;
    check_print(tree)
}

fn check_expressions(tree: &Tree) -> Result<(), &'static str> {
    for (id, expr) in tree.expr_ids().zip(&tree.exprs) {
        let mut rest = expr.tokens.clone();
        for operand in expr.kind.operands() {
            require(operand < id, "an expression comes after its operands")?;
            require(contains(&rest, &tree[operand].tokens), "operands lie within their expression, in order")?;
            rest.start = tree[operand].tokens.end;
        }
        let is_scalar = expr.ty.shape().is_some_and(|shape| shape.components() == 1);
        require(expr.value.is_none() || (expr.is_constant && is_scalar), "only a scalar constant has a value")?;
        match expr.kind {
            ExprKind::Literal => require(expr.value.is_some() && expr.tokens.len() == 1, "a literal has a value")?,
            ExprKind::Index { open, .. } => require(tree.spelling(open) == "[", "an index names its bracket")?,
            ExprKind::Variable(variable) => {
                require(tree.spelling(expr.tokens.start) == &*tree[variable].name, "a variable is used by its name")?;
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_print(tree: &Tree) -> Result<(), &'static str> {
    // Only a text that no driver compiles changes its version midway, and so prints names that become macros.
    if tree.tokens.is_empty() || (0..tree.tokens.len() as u32).any(|token| tree.spelling(token).contains("GL_")) {
        return Ok(());
    }
    let printed = tree.print();
    let again = super::parse(&Source::from_text(tree.stage, &printed)).map_err(|_| "what is printed is understood")?;
    require(again.print() == printed, "printing what was printed changes nothing")
}
