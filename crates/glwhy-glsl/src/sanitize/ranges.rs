//! The values that an expression can take, as far as the text shows. What they prove safe needs no guard.

use crate::flow::{Runs, Shader};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, Scalar, StmtKind, Storage, UnaryOp, VariableId};

/// A chain of variables and calls is followed no further.
const DEEPEST: u32 = 48;

/// Holds every component, unless that is NaN.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
}

const fn range(low: f64, high: f64) -> Range {
    Range { low, high }
}

const ANY: Range = range(f64::NEG_INFINITY, f64::INFINITY);
const NOT_NEGATIVE: Range = range(0.0, f64::INFINITY);

impl Range {
    /// Anything nearer to zero may round to it once it is squared.
    pub fn excludes_zero(self) -> bool {
        self.low > 1e-18 || self.high < -1e-18
    }

    pub fn is_within(self, low: f64, high: f64) -> bool {
        self.low >= low && self.high <= high
    }

    fn or(self, other: Self) -> Self {
        range(self.low.min(other.low), self.high.max(other.high))
    }

    fn negated(self) -> Self {
        range(-self.high, -self.low)
    }

    fn plus(self, other: Self) -> Self {
        range(self.low + other.low, self.high + other.high)
    }

    fn times(self, other: Self) -> Self {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let corners = [self.low, self.high].into_iter().flat_map(|a| [product(a, other.low), product(a, other.high)]);
        corners.map(|it| range(it, it)).reduce(Self::or).unwrap_or(ANY)
    }

    fn size(self) -> Self {
        range(self.low.max(-self.high).max(0.0), self.high.max(-self.low))
    }

    fn map(self, rising: fn(f64) -> f64) -> Self {
        range(rising(self.low), rising(self.high))
    }

    fn at_least(self, other: Self) -> Self {
        range(self.low.max(other.low), self.high.max(other.high))
    }

    fn at_most(self, other: Self) -> Self {
        range(self.low.min(other.low), self.high.min(other.high))
    }
}

pub struct Ranges<'a> {
    shader: &'a Shader,
    known: Vec<Option<Range>>,
    depth: u32,
}

