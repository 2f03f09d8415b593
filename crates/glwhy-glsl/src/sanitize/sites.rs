//! Finds the operations of one shader that the text does not prove safe.

use super::fault::Fault;
use super::ranges::Ranges;
use crate::ShaderStage;
use crate::flow::{Follow, Holder, Node, NodeSet, Runs, Shader, Unset};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Scalar, StmtId, StmtKind, Storage, Type, VariableId};

#[derive(Clone, Copy, Debug)]
pub enum Subject {
    Operation(ExprId),
    /// A result, whatever gave it.
    Value(ExprId),
    /// By its position in [`unset_values`].
    Unset(usize),
    Outputs,
}

/// The largest arguments of `exp` and `exp2` whose results a float holds.
pub const LARGEST_EXPONENTS: [f64; 2] = [88.7, 127.9];

/// In the order of evaluation. Where `has_derivatives` is false, the copy cannot look at a fragment's neighbours.
pub fn find(shader: &Shader, has_derivatives: bool) -> Vec<(Fault, Subject)> {
    let unset = unset_values(shader).into_iter().enumerate().filter(|(_, it)| !it.is_proven && may_fill(shader, it));
    let has_derivatives =
        has_derivatives && !(stores(shader) && shader.stmts.iter().any(|it| matches!(it.kind, StmtKind::Discard)));
    let mut sites: Vec<_> = unset.map(|(at, _)| (Fault::Unset, Subject::Unset(at))).collect();
    let mut finder = Finder { shader, ranges: Ranges::new(shader), varying: None };
    for expr in shader.expr_ids() {
        if shader[expr].is_constant || shader.statement_of(expr).is_none() || shader.runs(expr) == Runs::Never {
            continue;
        }
        let mut faults = finder.faults(expr);
        faults.extend(finder.divergence(expr, has_derivatives));
        // An index matters also where it picks what is written.
        let index = || shader[expr].kind.operands().nth(1).filter(|_| faults == [Fault::Index]);
        if !faults.is_empty()
            && [Some(expr), index()].into_iter().flatten().any(|it| shader.may_matter(Node::Value(it)))
        {
            sites.extend(faults.into_iter().map(|fault| (fault, Subject::Operation(expr))));
        }
    }
    sites
}

/// With the shared variables, which only the run can show another invocation to have set.
pub fn unset_values(shader: &Shader) -> Vec<Unset> {
    let shared = shader.variable_ids().filter(|&it| shader[it].storage == Storage::Shared).map(|variable| Unset {
        holder: Holder::Variable(variable),
        reads: shader.uses(variable).iter().filter(|it| it.reads).map(|it| it.whole).collect(),
        exits: Vec::new(),
        is_proven: false,
    });
    shader.unset_values().iter().cloned().chain(shared).collect()
}

fn calls(shader: &Shader, is_meant: impl Fn(&str) -> bool) -> bool {
    shader.exprs.iter().any(|it| matches!(it.kind, ExprKind::Call(Callee::BuiltIn(name), _) if is_meant(name)))
}

/// Whether it writes memory, which it must not do once it is discarded.
pub fn stores(shader: &Shader) -> bool {
    shader.variable_ids().any(|it| shader[it].storage == Storage::Buffer && shader.is_written(it))
        || calls(shader, |name| ["imageStore", "imageAtomic", "atomic"].iter().any(|it| name.starts_with(it)))
}

/// Whether the copy looks at what it stores in images.
pub fn follows_images(shader: &Shader) -> bool {
    shader.stage != ShaderStage::Vertex
        && shader.version.at_least(430, 310)
        && calls(shader, |name| name == "imageStore")
}

