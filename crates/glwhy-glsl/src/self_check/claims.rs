//! Rewrites a shader so that a driver's compiler checks the front end's work.
//!
//! An expression goes through a function that takes its type. A type that would convert to that has an overload with no
//! result, which fails where it is used. A global constant decides whether an array's length is negative.

use crate::tree::{Callee, ExprId, ExprKind, Scalar, Shape, StmtKind, Storage, Tree, UnaryOp};
use std::collections::BTreeMap;

/// Built-in functions with an argument that must be a variable.
const NEED_VARIABLES: [&str; 9] =
    ["atomic", "interpolateAt", "modf", "frexp", "uaddCarry", "usubBorrow", "umulExtended", "imulExtended", "sparse"];

struct Claims<'a> {
    tree: &'a Tree,
    /// By token.
    before: Vec<String>,
    closed_after: Vec<usize>,
    shapes: BTreeMap<String, Shape>,
}

pub(super) fn print(tree: &Tree) -> String {
    let count = tree.tokens.len();
    let mut claims =
        Claims { tree, before: vec![String::new(); count], closed_after: vec![0; count], shapes: BTreeMap::new() };
    for stmt in &tree.stmts {
        let roots = match &stmt.kind {
            StmtKind::Expr(id) | StmtKind::Return(Some(id)) => vec![*id],
            StmtKind::If { condition: id, .. } | StmtKind::Switch { selector: id, .. } => vec![*id],
            StmtKind::Declare(variables) => variables.iter().filter_map(|&id| tree[id].initializer).collect(),
            _ => Vec::new(),
        };
        roots.into_iter().for_each(|root| claims.visit(root, false));
    }
    let mut text: String = tree.directives.iter().flat_map(|line| [line, "\n"]).collect();
    text.extend(claims.shapes.values().map(|&shape| functions(tree, shape)));
    for token in 0..count {
        text.extend([
            &claims.before[token],
            tree.spelling(token as u32),
            &")".repeat(claims.closed_after[token]),
            "\n",
        ]);
    }
    text + &values(tree)
}

impl Claims<'_> {
    fn visit(&mut self, id: ExprId, must_stay_variable: bool) {
        let (tree, expr) = (self.tree, &self.tree[id]);
        if expr.is_constant {
            return;
        }
        let is_list = tree.spelling(expr.tokens.start) == "{";
        if let Some(shape) = expr.ty.shape().filter(|_| !must_stay_variable && !is_list) {
            self.before[expr.tokens.start as usize] += &format!("claim_{}((", shape.name());
            self.closed_after[expr.tokens.end as usize - 1] += 2;
            self.shapes.insert(shape.name(), shape);
        }
        for (position, operand) in expr.kind.operands().enumerate() {
            let stays = match expr.kind {
                ExprKind::Assign { .. } => position == 0,
                ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, _) | ExprKind::Length(_) => true,
                ExprKind::Call(Callee::Function(function), _) => {
                    tree[tree[function].parameters[position]].storage != Storage::InParameter
                }
                ExprKind::Call(Callee::BuiltIn(name), _) => NEED_VARIABLES.iter().any(|start| name.starts_with(start)),
                ExprKind::Call(Callee::Subroutine(_), _) => true,
                // An output of a tessellation control shader must be indexed by `gl_InvocationID` itself.
                _ => must_stay_variable,
            };
            self.visit(operand, stays);
        }
    }
}

fn functions(tree: &Tree, shape: Shape) -> String {
    let spell = |scalar| {
        let precision = if tree.version.es && scalar != Scalar::Bool { "highp " } else { "" };
        precision.to_owned() + &Shape { scalar, ..shape }.name()
    };
    let converting: &[Scalar] = match shape.scalar {
        Scalar::Bool | Scalar::Int => &[],
        Scalar::Uint | Scalar::Int64 => &[Scalar::Int],
        Scalar::Float | Scalar::Uint64 => &[Scalar::Int, Scalar::Uint],
        Scalar::Double => &[Scalar::Int, Scalar::Uint, Scalar::Float],
    };
    let exists = |&&scalar: &&Scalar| {
        (scalar.is_float() || !shape.is_matrix()) && (scalar != Scalar::Uint || tree.version.at_least(130, 300))
    };
    let (name, own) = (shape.name(), spell(shape.scalar));
    let traps =
        converting.iter().filter(exists).map(|&scalar| format!("void claim_{name}({} x) {{}}\n", spell(scalar)));
    traps.chain([format!("{own} claim_{name}({own} x) {{ return x; }}\n")]).collect()
}

fn values(tree: &Tree) -> String {
    let constants =
        tree.variables.iter().filter(|variable| variable.function.is_none() && variable.qualifiers.has("const"));
    let claims = constants.filter_map(|variable| {
        let (name, value) = (&variable.name, tree[variable.initializer?].value.filter(|value| value.abs() < 1e30)?);
        let margin = value.abs() * 1e-5 + 1e-6;
        let (low, high) = (value - margin, value + margin);
        Some(format!("bool claim_of_{name}[float({name}) > {low:.9e} && float({name}) < {high:.9e} ? 1 : -1];\n"))
    });
    claims.collect()
}
