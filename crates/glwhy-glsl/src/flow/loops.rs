//! Loops that count.

use super::outline::Outline;
use super::uses::Use;
use crate::tree::{BinaryOp, ExprId, ExprKind, StmtId, StmtKind, Tokens, Tree, UnaryOp, VariableId};

/// The values that a loop's counter takes in its body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Counter {
    pub variable: VariableId,
    pub first: f64,
    pub step: f64,
    /// Unless a jump ends the loop sooner.
    pub turns: u32,
    pub body: StmtId,
    /// The first value, and the loop's condition.
    pub start: ExprId,
    pub test: ExprId,
    /// Whether no `break` or `return` ends it.
    pub is_unbroken: bool,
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
    let test = head.condition?;
    let ExprKind::Binary { op, left, right, .. } = tree[test].kind else { return None };
    let limit = tree[right].value?;
    if named(left) != Some(variable) || is_changed_in(tree, outline, &uses[variable.index()], head.body) {
        return None;
    }
    let (start, first) = (first, tree[first].value?);
    let steps = (limit - first) / step;
    let turns = match (op, step > 0.0) {
        (BinaryOp::Less, true) | (BinaryOp::Greater, false) => steps.ceil(),
        (BinaryOp::LessOrEqual, true) | (BinaryOp::GreaterOrEqual, false) => steps.floor() + 1.0,
        (BinaryOp::NotEqual, _) if steps >= 0.0 && steps.fract() == 0.0 => steps,
        _ => return None,
    };
    let is_unsigned = tree[variable].ty.shape()?.scalar == crate::tree::Scalar::Uint;
    let wraps = is_unsigned && first + step * turns < 0.0;
    let is_unbroken = tree.jumps_out_of(head.body).iter().all(|&it| matches!(tree[it].kind, StmtKind::Continue));
    let counter = Counter { variable, first, step, turns: turns as u32, body: head.body, start, test, is_unbroken };
    (turns.is_finite() && !wraps).then_some(counter)
}

/// Whether a loop's body may write the variable that has these uses. A function that it calls may write a global.
pub fn is_changed_in(tree: &Tree, outline: &Outline, uses: &[Use], body: StmtId) -> bool {
    let function = outline.functions[body.index()];
    let within = |tokens: &Tokens| {
        let before = |token: u32| uses.partition_point(|it| tree[it.name].tokens.start < token);
        before(tokens.start)..before(tokens.end)
    };
    let own = function.map_or(0..0, |it| within(&tree[it].tokens));
    uses[within(&tree[body].tokens)].iter().chain(&uses[..own.start]).chain(&uses[own.end..]).any(|it| it.writes)
}