/// Whether a loop multiplies what it carries from turn to turn by the same, which can overflow within a few turns.
pub fn may_overflow(shader: &Shader) -> bool {
    let is_carried = |operand: ExprId, stmt: StmtId| {
        let (tokens, Some(variable)) = (&shader[stmt].tokens, shader.root(operand)) else { return false };
        let is_changed = |it: &crate::flow::Use| it.writes && tokens.contains(&shader[it.name].tokens.start);
        !tokens.contains(&shader[variable].tokens.start) && shader.uses(variable).iter().any(is_changed)
    };
    shader.stage == ShaderStage::Fragment
        && shader.expr_ids().any(|expr| {
            let (ExprKind::Binary { op: BinaryOp::Multiply, left, right, .. }
            | ExprKind::Assign { op: Some(BinaryOp::Multiply), target: left, value: right, .. }) = shader[expr].kind
            else {
                return false;
            };
            let mut loops = shader.statements_around(expr).filter(|&it| matches!(shader[it].kind, StmtKind::Loop(_)));
            shader.root(left) == shader.root(right)
                && shader.runs(expr) != Runs::Never
                && loops.any(|it| is_carried(left, it))
        })
}

/// A struct that a compute shader stores whole often has members that are only padding.
fn may_fill(shader: &Shader, unset: &Unset) -> bool {
    let (ty, node) = match unset.holder {
        // A rule about the draw reports a colour that nothing writes.
        Holder::Variable(it) if shader.stage == ShaderStage::Fragment && is_unwritten_output(shader, it) => {
            return false;
        }
        Holder::Variable(variable) => (&shader[variable].ty, Node::Variable(variable)),
        Holder::Result(function) => (&shader[function].result, Node::Result(function)),
    };
    let is_struct = |ty: &Type| matches!(ty.innermost(), Type::Struct(_));
    let is_copied = unset.reads.is_empty() || unset.reads.iter().any(|&it| is_struct(&shader[it].ty));
    let is_stored_struct = shader.stage == ShaderStage::Compute && is_struct(ty) && is_copied;
    !is_stored_struct && !matches!(ty, Type::Array(_, None)) && shader.may_matter(node)
}

pub fn is_unwritten_output(shader: &Shader, variable: VariableId) -> bool {
    shader[variable].storage == Storage::Output && !shader.is_written(variable)
}

/// All that may differ between the fragments of a quad.
pub fn varying(shader: &Shader) -> NodeSet {
    let differs = |it: &crate::tree::Variable| {
        let is_of_primitive = it.qualifiers.has("flat") || matches!(&*it.name, "gl_FrontFacing" | "gl_PrimitiveID");
        it.storage == Storage::Input && !is_of_primitive
    };
    shader.dependants(shader.variable_ids().filter(|&it| differs(&shader[it])).map(Node::Variable), Follow::All)
}

/// Each `discard` that only some fragments of a quad may get to, and that may run before an expression.
pub fn discards_before(shader: &Shader, varying: &NodeSet, expr: ExprId) -> Vec<StmtId> {
    let body = shader.function_of(expr).map(|it| shader[it].tokens.clone()).unwrap_or_default();
    let is_later = |it: StmtId| (shader[expr].tokens.start..body.end).contains(&shader[it].tokens.start);
    let discards = shader.stmt_ids().filter(|&it| matches!(shader[it].kind, StmtKind::Discard));
    discards.filter(|&it| varying.contains(Node::Execution(it)) && !is_later(it)).collect()
}

/// All that goes into a test for NaN or infinity, and so may be meant to be one.
pub fn tested_for_nan(shader: &Shader) -> Option<NodeSet> {
    let is_test = |&expr: &ExprId| match shader[expr].kind {
        _ if shader.runs(expr) == Runs::Never => false,
        ExprKind::Call(Callee::BuiltIn("isnan" | "isinf" | "floatBitsToInt" | "floatBitsToUint"), _) => true,
        ExprKind::Binary { op: BinaryOp::Equal | BinaryOp::NotEqual, .. }
        | ExprKind::Call(Callee::BuiltIn("equal" | "notEqual"), _) => {
            let mut operands = shader[expr].kind.operands();
            operands.next().zip(operands.next()).is_some_and(|(one, other)| shader.is_spelt_alike(one, other))
        }
        // Shaders that lack `isnan` make their own, from comparisons that only NaN fails together.
        ExprKind::Binary { op: BinaryOp::Or, left, right, .. } => {
            let compared = |it: ExprId| match shader[it].kind {
                ExprKind::Binary { op, left, right, .. } if is_ordering(op) => {
                    let bound = shader[left].value.or(shader[right].value)?;
                    Some((shader.root(left).or(shader.root(right))?, bound))
                }
                _ => None,
            };
            compared(left).is_some() && compared(left) == compared(right)
        }
        _ => false,
    };
    let tests: Vec<_> = shader.expr_ids().filter(is_test).map(Node::Value).collect();
    (!tests.is_empty()).then(|| shader.sources(tests, Follow::Data))
}

