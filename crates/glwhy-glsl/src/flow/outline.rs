//! What holds each node of a tree.

use crate::tree::{Callee, ExprId, ExprKind, FunctionId, StmtId, StmtKind, Tree};

#[derive(Debug)]
pub struct Outline {
    /// By expression.
    pub parents: Vec<Option<ExprId>>,
    pub statements: Vec<Option<StmtId>>,
    /// By statement.
    pub enclosing: Vec<Option<StmtId>>,
    pub functions: Vec<Option<FunctionId>>,
    /// By function.
    pub calls: Vec<Vec<ExprId>>,
}

impl Tree {
    /// The whole expressions that a statement holds itself, initialisers too.
    pub fn expressions_of(&self, stmt: StmtId) -> Vec<ExprId> {
        match &self[stmt].kind {
            StmtKind::Declare(variables) => variables.iter().filter_map(|&it| self[it].initializer).collect(),
            &(StmtKind::Expr(only)
            | StmtKind::If { condition: only, .. }
            | StmtKind::Switch { selector: only, .. }) => {
                vec![only]
            }
            StmtKind::Case(only) | StmtKind::Return(only) => only.iter().copied().collect(),
            StmtKind::Loop(it) => it.condition.into_iter().chain(it.step).collect(),
            _ => Vec::new(),
        }
    }

    /// The statements that lie directly in this one.
    pub fn statements_in(&self, stmt: StmtId) -> impl Iterator<Item = StmtId> {
        let (fixed, list): (_, &[StmtId]) = match &self[stmt].kind {
            StmtKind::Block(body) | StmtKind::Switch { body, .. } => ([None; 2], body),
            StmtKind::If { then, otherwise, .. } => ([Some(*then), *otherwise], &[]),
            StmtKind::Loop(it) => ([it.start, Some(it.body)], &[]),
            _ => ([None; 2], &[]),
        };
        fixed.into_iter().flatten().chain(list.iter().copied())
    }

    /// The `break`, `continue` and `return` statements that leave this statement from within.
    pub fn jumps_out_of(&self, stmt: StmtId) -> Vec<StmtId> {
        let mut jumps: Vec<_> = self.statements_in(stmt).flat_map(|inner| self.jumps_out_of(inner)).collect();
        match self[stmt].kind {
            StmtKind::Break | StmtKind::Continue | StmtKind::Return(_) => jumps.push(stmt),
            StmtKind::Loop(_) => jumps.retain(|&it| matches!(self[it].kind, StmtKind::Return(_))),
            StmtKind::Switch { .. } => jumps.retain(|&it| !matches!(self[it].kind, StmtKind::Break)),
            _ => {}
        }
        jumps
    }
}

impl Outline {
    pub fn of(tree: &Tree) -> Self {
        let (exprs, stmts) = (tree.exprs.len(), tree.stmts.len());
        let mut outline = Self {
            parents: vec![None; exprs],
            statements: vec![None; exprs],
            enclosing: vec![None; stmts],
            functions: vec![None; stmts],
            calls: vec![Vec::new(); tree.functions.len()],
        };
        let mut pending: Vec<_> = tree.function_ids().filter_map(|id| Some((tree[id].body?, id))).collect();
        while let Some((stmt, function)) = pending.pop() {
            outline.functions[stmt.index()] = Some(function);
            tree.expressions_of(stmt).into_iter().for_each(|expr| outline.statements[expr.index()] = Some(stmt));
            for inner in tree.statements_in(stmt) {
                outline.enclosing[inner.index()] = Some(stmt);
                pending.push((inner, function));
            }
        }
        for expr in tree.expr_ids().rev() {
            for operand in tree[expr].kind.operands() {
                outline.parents[operand.index()] = Some(expr);
                outline.statements[operand.index()] = outline.statements[expr.index()];
            }
        }
        for expr in tree.expr_ids() {
            if let ExprKind::Call(Callee::Function(function), _) = tree[expr].kind {
                outline.calls[function.index()].push(expr);
            }
        }
        outline
    }

    /// Whether the stage needs another shader, which has `main` or a function that this one calls.
    pub fn is_partial(&self, tree: &Tree) -> bool {
        tree.main().is_none()
            || tree.function_ids().any(|id| tree[id].body.is_none() && !self.calls[id.index()].is_empty())
    }
}
