//! What a tree's control flow and data flow show. It is worked out once for a shader.

mod assignment;
mod bounds;
mod cells;
mod certainty;
mod dependence;
mod loops;
mod outline;
#[cfg(test)]
mod tests;
mod trace;
mod uses;
mod values;

pub use assignment::{Holder, Lack, Unset};
pub use bounds::StrayIndex;
pub use cells::{Cells, Part};
pub use certainty::Runs;
pub use dependence::{Follow, Node, NodeSet};
pub use loops::Counter;
pub use uses::{Direction, Use};

use crate::tree::{ExprId, ExprKind, FunctionId, StmtId, Storage, Tree, UnaryOp, VariableId};
use std::ops::Deref;
use std::sync::OnceLock;

/// A tree, and the answers about its flow.
#[derive(Debug)]
pub struct Shader {
    tree: Tree,
    outline: outline::Outline,
    uses: Vec<Vec<Use>>,
    runs: Vec<Runs>,
    /// By variable.
    is_written: Vec<bool>,
    /// Sorted.
    counters: OnceLock<Vec<(StmtId, Counter)>>,
    strays: OnceLock<Vec<StrayIndex>>,
    meant: OnceLock<Vec<Runs>>,
    assignment: OnceLock<assignment::Assignment>,
    graph: OnceLock<dependence::Graph>,
    live: OnceLock<NodeSet>,
}

impl Deref for Shader {
    type Target = Tree;

    fn deref(&self) -> &Tree {
        &self.tree
    }
}

impl Shader {
    pub fn new(tree: Tree) -> Self {
        let outline = outline::Outline::of(&tree);
        let uses = uses::all(&tree, &outline);
        let runs = certainty::of_expressions(&tree, &outline, &uses, false);
        let is_written = uses.iter().map(|all| all.iter().any(|it| it.writes)).collect();
        let (counters, strays, meant, assignment) = Default::default();
        Self {
            tree,
            outline,
            uses,
            runs,
            is_written,
            counters,
            strays,
            meant,
            assignment,
            graph: OnceLock::new(),
            live: OnceLock::new(),
        }
    }

    /// The expression that has this one as an operand.
    pub fn parent(&self, expr: ExprId) -> Option<ExprId> {
        self.outline.parents[expr.index()]
    }

