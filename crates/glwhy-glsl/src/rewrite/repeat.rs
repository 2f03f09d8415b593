//! Which expressions a copy may write twice.

use crate::flow::Shader;
use crate::tree::{Callee, ExprId, ExprKind, UnaryOp};

impl Shader {
    /// Whether evaluating an expression once more changes nothing, and each index in it passes a test.
    pub(crate) fn is_repeatable(&self, expr: ExprId, allows_index: &dyn Fn(ExprId) -> bool) -> bool {
        let is_itself = match self[expr].kind {
            ExprKind::Assign { .. } | ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, _) => false,
            ExprKind::Call(Callee::BuiltIn(name), _) => !name.to_ascii_lowercase().contains("atomic"),
            ExprKind::Call(callee, _) => callee == Callee::Constructor,
            ExprKind::Index { index, .. } => allows_index(index),
            _ => true,
        };
        is_itself && self[expr].kind.operands().all(|it| self.is_repeatable(it, allows_index))
    }
}