fn is_ordering(op: BinaryOp) -> bool {
    matches!(op, BinaryOp::Less | BinaryOp::LessOrEqual | BinaryOp::Greater | BinaryOp::GreaterOrEqual)
}

pub fn is_derivative(name: &str) -> bool {
    name.starts_with("dFd") || name.starts_with("fwidth")
}

/// The position of the argument that biases a lookup's mipmap level, where it works that out itself.
pub fn bias_position(shader: &Shader, name: &str, arguments: &[ExprId]) -> Option<usize> {
    let Type::Opaque(sampler) = &shader[*arguments.first()?].ty else { return None };
    let kind = name.strip_prefix("texture").or(name.strip_prefix("shadow"))?;
    let kind = kind.trim_start_matches(['1', '2', '3', 'D']).trim_start_matches("Cube").trim_start_matches("Array");
    let has_no_bias = ["Rect", "External", "2DArrayShadow", "CubeArrayShadow"].iter().any(|it| sampler.contains(it));
    match kind.trim_start_matches("Proj") {
        "" if !has_no_bias => Some(2),
        "Offset" if !has_no_bias => Some(3),
        _ => None,
    }
}

/// How many of the coordinates of a sampler or an image its size bounds.
pub fn sides(shader: &Shader, opaque: ExprId, coordinates: ExprId) -> Option<u8> {
    let Type::Opaque(name) = &shader[opaque].ty else { return None };
    let rows = shader[coordinates].ty.shape()?.rows;
    shader.is_plain(opaque).then_some(if name.contains("Cube") { 2 } else { rows })
}

/// The argument of `texelFetch` that names a level.
pub fn level_of(shader: &Shader, arguments: &[ExprId]) -> Option<ExprId> {
    let Type::Opaque(name) = &shader[*arguments.first()?].ty else { return None };
    arguments.get(2).copied().filter(|_| !["Rect", "Buffer", "MS"].iter().any(|it| name.contains(it)))
}

struct Finder<'a> {
    shader: &'a Shader,
    ranges: Ranges<'a>,
    varying: Option<NodeSet>,
}

