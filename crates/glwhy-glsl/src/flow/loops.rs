//! Loops that count.

use super::outline::Outline;
use super::uses::Use;
use crate::tree::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind, Tree, UnaryOp, VariableId};

/// The values that a loop's counter takes in its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counter {
    pub variable: VariableId,
    pub first: f64,
    pub step: f64,
    /// Unless a jump ends the loop sooner.
    pub turns: u32,
    pub body: StmtId,
}

impl Counter {
    /// The lowest and the highest. They mean nothing where there are no turns.
    pub fn bounds(&self) -> (f64, f64) {
        let last = self.first + self.step * f64::from(self.turns.saturating_sub(1));
        (self.first.min(last), self.first.max(last))
    }
}

pub fn counter(tree: &Tree, outline: &Outline, uses: &[Vec<Use>], stmt: StmtId) -> Option<Counter> {
    let StmtKind::Loop(head) = tree[stmt].kind else { return None };
    let named = |expr: ExprId| match tree[expr].kind {
        ExprKind::Variable(variable) => Some(variable),
        _ => None,
    };
    let (variable, step) = match tree[head.step?].kind {
        ExprKind::Unary(UnaryOp::Increment, target) => (named(target)?, 1.0),
        ExprKind::Unary(UnaryOp::Decrement, target) => (named(target)?, -1.0),
        ExprKind::Assign { op: Some(BinaryOp::Add), target, value, .. } => (named(target)?, tree[value].value?),
        ExprKind::Assign { op: Some(BinaryOp::Subtract), target, value, .. } => (named(target)?, -tree[value].value?),
        _ => return None,
    };
    let first = match &tree[head.start?].kind {
        StmtKind::Declare(variables) if variables.contains(&variable) => tree[variable].initializer?,
        &StmtKind::Expr(start) => match tree[start].kind {
            ExprKind::Assign { op: None, target, value, .. } if named(target) == Some(variable) => value,
            _ => return None,
        },
        _ => return None,
    };
    // A function that the body calls may change a global counter.
    let is_changed = |it: &Use| {
        let is_elsewhere = || outline.statements[it.name.index()].map(|stmt| outline.functions[stmt.index()]);
        it.writes
            && (tree[head.body].tokens.contains(&tree[it.name].tokens.start)
                || is_elsewhere() != Some(outline.functions[stmt.index()]))
    };
    let ExprKind::Binary { op, left, right, .. } = tree[head.condition?].kind else { return None };
    if named(left) != Some(variable) || uses[variable.index()].iter().any(is_changed) {
        return None;
    }
    let (first, limit) = (tree[first].value?, tree[right].value?);
    let steps = (limit - first) / step;
    let turns = match (op, step > 0.0) {
        (BinaryOp::Less, true) | (BinaryOp::Greater, false) => steps.ceil(),
        (BinaryOp::LessOrEqual, true) | (BinaryOp::GreaterOrEqual, false) => steps.floor() + 1.0,
        (BinaryOp::NotEqual, _) if steps >= 0.0 && steps.fract() == 0.0 => steps,
        _ => return None,
    };
    let is_unsigned = tree[variable].ty.shape()?.scalar == crate::tree::Scalar::Uint;
    let wraps = is_unsigned && first + step * turns < 0.0;
    (turns.is_finite() && !wraps).then_some(Counter { variable, first, step, turns: turns as u32, body: head.body })
}
