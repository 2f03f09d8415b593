//! What may depend on what. It errs towards too much: a variable is one node, whichever part is meant and whenever, and
//! a function is one for all its calls.

use super::certainty::Runs;
use super::outline::Outline;
use super::uses::{Direction, Use};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, FunctionId, StmtId, StmtKind, Storage, Tree, Type, VariableId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node {
    /// All that leaves an invocation: outputs, memory, and whether it is discarded.
    Effects,
    Value(ExprId),
    /// Whether an expression is evaluated, and how often.
    Evaluation(ExprId),
    /// Whether a statement runs, and how often.
    Execution(StmtId),
    Variable(VariableId),
    Result(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Follow {
    /// Only values that go into others. That includes an index, but not the condition of a branch or of `?:`.
    Data,
    /// Also the conditions under which values are chosen.
    All,
}

/// Where each kind of node starts, and then their number.
#[derive(Clone, Copy, Debug)]
struct Numbering([u32; 6]);

impl Numbering {
    fn of(tree: &Tree) -> Self {
        let counts =
            [1, tree.exprs.len(), tree.exprs.len(), tree.stmts.len(), tree.variables.len(), tree.functions.len()];
        let mut total = 0;
        Self(counts.map(|count| {
            total += count as u32;
            total
        }))
    }

    fn number(self, node: Node) -> u32 {
        match node {
            Node::Effects => 0,
            Node::Value(id) => self.0[0] + id.0,
            Node::Evaluation(id) => self.0[1] + id.0,
            Node::Execution(id) => self.0[2] + id.0,
            Node::Variable(id) => self.0[3] + id.0,
            Node::Result(id) => self.0[4] + id.0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct NodeSet {
    numbering: Numbering,
    members: Vec<bool>,
}

impl NodeSet {
    pub fn contains(&self, node: Node) -> bool {
        self.members[self.numbering.number(node) as usize]
    }

    pub fn variables(&self) -> impl Iterator<Item = VariableId> {
        let Numbering([.., start, end, _]) = self.numbering;
        (start..end).filter(|&at| self.members[at as usize]).map(move |at| VariableId(at - start))
    }
}

/// From one node to another, and whether that is through a condition.
type Edge = (u32, u32, bool);

#[derive(Debug)]
pub struct Graph {
    numbering: Numbering,
    /// From each node to what it depends on, and the reverse. Both are sorted.
    edges: [Vec<Edge>; 2],
}

struct Builder<'a> {
    tree: &'a Tree,
    numbering: Numbering,
    edges: Vec<Edge>,
}

impl Graph {
    pub fn of(tree: &Tree, outline: &Outline, uses: &[Vec<Use>], runs: &[Runs]) -> Self {
        let mut builder = Builder { tree, numbering: Numbering::of(tree), edges: Vec::new() };
        tree.expr_ids().filter(|it| runs[it.index()] != Runs::Never).for_each(|expr| builder.expression(expr));
        for id in tree.function_ids() {
            tree[id].body.map(|body| builder.statement(body, id));
        }
        let is_partial = outline.is_partial(tree);
        for id in tree.variable_ids() {
            let (variable, node) = (&tree[id], Node::Variable(id));
            variable.initializer.inspect(|&it| builder.data(node, Node::Value(it)));
            // Another shader of the stage may read any global, and any parameter that passes a value back.
            let is_shared = is_partial && (variable.function.is_none() || variable.storage != Storage::Private);
            let leaves = is_shared || matches!(variable.storage, Storage::Output | Storage::Buffer);
            if leaves && uses[id.index()].iter().any(|it| it.writes) {
                builder.data(Node::Effects, node);
            }
        }
        tree.function_ids().filter(|_| is_partial).for_each(|id| builder.data(Node::Effects, Node::Result(id)));
        let reversed = builder.edges.iter().map(|&(from, to, is_control)| (to, from, is_control)).collect();
        let mut edges = [builder.edges, reversed];
        edges.iter_mut().for_each(|edges| edges.sort_unstable());
        Self { numbering: builder.numbering, edges }
    }

    pub fn closure(&self, nodes: impl IntoIterator<Item = Node>, follow: Follow, is_reversed: bool) -> NodeSet {
        let (numbering, edges) = (self.numbering, &self.edges[usize::from(is_reversed)]);
        let mut members = vec![false; numbering.0[5] as usize];
        let mut pending: Vec<_> = nodes.into_iter().map(|node| numbering.number(node)).collect();
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut members[node as usize], true) {
                let own = edges[edges.partition_point(|it| it.0 < node)..].iter().take_while(|it| it.0 == node);
                pending.extend(own.filter(|it| follow == Follow::All || !it.2).map(|it| it.1));
            }
        }
        NodeSet { numbering, members }
    }
}

/// Whether a built-in function does more than give a value.
pub fn has_effect(name: &str) -> bool {
    ["imageStore", "imageAtomic", "atomic", "Emit", "End"].iter().any(|start| name.starts_with(start))
}

impl Builder<'_> {
    fn data(&mut self, dependant: Node, source: Node) {
        self.edges.push((self.numbering.number(dependant), self.numbering.number(source), false));
    }

    fn control(&mut self, dependant: Node, source: Node) {
        self.edges.push((self.numbering.number(dependant), self.numbering.number(source), true));
    }

    /// `writer` puts `value` into `target`.
    fn write(&mut self, mut target: ExprId, value: Node, writer: ExprId) {
        let Some(variable) = self.tree.root(target).map(Node::Variable) else { return };
        self.data(variable, value);
        self.control(variable, Node::Evaluation(writer));
        while let Some(base) = self.tree[target].kind.base() {
            if let ExprKind::Index { index, .. } = self.tree[target].kind {
                self.data(variable, Node::Value(index));
            }
            target = base;
        }
    }

    fn expression(&mut self, expr: ExprId) {
        let (tree, value) = (self.tree, Node::Value(expr));
        let kind = &tree[expr].kind;
        for operand in kind.operands() {
            self.control(Node::Evaluation(operand), Node::Evaluation(expr));
            match *kind {
                ExprKind::Length(_) | ExprKind::Call(Callee::Function(_), _) => {}
                ExprKind::Assign { op: None, target, .. } if operand == target => {}
                ExprKind::Select { condition, .. } if operand == condition => self.control(value, Node::Value(operand)),
                _ => self.data(value, Node::Value(operand)),
            }
        }
        match *kind {
            ExprKind::Variable(variable) => self.data(value, Node::Variable(variable)),
            ExprKind::Assign { target, .. } => self.write(target, value, expr),
            ExprKind::Unary(crate::tree::UnaryOp::Increment | crate::tree::UnaryOp::Decrement, target) => {
                self.write(target, value, expr)
            }
            ExprKind::Select { condition, then, otherwise } => {
                [then, otherwise].into_iter().for_each(|it| self.control(Node::Evaluation(it), Node::Value(condition)))
            }
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, left, right, .. } => {
                self.control(Node::Evaluation(right), Node::Value(left))
            }
            ExprKind::Call(Callee::Function(function), ref arguments) => self.call(expr, function, arguments),
            ExprKind::Call(Callee::Subroutine(_), ref arguments) => {
                tree.function_ids().filter(|&it| tree[it].is_subroutine).for_each(|it| self.call(expr, it, arguments))
            }
            ExprKind::Call(callee @ Callee::BuiltIn(name), ref arguments) => {
                let written =
                    arguments.iter().enumerate().filter(|&(at, _)| tree.direction(callee, at) != Direction::In);
                written.for_each(|(_, &argument)| self.write(argument, value, expr));
                if has_effect(name) {
                    self.data(Node::Effects, value);
                    self.control(Node::Effects, Node::Evaluation(expr));
                }
            }
            _ => {}
        }
    }

    fn call(&mut self, call: ExprId, function: FunctionId, arguments: &[ExprId]) {
        let tree = self.tree;
        self.data(Node::Value(call), Node::Result(function));
        match tree[function].body {
            Some(body) => self.control(Node::Execution(body), Node::Evaluation(call)),
            None => self.control(Node::Effects, Node::Evaluation(call)),
        }
        for (&argument, &parameter) in arguments.iter().zip(&tree[function].parameters) {
            if tree[parameter].storage != Storage::OutParameter {
                self.data(Node::Variable(parameter), Node::Value(argument));
            }
            if tree[parameter].storage != Storage::InParameter {
                self.write(argument, Node::Variable(parameter), call);
            }
            if tree[function].body.is_none() {
                self.data(Node::Effects, Node::Value(argument));
                if tree[function].result != Type::Void {
                    self.data(Node::Result(function), Node::Value(argument));
                }
            }
        }
    }

    /// Gives the jumps that leave the statement.
    fn statement(&mut self, stmt: StmtId, function: FunctionId) -> Vec<StmtId> {
        let (tree, execution) = (self.tree, Node::Execution(stmt));
        tree.expressions_of(stmt).into_iter().for_each(|expr| self.control(Node::Evaluation(expr), execution));
        let condition = match tree[stmt].kind {
            StmtKind::If { condition: it, .. } | StmtKind::Switch { selector: it, .. } => Some(it),
            StmtKind::Loop(head) => head.condition,
            _ => None,
        };
        let is_sequence = matches!(tree[stmt].kind, StmtKind::Block(_) | StmtKind::Switch { .. });
        let (mut jumps, mut earlier) = (Vec::new(), vec![stmt]);
        for inner in tree.statements_in(stmt) {
            earlier.iter().for_each(|&it| self.control(Node::Execution(inner), Node::Execution(it)));
            condition.inspect(|&it| self.control(Node::Execution(inner), Node::Value(it)));
            let own = self.statement(inner, function);
            if is_sequence {
                earlier = own.iter().copied().chain([inner]).collect();
            }
            jumps.extend(own);
        }
        let is_return = |it: &StmtId| matches!(tree[*it].kind, StmtKind::Return(_));
        match tree[stmt].kind {
            StmtKind::Loop(head) => {
                let body = Node::Execution(head.body);
                let ends = jumps.iter().filter(|&&it| !matches!(tree[it].kind, StmtKind::Continue));
                ends.for_each(|&it| self.control(body, Node::Execution(it)));
                tree.expressions_of(stmt).into_iter().for_each(|expr| self.control(Node::Evaluation(expr), body));
                jumps.retain(is_return);
            }
            StmtKind::Switch { .. } => jumps.retain(|&it| !matches!(tree[it].kind, StmtKind::Break)),
            StmtKind::Return(value) => {
                value.inspect(|&it| self.data(Node::Result(function), Node::Value(it)));
                self.control(Node::Result(function), execution);
                jumps.push(stmt);
            }
            StmtKind::Break | StmtKind::Continue => jumps.push(stmt),
            StmtKind::Discard => self.control(Node::Effects, execution),
            _ => {}
        }
        jumps
    }
}
