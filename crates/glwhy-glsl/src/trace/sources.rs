//! What a value is made from, and whether a zero there accounts for a zero in it.

use crate::tree::{BinaryOp, Callee, ExprKind, VariableId};

#[derive(Clone, Copy, Debug)]
pub enum Source {
    Variable(VariableId),
    Site(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Factor,
    /// A factor of one term of a sum.
    Term,
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Sources(pub Vec<(Source, Role)>);

/// The functions that give zero for zero, and how many of their arguments that holds for.
const KEEP_ZERO: [(&str, usize); 10] = [
    ("abs", 1),
    ("sqrt", 1),
    ("pow", 1),
    ("clamp", 1),
    ("fract", 1),
    ("length", 1),
    ("min", 2),
    ("dot", 2),
    ("cross", 2),
    ("matrixCompMult", 2),
];

impl Sources {
    pub fn of_site(site: usize) -> Self {
        Self(vec![(Source::Site(site), Role::Factor)])
    }

    pub fn of_variable(variable: VariableId) -> Self {
        Self(vec![(Source::Variable(variable), Role::Factor)])
    }

    pub fn and(mut self, other: Self) -> Self {
        self.0.extend(other.0);
        self
    }

    fn with_roles(mut self, change: impl Fn(Role) -> Role) -> Self {
        self.0.iter_mut().for_each(|(_, role)| *role = change(*role));
        self
    }

    pub fn aside(self) -> Self {
        self.with_roles(|_| Role::Other)
    }

    /// As they bear on the result of an operator, of which they make the operand at `position`.
    pub fn through_operator(self, op: BinaryOp, position: usize) -> Self {
        match (op, position) {
            (BinaryOp::Add | BinaryOp::Subtract, _) => self.with_roles(|role| role.max(Role::Term)),
            (BinaryOp::Multiply, _) | (BinaryOp::Divide, 0) => {
                self.with_roles(|role| if role == Role::Factor { role } else { Role::Other })
            }
            _ => self.aside(),
        }
    }

    /// The same for any expression.
    pub fn through(self, kind: &ExprKind, position: usize) -> Self {
        match (kind, position) {
            (&ExprKind::Binary { op, .. }, _) => self.through_operator(op, position),
            (ExprKind::Index { .. }, 1) | (ExprKind::Select { .. }, 0) => self.aside(),
            (ExprKind::Call(Callee::BuiltIn("max" | "mix"), _), 0 | 1) => self.through_operator(BinaryOp::Add, 0),
            (ExprKind::Call(Callee::BuiltIn(name), _), _) => {
                if KEEP_ZERO.iter().any(|it| it.0 == *name && position < it.1) { self } else { self.aside() }
            }
            _ => self,
        }
    }
}
