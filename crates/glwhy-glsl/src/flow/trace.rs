//! Follows the components of one bad value to an output.
//!
//! Unlike the dependence graph it errs towards too little, so that it can back a warning: a value is lost wherever the
//! text overwrites it, and wherever its way is unclear.

use super::cells::Cells;
use super::dependence::{Node, has_effect};
use super::uses::Direction;
use super::{Runs, Shader};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, FunctionId, StmtKind, Storage, UnaryOp, VariableId};
use std::collections::HashSet;

/// For all the traces of a shader together.
const FUEL: usize = 400_000;

/// Built-in functions whose result has each component from the same one of the arguments.
const BY_COMPONENT: &str = "\
    abs acos asin atan ceil clamp cos dFdx dFdy degrees equal exp exp2 floatBitsToInt floatBitsToUint floor fma \
    fract fwidth greaterThan greaterThanEqual intBitsToFloat inversesqrt isinf isnan lessThan lessThanEqual log log2 \
    max min mix mod not notEqual pow radians round roundEven sign sin smoothstep sqrt step tan tanh trunc \
    uintBitsToFloat";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Value(ExprId),
    /// In a variable, from a token on.
    Stored(VariableId, u32),
    /// In an `out` parameter or an output, when its function ends.
    Leaving(VariableId),
    Result(FunctionId),
}

/// Through which code a value is followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Through {
    MeantToRun,
    AnyThatMayRun,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Trail {
    spot: Spot,
    marks: Vec<bool>,
    /// Whether these are the components that were left over when others were set. Those are often never looked at.
    is_remainder: bool,
    /// The calls that it went in by.
    calls: Vec<ExprId>,
}

pub struct Tracer<'a> {
    shader: &'a Shader,
    cells: &'a Cells<'a>,
    through: Through,
    pending: Vec<Trail>,
    fuel: usize,
}

impl<'a> Tracer<'a> {
    pub fn new(shader: &'a Shader, cells: &'a Cells<'a>) -> Self {
        Self { shader, cells, through: Through::MeantToRun, pending: Vec::new(), fuel: FUEL }
    }

    /// Whether the marked components bear on an output, on memory or on a branch that does.
    pub fn does_harm(&mut self, spot: Spot, marks: &[bool], is_remainder: bool, through: Through) -> bool {
        (self.through, self.pending) =
            (through, vec![Trail { spot, marks: marks.into(), is_remainder, calls: vec![] }]);
        let mut seen = HashSet::new();
        while let Some(trail) = self.pending.pop().filter(|_| self.fuel > 0) {
            self.fuel = self.fuel.saturating_sub(4 + trail.marks.len() / 4 + trail.calls.len());
            if trail.marks.contains(&true) && seen.insert(trail.clone()) && self.step(trail) {
                return true;
            }
        }
        false
    }

    fn follows(&self, expr: ExprId) -> bool {
        match self.through {
            Through::MeantToRun => self.shader.is_meant_to_run(expr),
            Through::AnyThatMayRun => self.shader.runs(expr) != Runs::Never,
        }
    }

    fn step(&mut self, trail: Trail) -> bool {
        let shader = self.shader;
        match trail.spot {
            Spot::Value(expr) => self.follows(expr) && self.value(expr, trail),
            Spot::Stored(variable, _) if matches!(shader[variable].storage, Storage::Buffer) => !trail.is_remainder,
            Spot::Stored(variable, from) => self.stored(variable, from, trail),
            Spot::Leaving(variable) => self.leaving(variable, trail),
            Spot::Result(function) => {
                for (call, rest) in self.back_from(function, &trail) {
                    self.pending.push(Trail { spot: Spot::Value(call), ..rest });
                }
                false
            }
        }
    }

    fn back_from(&mut self, function: FunctionId, trail: &Trail) -> Vec<(ExprId, Trail)> {
        let mut rest = trail.clone();
        let calls = rest.calls.pop().map_or_else(|| self.shader.calls_of(function).to_vec(), |call| vec![call]);
        self.fuel = self.fuel.saturating_sub(calls.len() * (1 + trail.marks.len() / 4));
        let followed = calls.into_iter().filter(|&call| self.fuel > 0 && self.follows(call));
        followed.map(|call| (call, rest.clone())).collect()
    }

    fn leaving(&mut self, variable: VariableId, trail: Trail) -> bool {
        let shader = self.shader;
        let declared = &shader[variable];
        if let (Storage::OutParameter | Storage::InOutParameter, Some(function)) = (declared.storage, declared.function)
        {
            let position = shader[function].parameters.iter().position(|&it| it == variable);
            for (call, rest) in self.back_from(function, &trail) {
                position.and_then(|at| shader[call].kind.operands().nth(at)).inspect(|&it| self.store(it, call, rest));
            }
            return false;
        }
        // The next stage or the target may have no use for the later components.
        declared.storage == Storage::Output
            && (!trail.is_remainder || trail.marks[0] || &*declared.name == "gl_Position")
    }

