//! Values that are plain to see through variables that are given only one.

use super::Facts;
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Storage, VariableId};

/// How many steps a value is followed back.
const MOST_STEPS: u32 = 8;

impl Facts<'_> {
    /// The only value that a private variable is ever given.
    pub(super) fn sole_value(self, id: VariableId) -> Option<ExprId> {
        let shader = self.shader;
        let mut writes = shader.uses(id).iter().filter(|it| it.writes);
        match (shader[id].storage, shader[id].initializer, writes.next(), writes.next()) {
            (Storage::Private, initializer, None, _) => initializer,
            (Storage::Private, None, Some(only), None) => match shader[shader.parent(only.name)?].kind {
                ExprKind::Assign { op: None, value, .. } => Some(value),
                _ => None,
            },
            _ => None,
        }
    }

    /// Whether an expression is a built-in vector or its leading components, perhaps converted to whole numbers.
    pub(super) fn is_copy_of(self, mut expr: ExprId, built_in: &str) -> bool {
        let shader = self.shader;
        for _ in 0..MOST_STEPS {
            expr = match &shader[expr].kind {
                &ExprKind::Variable(id) => match self.sole_value(id) {
                    Some(value) => value,
                    None => return &*shader[id].name == built_in,
                },
                ExprKind::Swizzle(base, picked) if [0, 1, 2].starts_with(picked) => *base,
                ExprKind::Call(Callee::Constructor, arguments) => {
                    let size = |it: ExprId| shader[it].ty.shape().map(|it| it.components());
                    match **arguments {
                        [only] if size(only) >= size(expr) => only,
                        _ => return false,
                    }
                }
                _ => return false,
            };
        }
        false
    }

    /// The fixed value of a scalar, or of the first three components of a vector where those are equal.
    pub(super) fn number(self, expr: ExprId) -> Option<f64> {
        self.number_within(expr, MOST_STEPS)
    }

    fn number_within(self, expr: ExprId, steps: u32) -> Option<f64> {
        let of = |operand| self.number_within(operand, steps.checked_sub(1)?);
        self.shader[expr].value.or_else(|| match self.shader[expr].kind {
            ExprKind::Variable(id) => of(self.sole_value(id)?),
            ExprKind::Binary { op: BinaryOp::Divide, left, right, .. } => {
                self.shader[expr].ty.shape()?.scalar.is_float().then(|| Some(of(left)? / of(right)?))?
            }
            ExprKind::Call(Callee::Constructor, ref arguments) => {
                let mut values = arguments.iter().take(3).map(|&it| of(it));
                values.next()?.filter(|&first| values.all(|it| it == Some(first)))
            }
            _ => None,
        })
    }
}