impl Finder<'_> {
    fn faults(&mut self, expr: ExprId) -> Vec<Fault> {
        let shader = self.shader;
        let scalar = shader[expr].ty.shape().map(|it| it.scalar);
        match shader[expr].kind {
            ExprKind::Index { base, index, .. } => Vec::from_iter(self.may_stray(base, index).then_some(Fault::Index)),
            _ if !matches!(scalar, Some(Scalar::Float | Scalar::Int | Scalar::Uint)) => Vec::new(),
            ExprKind::Binary { op: BinaryOp::Divide | BinaryOp::Remainder, left, right, .. }
            | ExprKind::Assign {
                op: Some(BinaryOp::Divide | BinaryOp::Remainder), target: left, value: right, ..
            } => {
                // A constant zero is a way to ask for NaN or infinity.
                match (shader[right].is_constant || self.ranges.of(right).excludes_zero(), scalar) {
                    (true, _) => Vec::new(),
                    (_, Some(Scalar::Float)) if self.ranges.of(left).excludes_zero() => vec![Fault::InfiniteQuotient],
                    (_, Some(Scalar::Float)) => vec![Fault::ByZero, Fault::InfiniteQuotient],
                    _ => vec![Fault::ByZero],
                }
            }
            ExprKind::Call(Callee::BuiltIn(name), ref arguments) => self.of_call(name, arguments).unwrap_or_default(),
            _ => Vec::new(),
        }
    }

    fn may_stray(&mut self, base: ExprId, index: ExprId) -> bool {
        let shader = self.shader;
        let root = shader.root(base).map(|it| &shader[it]);
        // Until these versions, such an index must be a constant or a counter, which a guard's result is not.
        let is_restricted = matches!(shader[base].ty.innermost(), Type::Opaque(_))
            || (matches!(shader[base].kind, ExprKind::Variable(_))
                && root.and_then(|it| it.block).is_some_and(|it| shader[it].instance == shader.root(base)));
        if shader[index].is_constant || (is_restricted && !shader.version.at_least(400, 320)) {
            return false;
        }
        match shader[base].ty.length() {
            Some(length) => !self.ranges.of(index).is_within(0.0, f64::from(length) - 1.0),
            None => root.is_some_and(|it| it.storage == Storage::Buffer) && shader.is_plain(base),
        }
    }

    fn of_call(&mut self, name: &str, arguments: &[ExprId]) -> Option<Vec<Fault>> {
        let (shader, first) = (self.shader, *arguments.first()?);
        let [a, b, c] = [0, 1, 2].map(|at| arguments.get(at).map(|&it| self.ranges.of(it)));
        let a = a?;
        let (negative, zero) = ((a.low < 0.0).then_some(Fault::Negative), !a.excludes_zero());
        let only = |is_possible: bool, fault| [is_possible.then_some(fault), None];
        let faults = match name {
            "sqrt" => [negative, None],
            "inversesqrt" => [negative, zero.then_some(Fault::Overflow)],
            "log" | "log2" => [negative, zero.then_some(Fault::LogOfZero)],
            "exp" => only(a.high > LARGEST_EXPONENTS[0], Fault::Overflow),
            "exp2" => only(a.high > LARGEST_EXPONENTS[1], Fault::Overflow),
            "pow" => only(a.low < 0.0 || (zero && b?.low <= 0.0), Fault::Power),
            "acos" | "asin" => only(!a.is_within(-1.0, 1.0), Fault::OutsideDomain),
            "acosh" => only(a.low < 1.0, Fault::OutsideDomain),
            "atanh" => only(a.low <= -1.0 || a.high >= 1.0, Fault::OutsideDomain),
            "atan" => only(zero && !b?.excludes_zero(), Fault::AngleOfNothing),
            "mod" => only(!shader[*arguments.get(1)?].is_constant && !b?.excludes_zero(), Fault::ByZero),
            "normalize" => only(!self.ranges.has_length(first), Fault::ZeroVector),
            "inverse" => only(shader.version.at_least(150, 300), Fault::SingularMatrix),
            "clamp" => only(b?.high > c?.low, Fault::Bounds),
            "smoothstep" => only(a.high >= b?.low, Fault::Edges),
            "texelFetchOffset" if shader[*arguments.last()?].ty != shader[*arguments.get(1)?].ty => return None,
            "texelFetch" | "texelFetchOffset" => {
                let is_measurable = level_of(shader, arguments).is_none_or(|level| shader.is_plain(level));
                only(is_measurable, Fault::Texel(sides(shader, first, *arguments.get(1)?)?))
            }
            "imageLoad" => {
                only(shader.version.at_least(430, 310), Fault::ImageTexel(sides(shader, first, *arguments.get(1)?)?))
            }
            _ => return None,
        };
        Some(faults.into_iter().flatten().collect())
    }

    fn divergence(&mut self, expr: ExprId, has_derivatives: bool) -> Option<Fault> {
        let shader = self.shader;
        let ExprKind::Call(Callee::BuiltIn(name), arguments) = &shader[expr].kind else { return None };
        let (fault, operand) = match bias_position(shader, name, arguments) {
            Some(_) => (Fault::Lookup, *arguments.get(1)?),
            None => (is_derivative(name).then_some(Fault::Derivative)?, *arguments.first()?),
        };
        if shader.stage != ShaderStage::Fragment || !has_derivatives {
            return None;
        }
        let varying = self.varying.get_or_insert_with(|| varying(shader));
        let follows_discard = || fault == Fault::Derivative && !discards_before(shader, varying, expr).is_empty();
        ((varying.contains(Node::Evaluation(expr)) || follows_discard()) && varying.contains(Node::Value(operand)))
            .then_some(fault)
    }
}