    fn store(&mut self, target: ExprId, writer: ExprId, trail: Trail) {
        let shader = self.shader;
        let Some(variable) = shader.root(target) else { return };
        let part = self.cells.part(target, |index| shader[index].value);
        let mut marks = vec![false; self.cells.count(&shader[variable].ty)];
        for (&cell, &is_marked) in part.cells.iter().zip(trail.marks.iter().cycle()) {
            marks.get_mut(cell as usize).into_iter().for_each(|mark| *mark |= is_marked);
        }
        if part.is_exact || self.through == Through::AnyThatMayRun {
            self.pending.push(Trail { spot: Spot::Stored(variable, shader[writer].tokens.end), marks, ..trail });
        }
    }

    fn stored(&mut self, variable: VariableId, from: u32, mut trail: Trail) -> bool {
        let (shader, cells) = (self.shader, self.cells);
        let (uses, is_global) = (shader.uses(variable), shader[variable].function.is_none());
        let is_strict = self.through == Through::MeantToRun;
        self.fuel = self.fuel.saturating_sub(uses.len() * (1 + trail.marks.len() / 16));
        if self.fuel == 0 {
            return false;
        }
        let home = shader.functions.iter().find(|it| is_global && it.tokens.contains(&from)).map(|it| &it.tokens);
        let is_elsewhere = |name: ExprId| is_global && !home.is_some_and(|it| it.contains(&shader[name].tokens.start));
        let part = |whole: ExprId| cells.part(whole, |index| shader[index].value);
        // What happens to it, by the token at which it does. Another function may run at any time.
        let mut events = Vec::new();
        for it in uses.iter().filter(|it| shader.runs(it.name) != Runs::Never) {
            let (start, is_elsewhere) = (shader[it.name].tokens.start, is_elsewhere(it.name));
            let Some(writer) = shader.parent(it.whole).or(Some(it.whole)).filter(|_| start >= from || is_elsewhere)
            else {
                continue;
            };
            let replaces = it.writes && (!it.reads || matches!(shader[writer].kind, ExprKind::Call(..)));
            if replaces && (is_strict || !is_elsewhere && shader.is_meant_to_run(it.name)) {
                events.push((if is_elsewhere { 0 } else { shader[writer].tokens.end }, false, it.whole));
            }
            if it.reads && !(is_strict && is_elsewhere && shader[variable].initializer.is_some()) {
                events.push((if is_elsewhere { u32::MAX } else { start }, true, it.whole));
            }
        }
        events.sort_unstable();
        for (_, is_read, whole) in events {
            let part = part(whole);
            let is_marked = |cell: u32| trail.marks.get(cell as usize) == Some(&true);
            if is_read {
                let mut marks = part.components(|cell| is_marked(cell) == is_strict);
                marks.iter_mut().for_each(|mark| *mark = *mark == is_strict);
                self.pending.push(Trail { spot: Spot::Value(whole), marks, calls: trail.calls.clone(), ..trail });
                // Having gone to another function, it may return by any call.
                self.pending.last_mut().filter(|_| is_elsewhere(whole)).into_iter().for_each(|it| it.calls.clear());
            } else if is_strict || part.is_exact {
                trail.is_remainder |= part.cells.iter().any(|&cell| is_marked(cell));
                part.cells
                    .iter()
                    .for_each(|&cell| trail.marks.get_mut(cell as usize).into_iter().for_each(|it| *it = false));
            }
        }
        self.pending.push(Trail { spot: Spot::Leaving(variable), ..trail });
        false
    }

    /// Goes on from an expression that is a whole statement's.
    fn statement(&mut self, expr: ExprId, trail: Trail) -> bool {
        let shader = self.shader;
        let initialised = |id: &VariableId| shader[*id].initializer == Some(expr);
        let stored = |variable| Spot::Stored(variable, shader[expr].tokens.end);
        let spot = match shader.statement_of(expr).map(|stmt| &shader[stmt].kind) {
            None => {
                self.fuel = self.fuel.saturating_sub(shader.variables.len());
                shader.variable_ids().find(initialised).map(stored)
            }
            Some(StmtKind::Declare(variables)) => variables.iter().copied().find(initialised).map(stored),
            Some(StmtKind::Return(_)) => shader.function_of(expr).map(Spot::Result),
            Some(StmtKind::Expr(_)) => None,
            Some(StmtKind::Loop(head)) if head.step == Some(expr) => None,
            Some(_) => return self.decides(expr),
        };
        self.pending.extend(spot.map(|spot| Trail { spot, ..trail }));
        false
    }

    fn decides(&self, expr: ExprId) -> bool {
        self.shader.may_matter(Node::Value(expr))
    }

