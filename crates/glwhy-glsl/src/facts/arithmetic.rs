//! What a shader computes with a variable, which tells what a zero in it does.

use super::{Facts, Global};
use crate::flow::{Runs, Use};
use crate::tree::{BinaryOp, ExprId, ExprKind, StmtKind, Storage, VariableId};

impl Facts<'_> {
    /// The operator that takes an expression, also in the form `+=`, and its left and right operands.
    pub(super) fn operation_on(self, expr: ExprId) -> Option<(BinaryOp, ExprId, ExprId)> {
        match self.shader[self.shader.parent(expr)?].kind {
            ExprKind::Binary { op, left, right, .. }
            | ExprKind::Assign { op: Some(op), target: left, value: right, .. } => Some((op, left, right)),
            _ => None,
        }
    }

    /// The variable that gets the value of which an expression is a part.
    pub(super) fn receiver_of(self, expr: ExprId) -> Option<VariableId> {
        let (shader, whole) = (self.shader, self.shader.around(expr).last()?);
        match (&shader[whole].kind, &shader[shader.statement_of(whole)?].kind) {
            (_, StmtKind::Declare(all)) => all.iter().copied().find(|&it| shader[it].initializer == Some(whole)),
            (&ExprKind::Assign { target, .. }, _) => shader.root(target),
            _ => None,
        }
    }

    fn is_right_operand(self, mention: &Use, operators: &[BinaryOp]) -> bool {
        self.operation_on(mention.whole).is_some_and(|(op, _, right)| right == mention.whole && operators.contains(&op))
    }
}

impl Global<'_> {
    /// Whether it is only ever added to other things or taken from them, so that zero is a natural way to do without it.
    pub fn is_only_added(self) -> bool {
        self.uses().iter().all(|it| self.facts.is_right_operand(it, &[BinaryOp::Add, BinaryOp::Subtract]))
    }

    pub fn is_only_multiplied(self) -> bool {
        self.uses().iter().all(|it| matches!(self.facts.operation_on(it.whole), Some((BinaryOp::Multiply, ..))))
    }

    /// Whether it is only used in what a `+=` adds.
    pub fn is_only_summed(self) -> bool {
        let adds = |it: ExprId| matches!(self.facts.shader[it].kind, ExprKind::Assign { op: Some(BinaryOp::Add), .. });
        self.uses().iter().all(|it| self.facts.shader.around(it.whole).any(adds))
    }

    /// Whether every invocation divides by it, and uses the result.
    pub fn is_certain_divisor(self) -> bool {
        let (facts, shader) = (self.facts, self.facts.shader);
        // What is computed before a branch may be used only inside it.
        let is_needed = |division: &Use| {
            let is_later = |it: &Use| it.name > division.whole && it.reads && shader.runs(it.name) == Runs::Always;
            let receiver = facts.receiver_of(division.whole);
            receiver.is_some_and(|id| shader[id].storage == Storage::Output || shader.uses(id).iter().any(is_later))
        };
        let mut divisions = self.certain_uses().filter(|it| facts.is_right_operand(it, &[BinaryOp::Divide]));
        divisions.any(|it| !facts.has_choices() || is_needed(it))
    }

    /// Whether every invocation uses it in an assignment to an output.
    pub fn is_certainly_written_out(self) -> bool {
        let mut receivers = self.certain_uses().filter_map(|it| self.facts.receiver_of(it.whole));
        receivers.any(|id| self.facts.shader[id].storage == Storage::Output)
    }
}