impl<'a> Ranges<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        Self { shader, known: vec![None; shader.exprs.len()], depth: 0 }
    }

    pub fn of(&mut self, expr: ExprId) -> Range {
        if let Some(known) = self.known[expr.index()].or((self.depth > DEEPEST).then_some(ANY)) {
            return known;
        }
        self.known[expr.index()] = Some(ANY);
        self.depth += 1;
        let found = self.work_out(expr).filter(|it| it.low <= it.high).unwrap_or(ANY);
        self.depth -= 1;
        let found = match self.shader[expr].ty.shape().map(|it| it.scalar) {
            Some(Scalar::Bool) => range(0.0, 1.0),
            // What may be negative or too large wraps round.
            Some(Scalar::Uint) if !found.is_within(0.0, u32::MAX.into()) => range(0.0, u32::MAX.into()),
            Some(Scalar::Int | Scalar::Uint) => found.map(f64::trunc),
            _ => found,
        };
        self.known[expr.index()] = Some(found);
        found
    }

    /// Whether some component of a vector is sure not to be zero.
    pub fn has_length(&mut self, mut expr: ExprId) -> bool {
        let shader = self.shader;
        for _ in 0..DEEPEST {
            expr = match &shader[expr].kind {
                _ if shader[expr].is_constant || self.of(expr).excludes_zero() => return true,
                ExprKind::Call(Callee::BuiltIn("normalize"), _) => return true,
                ExprKind::Call(Callee::Constructor, parts) if parts.len() > 1 => {
                    return parts.iter().any(|&part| self.of(part).excludes_zero());
                }
                &ExprKind::Unary(UnaryOp::Minus, operand) => operand,
                &ExprKind::Variable(variable) => match self.sole_value(variable) {
                    Some(value) => value,
                    None => break,
                },
                _ => break,
            };
        }
        false
    }

    fn sole_value(&self, variable: VariableId) -> Option<ExprId> {
        let is_fixed = self.shader[variable].storage == Storage::Private && !self.shader.is_written(variable);
        self.shader[variable].initializer.filter(|_| is_fixed)
    }

    fn union(&mut self, all: impl IntoIterator<Item = ExprId>) -> Option<Range> {
        all.into_iter().map(|it| self.of(it)).reduce(Range::or)
    }

    fn are_same(&self, a: ExprId, b: ExprId) -> bool {
        self.shader.is_spelt_alike(a, b) && self.shader.is_plain(a)
    }

    fn work_out(&mut self, expr: ExprId) -> Option<Range> {
        let shader = self.shader;
        let is_matrix = |it: ExprId| shader[it].ty.shape().is_some_and(|it| it.is_matrix());
        Some(match shader[expr].kind {
            _ if shader[expr].value.is_some() => shader[expr].value.map(|it| range(it, it))?,
            ExprKind::Variable(variable) => self.of_variable(expr, variable)?,
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index { base, .. } => self.of(base),
            ExprKind::Unary(UnaryOp::Plus, operand) => self.of(operand),
            ExprKind::Unary(UnaryOp::Minus, operand) => self.of(operand).negated(),
            ExprKind::Select { then, otherwise, .. } => self.union([then, otherwise])?,
            ExprKind::Binary { left, right, .. } if is_matrix(left) || is_matrix(right) => return None,
            ExprKind::Binary { op, left, right, .. } => {
                let (a, b) = (self.of(left), self.of(right));
                match op {
                    BinaryOp::Add => a.plus(b),
                    BinaryOp::Subtract => a.plus(b.negated()),
                    BinaryOp::Multiply if self.are_same(left, right) => a.size().times(a.size()),
                    BinaryOp::Multiply => a.times(b),
                    BinaryOp::Divide if b.excludes_zero() => a.times(range(1.0 / b.high, 1.0 / b.low)),
                    BinaryOp::Remainder if a.low >= 0.0 && b.low > 0.0 => range(0.0, b.high - 1.0),
                    BinaryOp::BitAnd if b.low >= 0.0 => range(0.0, b.high),
                    BinaryOp::ShiftRight if a.low >= 0.0 => range(0.0, a.high),
                    _ => return None,
                }
            }
            // A matrix that is made from less is filled up with zeros and ones.
            ExprKind::Call(Callee::Constructor, _) if is_matrix(expr) => return None,
            ExprKind::Call(Callee::Constructor, ref parts) => self.union(parts.iter().copied())?,
            ExprKind::Call(Callee::BuiltIn(name), ref arguments) => self.of_built_in(name, arguments)?,
            ExprKind::Call(Callee::Function(function), _) => {
                let StmtKind::Block(body) = &shader[shader[function].body?].kind else { return None };
                let (&last, earlier) = body.split_last()?;
                let StmtKind::Return(Some(value)) = shader[last].kind else { return None };
                earlier.iter().all(|&it| shader.jumps_out_of(it).is_empty()).then(|| self.of(value))?
            }
            _ => return None,
        })
    }

    fn of_variable(&mut self, name: ExprId, variable: VariableId) -> Option<Range> {
        let (shader, declared) = (self.shader, &self.shader[variable]);
        if let Some(value) = self.sole_value(variable) {
            return Some(self.of(value));
        } else if let Some(counter) = shader.counter_named_by(name) {
            return Some(range(counter.bounds().0, counter.bounds().1));
        } else if declared.storage == Storage::InParameter && !shader.is_written(variable) {
            let function = declared.function.filter(|&it| !shader[it].is_subroutine)?;
            let position = shader[function].parameters.iter().position(|&it| it == variable)?;
            let calls = shader.calls_of(function).iter().filter(|&&call| shader.runs(call) != Runs::Never);
            return self.union(calls.filter_map(|&call| shader[call].kind.operands().nth(position)));
        }
        matches!(&*declared.name, "gl_VertexID" | "gl_InstanceID" | "gl_PointCoord").then_some(NOT_NEGATIVE)
    }

    fn of_built_in(&mut self, name: &str, arguments: &[ExprId]) -> Option<Range> {
        let mut argument = |at: usize| Some(self.of(*arguments.get(at)?));
        Some(match name {
            "abs" => argument(0)?.size(),
            "max" => argument(0)?.at_least(argument(1)?),
            "min" => argument(0)?.at_most(argument(1)?),
            "clamp" => argument(0)?.at_least(argument(1)?).at_most(argument(2)?),
            "floor" => argument(0)?.map(f64::floor),
            "ceil" => argument(0)?.map(f64::ceil),
            "sqrt" => argument(0)?.at_least(range(0.0, 0.0)).map(f64::sqrt),
            "exp" => argument(0)?.map(f64::exp),
            "exp2" => argument(0)?.map(f64::exp2),
            "mod" => range(0.0, argument(1).filter(|it| it.low > 0.0)?.high),
            "mix" if argument(2)?.is_within(0.0, 1.0) => argument(0)?.or(argument(1)?),
            "fract" | "step" | "smoothstep" => range(0.0, 1.0),
            "sign" => range(-1.0, 1.0),
            // Rounding can take these a little past 1.
            "sin" | "cos" | "normalize" => range(-1.001, 1.001),
            "length" | "distance" | "pow" | "inversesqrt" | "fwidth" | "acos" => NOT_NEGATIVE,
            "dot" if argument(0)?.low >= 0.0 && argument(1)?.low >= 0.0 => NOT_NEGATIVE,
            "dot" if self.are_same(arguments[0], *arguments.get(1)?) => NOT_NEGATIVE,
            _ => return None,
        })
    }
}

impl Shader {
    /// Whether writing an expression twice changes nothing, and reads nothing that a guard should have kept it from.
    pub(super) fn is_plain(&self, expr: ExprId) -> bool {
        self.is_repeatable(expr, &|index| self[index].is_constant || self.counter_named_by(index).is_some())
    }
}
