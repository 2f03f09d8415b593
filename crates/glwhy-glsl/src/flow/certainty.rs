//! Which expressions are evaluated in every invocation, and which in none.

use super::loops;
use super::outline::Outline;
use super::uses::Use;
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, FunctionId, Loop, StmtId, StmtKind, Tree};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Runs {
    /// Its function is not called, a constant condition rules it out, or it follows a jump.
    Never,
    Perhaps,
    Always,
}

/// The jumps that may leave a statement, and whether its end may be reached.
#[derive(Clone, Copy, Default)]
struct Exits {
    ends: bool,
    breaks: bool,
    continues: bool,
    returns: bool,
}

impl Exits {
    const END: Self = Self { ends: true, breaks: false, continues: false, returns: false };

    fn or(self, other: Self) -> Self {
        Self {
            ends: self.ends | other.ends,
            breaks: self.breaks | other.breaks,
            continues: self.continues | other.continues,
            returns: self.returns | other.returns,
        }
    }

    /// How the next statement runs, after one that ran as `runs`.
    fn after(self, runs: Runs) -> Runs {
        match self {
            Self { ends: false, .. } => Runs::Never,
            _ if self.breaks || self.continues || self.returns => runs.min(Runs::Perhaps),
            _ => runs,
        }
    }
}

struct Walk<'a> {
    tree: &'a Tree,
    outline: &'a Outline,
    uses: &'a [Vec<Use>],
    exprs: Vec<Runs>,
    functions: Vec<Runs>,
    pending: Vec<FunctionId>,
    enters_loops: bool,
}

/// By expression. `enters_loops` takes it that a loop has a first turn unless constants say otherwise.
pub fn of_expressions(tree: &Tree, outline: &Outline, uses: &[Vec<Use>], enters_loops: bool) -> Vec<Runs> {
    let (exprs, functions) = (vec![Runs::Never; tree.exprs.len()], vec![Runs::Never; tree.functions.len()]);
    let mut walk = Walk { tree, outline, uses, exprs, functions, pending: Vec::new(), enters_loops };
    // Another shader of the stage may call any function of one that has no `main`, or that calls it in turn.
    let is_partial = outline.is_partial(tree);
    for id in tree.function_ids().filter(|&id| is_partial || tree[id].is_subroutine) {
        walk.call(id, Runs::Perhaps);
    }
    tree.main().inspect(|&main| walk.call(main, Runs::Always));
    let globals = tree.variables.iter().filter(|it| it.function.is_none());
    globals.filter_map(|it| it.initializer).for_each(|it| walk.expression(it, Runs::Always));
    while let Some(function) = walk.pending.pop() {
        tree[function].body.map(|body| walk.statement(body, walk.functions[function.index()]));
    }
    walk.exprs
}

impl Walk<'_> {
    fn call(&mut self, function: FunctionId, runs: Runs) {
        if self.functions[function.index()] < runs {
            self.functions[function.index()] = runs;
            self.pending.push(function);
        }
    }

    /// How code runs that needs `condition` to be `wanted`.
    fn under(&self, condition: ExprId, wanted: bool, runs: Runs) -> Runs {
        match self.tree[condition].value {
            Some(value) if (value != 0.0) == wanted => runs,
            Some(_) => Runs::Never,
            None => runs.min(Runs::Perhaps),
        }
    }

    fn expression(&mut self, expr: ExprId, runs: Runs) {
        self.exprs[expr.index()] = runs;
        let kind = &self.tree[expr].kind;
        for operand in kind.operands() {
            let runs = match *kind {
                ExprKind::Select { condition, then, .. } if operand != condition => {
                    self.under(condition, operand == then, runs)
                }
                ExprKind::Binary { op: op @ (BinaryOp::And | BinaryOp::Or), left, right, .. } if operand == right => {
                    self.under(left, op == BinaryOp::And, runs)
                }
                _ => runs,
            };
            self.expression(operand, runs);
        }
        if let ExprKind::Call(Callee::Function(function), _) = *kind {
            self.call(function, runs);
        }
    }

    fn statement(&mut self, stmt: StmtId, runs: Runs) -> Exits {
        let tree = self.tree;
        if runs == Runs::Never {
            return Exits::default();
        } else if let StmtKind::Loop(head) = tree[stmt].kind {
            return self.repetition(stmt, head, runs);
        }
        tree.expressions_of(stmt).into_iter().for_each(|expr| self.expression(expr, runs));
        match &tree[stmt].kind {
            StmtKind::Block(body) => self.sequence(body, runs),
            &StmtKind::If { condition, then, otherwise } => {
                let (taken, skipped) = (self.under(condition, true, runs), self.under(condition, false, runs));
                let passes = Exits { ends: skipped != Runs::Never, ..Exits::default() };
                self.statement(then, taken).or(otherwise.map_or(passes, |it| self.statement(it, skipped)))
            }
            StmtKind::Switch { body, .. } => {
                let cases = body.split(|&it| matches!(tree[it].kind, StmtKind::Case(_)));
                let exits = cases.fold(Exits::END, |all, case| all.or(self.sequence(case, Runs::Perhaps)));
                Exits { breaks: false, ..exits }
            }
            StmtKind::Break => Exits { breaks: true, ..Exits::default() },
            StmtKind::Continue => Exits { continues: true, ..Exits::default() },
            StmtKind::Return(_) => Exits { returns: true, ..Exits::default() },
            _ => Exits::END,
        }
    }

    fn sequence(&mut self, body: &[StmtId], mut runs: Runs) -> Exits {
        let mut all = Exits::END;
        for &stmt in body {
            let exits = self.statement(stmt, runs);
            (all, runs) = (Exits { ends: false, ..all }.or(exits), exits.after(runs));
        }
        all
    }

    fn repetition(&mut self, stmt: StmtId, head: Loop, runs: Runs) -> Exits {
        head.start.map(|start| self.statement(start, runs));
        let first_turn = match loops::counter(self.tree, self.outline, self.uses, stmt) {
            Some(counter) if counter.turns == 0 => Runs::Never,
            None if self.enters_loops && head.condition.is_some_and(|it| self.tree[it].value.is_none()) => runs,
            None if !head.tests_last => head.condition.map_or(runs, |it| self.under(it, true, runs)),
            _ => runs,
        };
        let exits = self.statement(head.body, first_turn);
        let at_end = Exits { ends: exits.ends || exits.continues, continues: false, ..exits }.after(first_turn);
        head.condition.inspect(|&it| self.expression(it, if head.tests_last { at_end } else { runs }));
        head.step.inspect(|&it| self.expression(it, at_end));
        Exits { returns: exits.returns, ..Exits::END }
    }
}
