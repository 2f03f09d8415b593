//! Where each variable is read and written.

use super::outline::Outline;
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Storage, Tree, UnaryOp, VariableId};

/// One mention of a variable. `.length()` neither reads nor writes. An image or a sampler is only read: the function
/// that it is given to says what becomes of its contents.
#[derive(Clone, Copy, Debug)]
pub struct Use {
    /// The name itself.
    pub name: ExprId,
    /// The name with all the members, swizzles and indices that follow it.
    pub whole: ExprId,
    pub reads: bool,
    pub writes: bool,
}

/// Which way an argument's value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    In,
    Out,
    InOut,
}

impl Tree {
    pub fn direction(&self, callee: Callee, position: usize) -> Direction {
        let of_function = |function: &crate::tree::Function| match function.parameters.get(position) {
            Some(&it) if self[it].storage == Storage::OutParameter => Direction::Out,
            Some(&it) if self[it].storage == Storage::InOutParameter => Direction::InOut,
            _ => Direction::In,
        };
        match (callee, position) {
            (Callee::Function(function), _) => of_function(&self[function]),
            (Callee::Subroutine(_), _) => {
                let choices = self.functions.iter().filter(|it| it.is_subroutine).map(of_function);
                choices.max_by_key(|&it| it as u8).unwrap_or(Direction::In)
            }
            (Callee::BuiltIn("modf" | "frexp"), 1)
            | (Callee::BuiltIn("uaddCarry" | "usubBorrow"), 2)
            | (Callee::BuiltIn("umulExtended" | "imulExtended"), 2 | 3) => Direction::Out,
            (Callee::BuiltIn(name), 0) if name.starts_with("atomic") && !name.starts_with("atomicCounter") => {
                Direction::InOut
            }
            _ => Direction::In,
        }
    }

    /// The variable that an expression such as `lights[i].colour.rg` is a part of.
    pub fn root(&self, mut expr: ExprId) -> Option<VariableId> {
        while let Some(base) = self[expr].kind.base() {
            expr = base;
        }
        match self[expr].kind {
            ExprKind::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    /// Whether two expressions have the same tokens and, if they are parts of a variable, of the same one.
    pub fn is_spelt_alike(&self, one: ExprId, other: ExprId) -> bool {
        let spelt = |expr: ExprId| self[expr].tokens.clone().map(|token| self.spelling(token));
        self.root(one) == self.root(other) && spelt(one).eq(spelt(other))
    }

    /// Whether arithmetic makes each component of `value` from the same one of `target`, as in `sum = sum + x`.
    pub fn is_computed_from(&self, value: ExprId, target: ExprId) -> bool {
        use BinaryOp::{Add, Divide, Multiply, Subtract};
        let mut pending = vec![value];
        while let Some(expr) = pending.pop() {
            match self[expr].kind {
                // Compilers make 0 of a product with 0.
                ExprKind::Binary { op: Multiply, left, right, .. }
                    if [left, right].iter().any(|&it| self[it].value == Some(0.0)) => {}
                ExprKind::Binary { op: Add | Subtract | Multiply | Divide, .. }
                | ExprKind::Call(Callee::BuiltIn("min" | "max"), _) => pending.extend(self[expr].kind.operands()),
                _ if self.is_spelt_alike(expr, target) => return true,
                _ => {}
            }
        }
        false
    }
}

/// By variable.
pub fn all(tree: &Tree, outline: &Outline) -> Vec<Vec<Use>> {
    let mut uses = vec![Vec::new(); tree.variables.len()];
    for name in tree.expr_ids() {
        let ExprKind::Variable(variable) = tree[name].kind else { continue };
        let (mut whole, parent) = (name, |expr: ExprId| outline.parents[expr.index()]);
        while let Some(wider) = parent(whole).filter(|&it| tree[it].kind.base() == Some(whole)) {
            whole = wider;
        }
        let (reads, writes) = match parent(whole).map(|it| &tree[it].kind) {
            Some(ExprKind::Length(_)) => (false, false),
            Some(ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, _)) => (true, true),
            Some(ExprKind::Assign { op, target, .. }) if *target == whole => (op.is_some(), true),
            Some(ExprKind::Call(callee, arguments)) => {
                let position = arguments.iter().position(|&it| it == whole);
                let direction = position.map_or(Direction::In, |at| tree.direction(*callee, at));
                (direction != Direction::Out, direction != Direction::In)
            }
            _ => (true, false),
        };
        uses[variable.index()].push(Use { name, whole, reads, writes });
    }
    uses
}