    /// An expression, and all those that hold it.
    pub fn around(&self, expr: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(expr), |&it| self.parent(it))
    }

    /// An expression with all the members, swizzles and indices that follow it.
    pub fn whole_of(&self, mut expr: ExprId) -> ExprId {
        while let Some(wider) = self.parent(expr).filter(|&it| self[it].kind.base() == Some(expr)) {
            expr = wider;
        }
        expr
    }

    /// The innermost statement that holds it. `None` outside functions, and for the length of an array.
    pub fn statement_of(&self, expr: ExprId) -> Option<StmtId> {
        self.outline.statements[expr.index()]
    }

    /// The statements that hold an expression, the innermost first.
    pub fn statements_around(&self, expr: ExprId) -> impl Iterator<Item = StmtId> {
        std::iter::successors(self.statement_of(expr), |&stmt| self.enclosing(stmt))
    }

    /// The statement that holds this one.
    pub fn enclosing(&self, stmt: StmtId) -> Option<StmtId> {
        self.outline.enclosing[stmt.index()]
    }

    pub fn function_of(&self, expr: ExprId) -> Option<FunctionId> {
        self.outline.functions[self.statement_of(expr)?.index()]
    }

    /// The calls that name this function.
    pub fn calls_of(&self, function: FunctionId) -> &[ExprId] {
        &self.outline.calls[function.index()]
    }

    /// Every mention of a variable but its declaration, in the order of the text.
    pub fn uses(&self, variable: VariableId) -> &[Use] {
        &self.uses[variable.index()]
    }

    /// Whether any code writes it, or a part of it. An initialiser does not count.
    pub fn is_written(&self, variable: VariableId) -> bool {
        self.is_written[variable.index()]
    }

    /// Whether a loop's body, or a function that it calls, may write a variable.
    pub fn is_changed_in(&self, variable: VariableId, body: StmtId) -> bool {
        loops::is_changed_in(&self.tree, &self.outline, self.uses(variable), body)
    }

    /// A local that hides this variable, and is given a value.
    pub fn namesake(&self, variable: VariableId) -> Option<VariableId> {
        let has_value = |id: VariableId| self[id].initializer.is_some() || self.is_written(id);
        self.variable_ids()
            .find(|&id| self[id].hides == Some(variable) && self[id].storage == Storage::Private && has_value(id))
    }

    /// Whether a read only serves to change the same variable, as in `sum += x` and `sum = sum + x`.
    pub fn is_updated(&self, read: ExprId) -> bool {
        let mut around = self.around(read).take(8);
        around.any(|it| match self[it].kind {
            ExprKind::Assign { op: None, target, value, .. } => {
                self.root(target) == self.root(read) && self.is_computed_from(value, target)
            }
            ExprKind::Assign { target, .. } | ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, target) => {
                target == read
            }
            _ => false,
        })
    }

    /// Whether an expression is evaluated in every invocation, in some or in none. A `discard` ends no certainty, since
    /// what it stops has no result.
    pub fn runs(&self, expr: ExprId) -> Runs {
        self.runs[expr.index()]
    }

    /// Whether an expression is evaluated in every invocation, given that each loop has a first turn.
    pub fn is_meant_to_run(&self, expr: ExprId) -> bool {
        let meant = || certainty::of_expressions(&self.tree, &self.outline, &self.uses, true);
        match self.runs(expr) {
            Runs::Perhaps => self.meant.get_or_init(meant)[expr.index()] == Runs::Always,
            runs => runs == Runs::Always,
        }
    }

    /// Whether the stage needs another shader, which has `main` or a function that this one calls.
    pub fn is_partial(&self) -> bool {
        self.outline.is_partial(&self.tree)
    }

    /// Whatever may be read, passed back or output with no value, on some path that does not discard.
    pub fn unset_values(&self) -> &[Unset] {
        &self.assignment().unset
    }

    /// Those of them whose lack of a value may do harm, with what the text shows of it.
    pub fn lacks(&self) -> impl Iterator<Item = (&Unset, &Lack)> {
        let all = self.assignment();
        all.unset.iter().zip(&all.lacks).filter_map(|(unset, lack)| Some((unset, lack.as_ref()?)))
    }

    /// The first few indices that the text shows to leave their arrays.
    pub fn stray_indices(&self) -> &[StrayIndex] {
        self.strays.get_or_init(|| bounds::strays(self))
    }

    /// Whether the value reaches an output through code that is meant to run. It errs towards no.
    pub fn surely_matters(&self, expr: ExprId) -> bool {
        let cells = Cells::of(self);
        let marks = vec![true; cells.count(&self[expr].ty)];
        trace::Tracer::new(self, &cells).does_harm(trace::Spot::Value(expr), &marks, false, trace::Through::MeantToRun)
    }

    fn assignment(&self) -> &assignment::Assignment {
        self.assignment.get_or_init(|| assignment::Assignment::of(self))
    }

    /// Of a `for` loop whose counter is changed only by its constant step, between constant bounds.
    pub fn counter(&self, stmt: StmtId) -> Option<Counter> {
        let counted = |stmt| Some((stmt, loops::counter(&self.tree, &self.outline, &self.uses, stmt)?));
        let all = self.counters.get_or_init(|| self.stmt_ids().filter_map(counted).collect());
        Some(all[all.binary_search_by_key(&stmt, |it| it.0).ok()?].1)
    }

    /// The counter that an expression names, where that lies in the body of its loop.
    pub fn counter_named_by(&self, expr: ExprId) -> Option<Counter> {
        let ExprKind::Variable(variable) = self[expr].kind else { return None };
        let around = self.statements_around(expr).skip(1);
        let is_in_body = |it: &Counter| self[it.body].tokens.contains(&self[expr].tokens.start);
        around.filter_map(|stmt| self.counter(stmt)).find(|it| it.variable == variable && is_in_body(it))
    }

    /// These nodes, and all that they may depend on.
    pub fn sources(&self, nodes: impl IntoIterator<Item = Node>, follow: Follow) -> NodeSet {
        self.graph().closure(nodes, follow, false)
    }

    /// These nodes, and all that may depend on them.
    pub fn dependants(&self, nodes: impl IntoIterator<Item = Node>, follow: Follow) -> NodeSet {
        self.graph().closure(nodes, follow, true)
    }

    /// Whether it may bear on an output, on memory or on a `discard`.
    pub fn may_matter(&self, node: Node) -> bool {
        self.live.get_or_init(|| self.sources([Node::Effects], Follow::All)).contains(node)
    }

    fn graph(&self) -> &dependence::Graph {
        self.graph.get_or_init(|| dependence::Graph::of(&self.tree, &self.outline, &self.uses, &self.runs))
    }
}