    fn value(&mut self, expr: ExprId, trail: Trail) -> bool {
        let (shader, is_strict) = (self.shader, self.through == Through::MeantToRun);
        let Some(parent) = shader.parent(expr) else { return self.statement(expr, trail) };
        let width = self.cells.count(&shader[parent].ty);
        let is_matrix = |it: ExprId| shader[it].ty.shape().is_some_and(|shape| shape.is_matrix());
        let same = || if trail.marks.len() == width { trail.marks.clone() } else { vec![true; width] };
        let marks = match shader[parent].kind {
            ExprKind::Length(_) => return false,
            ExprKind::Index { index, .. } if index == expr => return self.decides(expr),
            ExprKind::Member(..) | ExprKind::Swizzle(..) | ExprKind::Index { .. } => {
                let whole = shader.whole_of(parent);
                let part = self.cells.part(whole, |index| shader[index].value);
                let marks = part.components(|cell| trail.marks.get(cell as usize) == Some(&true));
                self.pending.push(Trail { spot: Spot::Value(whole), marks, ..trail });
                return false;
            }
            ExprKind::Select { condition, .. } if condition == expr => vec![true; width],
            ExprKind::Binary { op: BinaryOp::Comma, left, .. } if left == expr => return false,
            // The other operand may settle the result.
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } if is_strict => return false,
            ExprKind::Binary { op: BinaryOp::Multiply, left, right, .. }
            | ExprKind::Assign { op: Some(BinaryOp::Multiply), target: left, value: right, .. } => {
                match [left, right].map(|it| (shader[it].value, is_matrix(it))) {
                    [(Some(0.0), _), _] | [_, (Some(0.0), _)] => return false,
                    [(_, true), _] | [_, (_, true)] => vec![true; width],
                    _ => same(),
                }
            }
            ExprKind::Call(callee, ref arguments) => {
                let Some(at) = arguments.iter().position(|&it| it == expr) else { return false };
                self.fuel = self.fuel.saturating_sub(at);
                match callee {
                    _ if shader.direction(callee, at) == Direction::Out => return false,
                    Callee::Function(function) => {
                        let calls = [&trail.calls[..], &[parent]].concat();
                        let spot = shader[function].parameters.get(at).map(|&it| Spot::Stored(it, 0));
                        self.pending.extend(spot.map(|spot| Trail { spot, calls, ..trail }));
                        return false;
                    }
                    Callee::Subroutine(_) => return false,
                    Callee::Constructor => self.constructed(parent, &arguments[..at], &trail.marks),
                    Callee::BuiltIn(name) if has_effect(name) => return !trail.is_remainder,
                    Callee::BuiltIn("mix") if is_strict && at < 2 && self.may_select(arguments) => return false,
                    Callee::BuiltIn(name) if BY_COMPONENT.split(' ').any(|it| it == name) => same(),
                    // A lookup may ignore its last coordinate.
                    Callee::BuiltIn(name) if is_strict && !trail.marks[0] && name.contains("tex") => return false,
                    Callee::BuiltIn(_) => vec![true; width],
                }
            }
            _ => same(),
        };
        let next = Trail { spot: Spot::Value(parent), marks, ..trail };
        if let ExprKind::Assign { target, .. } | ExprKind::Unary(UnaryOp::Increment | UnaryOp::Decrement, target) =
            shader[parent].kind
        {
            self.store(target, parent, next.clone());
        }
        self.pending.push(next);
        false
    }

    /// Whether a `mix` may leave out one of its ends altogether.
    fn may_select(&self, arguments: &[ExprId]) -> bool {
        let weight = arguments.last().map(|&it| &self.shader[it]);
        weight.is_some_and(|it| it.is_constant || it.ty.shape().is_some_and(|shape| !shape.scalar.is_float()))
    }

    fn constructed(&self, call: ExprId, before: &[ExprId], marks: &[bool]) -> Vec<bool> {
        let shader = self.shader;
        let (ty, first) = (&shader[call].ty, shader[call].kind.operands().next().map(|it| &shader[it].ty));
        let (width, is_alone) = (self.cells.count(ty), shader[call].kind.operands().nth(1).is_none());
        match (ty.shape(), first.and_then(|it| it.shape())) {
            (Some(_), Some(from)) if is_alone && from.components() == 1 => vec![true; width],
            (Some(to), Some(from)) if is_alone && to.is_matrix() && from.is_matrix() => {
                let cells = (0..to.columns).flat_map(|column| (0..to.rows).map(move |row| (column, row)));
                let is_marked = |at: u8| marks.get(usize::from(at)) == Some(&true);
                cells.map(|(column, row)| row < from.rows && is_marked(column * from.rows + row)).collect()
            }
            _ => {
                let start: usize = before.iter().map(|&it| self.cells.count(&shader[it].ty)).sum();
                (0..width).map(|at| at.checked_sub(start).and_then(|at| marks.get(at)) == Some(&true)).collect()
            }
        }
    }
}
