//! Works out scalars that are no constants to GLSL, but follow from what is known of some variables.

use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Scalar, Tree, UnaryOp};

/// Deeper expressions count as unknown, which keeps the cost of asking about each node of one linear.
const DEEPEST: u32 = 8;

impl Tree {
    /// `named` gives the value of an expression that is a variable's name. Only integers and truths are computed.
    pub fn value_given(&self, expr: ExprId, named: &dyn Fn(ExprId) -> Option<f64>) -> Option<f64> {
        self.value_within(expr, named, DEEPEST)
    }

    fn value_within(&self, expr: ExprId, named: &dyn Fn(ExprId) -> Option<f64>, depth: u32) -> Option<f64> {
        if self[expr].value.is_some() {
            return self[expr].value;
        }
        let shape = self[expr].ty.shape().filter(|it| depth > 0 && it.components() == 1 && !it.scalar.is_float())?;
        let of = |operand: ExprId| self.value_within(operand, named, depth - 1);
        let value = match &self[expr].kind {
            ExprKind::Variable(_) => named(expr)?,
            &ExprKind::Unary(UnaryOp::Minus, operand) => -of(operand)?,
            &ExprKind::Unary(UnaryOp::Not, operand) => f64::from(of(operand)? == 0.0),
            &ExprKind::Binary { op, left, right, .. } => apply(op, of(left)?, of(right)?)?,
            ExprKind::Call(callee, arguments) => match (*callee, &arguments[..]) {
                (Callee::Constructor, &[only]) if shape.scalar.is_integer() => of(only)?.trunc(),
                (Callee::BuiltIn("min"), &[a, b]) => of(a)?.min(of(b)?),
                (Callee::BuiltIn("max"), &[a, b]) => of(a)?.max(of(b)?),
                (Callee::BuiltIn("abs"), &[only]) => of(only)?.abs(),
                _ => return None,
            },
            _ => return None,
        };
        // What wraps around is left unknown.
        let lowest = if matches!(shape.scalar, Scalar::Uint | Scalar::Uint64) { 0 } else { i32::MIN };
        (f64::from(lowest)..=f64::from(i32::MAX)).contains(&value).then_some(value)
    }
}

fn apply(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    Some(match op {
        BinaryOp::Add => left + right,
        BinaryOp::Subtract => left - right,
        BinaryOp::Multiply => left * right,
        BinaryOp::Divide if right != 0.0 => (left / right).trunc(),
        BinaryOp::Remainder if left >= 0.0 && right > 0.0 => left % right,
        BinaryOp::BitAnd => (left as i64 & right as i64) as f64,
        BinaryOp::Less => f64::from(left < right),
        BinaryOp::LessOrEqual => f64::from(left <= right),
        BinaryOp::Greater => f64::from(left > right),
        BinaryOp::GreaterOrEqual => f64::from(left >= right),
        BinaryOp::Equal => f64::from(left == right),
        BinaryOp::NotEqual => f64::from(left != right),
        _ => return None,
    })
}
