//! Carries a state along every path through each function, and notes where a value may be lacking.
//!
//! A first round, from callees to callers, sums up what each function does to the globals. A second goes the other way,
//! and starts each function with what all its calls have in common.

use super::plan::Plan;
use super::state::{Paths, State, join};
use crate::ShaderStage;
use crate::flow::{Counter, Direction, Part, Shader};
use crate::tree::{BinaryOp, Callee, ExprId, ExprKind, FunctionId, Loop, StmtId, StmtKind, UnaryOp, VariableId};
use std::collections::{BTreeMap, BTreeSet};

/// The walk gives up after this much work for each token, so that its time is linear.
const FUEL_FOR_A_TOKEN: usize = 100;
const LEAST_FUEL: usize = 4_000_000;
/// Loops whose counter picks elements are walked turn by turn, for this many tokens in all.
const MOST_UNROLLED: u64 = 200_000;

/// By component of a value that is read, or by cell of a variable that leaves.
#[derive(Clone, Debug)]
pub struct Gaps {
    /// On some path.
    pub perhaps: Vec<bool>,
    /// On every path.
    pub surely: Vec<bool>,
    /// Whether no path has set any part of the variable.
    pub is_whole: bool,
}

#[derive(Default)]
pub struct Notes {
    /// Every read that is reached, also those that lack nothing.
    pub reads: BTreeMap<(VariableId, ExprId), Gaps>,
    pub leaving: BTreeMap<VariableId, (Gaps, BTreeSet<StmtId>)>,
    /// The functions whose end is reached with no result, and those that return one somewhere.
    pub fall_off: BTreeSet<FunctionId>,
    pub returning: BTreeSet<FunctionId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Only to learn what a loop may write.
    Writes,
    Summary,
    Notes,
}

struct Walk<'a> {
    shader: &'a Shader,
    plan: &'a Plan<'a>,
    purpose: Purpose,
    function: FunctionId,
    main: Option<FunctionId>,
    /// Has every cell set that the code walked so far may write.
    written: State,
    breaks: Paths,
    continues: Paths,
    returns: Paths,
    /// The counters of the loops that are walked turn by turn.
    counters: Vec<(VariableId, f64)>,
    /// By function: what it makes of unset globals, and the globals that it starts with.
    effects: Vec<Paths>,
    entries: Vec<Paths>,
    notes: Notes,
    fuel: usize,
    unrolled: u64,
}

/// `None` if the shader takes too much work.
pub fn all(plan: &Plan) -> Option<Notes> {
    let (shader, order, globals) = (plan.shader, plan.callers_first(), plan.global_cells);
    let fuel = LEAST_FUEL + FUEL_FOR_A_TOKEN * shader.tokens.len();
    let mut walk = Walk {
        shader,
        plan,
        purpose: Purpose::Summary,
        function: FunctionId(0),
        main: shader.main(),
        written: State::default(),
        breaks: None,
        continues: None,
        returns: None,
        counters: Vec::new(),
        effects: vec![None; shader.functions.len()],
        entries: vec![None; shader.functions.len()],
        notes: Notes::default(),
        fuel: fuel.checked_sub(plan.function_cells.iter().map(|&cells| cells as usize / 4).sum())?,
        unrolled: 0,
    };
    walk.effects.fill(Some(State::unknown(globals)));
    for &id in order.iter().rev().filter(|&&id| shader[id].body.is_some() && !shader.calls_of(id).is_empty()) {
        let mut effect = walk.body(id, &State::default());
        effect.iter_mut().for_each(|effect| effect.allow(&walk.written));
        walk.effects[id.index()] = effect.map(|it| it.resized(globals));
    }
    (walk.purpose, walk.unrolled) = (Purpose::Notes, 0);
    if let Some(main) = walk.main {
        walk.written = State::unset(globals);
        let initializers = shader.variables.iter().filter(|it| it.function.is_none()).filter_map(|it| it.initializer);
        let mut paths = Some(State::unset(globals));
        initializers.for_each(|it| walk.expression(it, &mut paths));
        walk.entries[main.index()] = paths;
    }
    let is_partial = shader.is_partial();
    for id in order {
        let is_called_unseen = shader[id].is_subroutine || is_partial && Some(id) != walk.main;
        let entry = if is_called_unseen { Some(State::unknown(globals)) } else { walk.entries[id.index()].take() };
        entry.map(|entry| walk.body(id, &entry));
    }
    (walk.fuel > 0).then_some(walk.notes)
}

impl Gaps {
    fn add(&mut self, other: &Self) {
        self.perhaps.iter_mut().zip(&other.perhaps).for_each(|(own, other)| *own |= other);
        self.surely.iter_mut().zip(&other.surely).for_each(|(own, other)| *own &= other);
        self.is_whole &= other.is_whole;
    }
}

impl Walk<'_> {
    fn spend(&mut self, work: usize) {
        self.fuel = self.fuel.saturating_sub(work);
    }

    fn copy(&mut self, paths: &Paths) -> Paths {
        self.spend(paths.as_ref().map_or(0, State::words));
        paths.clone()
    }

    fn value_of(&self, expr: ExprId) -> Option<f64> {
        let named = |name| self.counters.iter().find(|it| Some(it.0) == self.shader.root(name)).map(|it| it.1);
        if self.counters.is_empty() { self.shader[expr].value } else { self.shader.value_given(expr, &named) }
    }

    /// Gives the state in which the function returns.
    fn body(&mut self, function: FunctionId, entry: &State) -> Paths {
        let (body, cells) = (self.shader[function].body?, self.plan.function_cells[function.index()]);
        (self.function, self.written) = (function, State::unset(cells));
        let mut paths = Some(entry.resized(cells));
        self.statement(body, &mut paths);
        if paths.is_some() && self.purpose == Purpose::Notes {
            self.notes.fall_off.insert(function);
        }
        self.leave(body, paths);
        self.returns.take()
    }

    fn leave(&mut self, exit: StmtId, paths: Paths) {
        let (shader, plan) = (self.shader, self.plan);
        let is_end = Some(self.function) == self.main && shader.stage != ShaderStage::Geometry;
        let leaving = if is_end { &plan.outputs } else { &shader[self.function].parameters };
        leaving.iter().for_each(|&variable| self.pass_on(variable, exit, &paths));
        self.returns = join(self.returns.take(), paths);
    }

    fn pass_on(&mut self, variable: VariableId, exit: StmtId, paths: &Paths) {
        let slot = self.plan.slots[variable.index()].clone();
        self.spend(1 + slot.len());
        let Some(state) = paths.as_ref().filter(|_| self.purpose == Purpose::Notes && self.fuel > 0) else { return };
        let perhaps: Vec<_> = slot.clone().map(|cell| state.may_be_unset(cell)).collect();
        let surely: Vec<_> = slot.map(|cell| !state.may_be_set(cell)).collect();
        let gaps = Gaps { is_whole: !surely.contains(&false), perhaps, surely };
        let (all, exits) = self.notes.leaving.entry(variable).or_insert_with(|| (gaps.clone(), BTreeSet::new()));
        all.add(&gaps);
        exits.extend(gaps.perhaps.contains(&true).then_some(exit));
    }

    fn statement(&mut self, stmt: StmtId, paths: &mut Paths) {
        let shader = self.shader;
        self.spend(1);
        if paths.is_none() || self.fuel == 0 {
            return;
        }
        match &shader[stmt].kind {
            StmtKind::Empty | StmtKind::Case(_) => {}
            StmtKind::Declare(variables) => variables.iter().for_each(|&it| self.declare(it, paths)),
            &StmtKind::Expr(expr) => self.expression(expr, paths),
            StmtKind::Block(body) => body.iter().for_each(|&inner| self.statement(inner, paths)),
            &StmtKind::If { condition, then, otherwise } => {
                let mut skipped = self.condition(condition, paths);
                self.statement(then, paths);
                otherwise.inspect(|&it| self.statement(it, &mut skipped));
                *paths = join(paths.take(), skipped);
            }
            StmtKind::Switch { selector, body } => self.switch(*selector, body, paths),
            &StmtKind::Loop(head) => self.repetition(stmt, head, paths),
            StmtKind::Break => self.breaks = join(self.breaks.take(), paths.take()),
            StmtKind::Continue => self.continues = join(self.continues.take(), paths.take()),
            StmtKind::Return(value) => {
                value.inspect(|&it| self.expression(it, paths));
                self.notes.returning.insert(self.function);
                self.leave(stmt, paths.take());
            }
            StmtKind::Discard => *paths = None,
        }
    }

    fn declare(&mut self, variable: VariableId, paths: &mut Paths) {
        let (initializer, slot) = (self.shader[variable].initializer, self.plan.slots[variable.index()].clone());
        initializer.inspect(|&it| self.expression(it, paths));
        self.spend(slot.len());
        let Some(state) = paths else { return };
        slot.for_each(|cell| if initializer.is_some() { state.set(cell, true) } else { state.clear(cell) });
    }

    fn switch(&mut self, selector: ExprId, body: &[StmtId], paths: &mut Paths) {
        self.expression(selector, paths);
        let (entry, outer, mut has_default) = (paths.take(), self.breaks.take(), false);
        for &stmt in body {
            if let StmtKind::Case(label) = self.shader[stmt].kind {
                has_default |= label.is_none();
                *paths = join(paths.take(), self.copy(&entry));
            }
            self.statement(stmt, paths);
        }
        let breaks = std::mem::replace(&mut self.breaks, outer);
        *paths = join(join(paths.take(), breaks), entry.filter(|_| !has_default));
    }

    fn repetition(&mut self, stmt: StmtId, head: Loop, paths: &mut Paths) {
        head.start.inspect(|&it| self.statement(it, paths));
        let outer = (self.breaks.take(), self.continues.take());
        let counter = self.shader.counter(stmt);
        if let Some(counter) = counter.filter(|it| it.turns == 0 || self.may_unroll(it)) {
            for turn in 0..counter.turns {
                self.counters.push((counter.variable, counter.first + counter.step * f64::from(turn)));
                self.turn(head, paths);
                self.counters.pop();
            }
        } else {
            self.allow_later_turns(head, paths);
            // A later turn starts with no less set than the first, so one walk stands for all.
            let test = head.condition.filter(|_| !head.tests_last && counter.is_none());
            let skipped = test.and_then(|it| self.condition(it, paths));
            self.turn(head, paths);
            let ended = head.condition.and_then(|it| self.condition(it, paths));
            *paths = join(skipped, ended);
        }
        *paths = join(paths.take(), self.breaks.take());
        (self.breaks, self.continues) = outer;
    }

    fn may_unroll(&mut self, counter: &Counter) -> bool {
        let total = self.unrolled + u64::from(counter.turns) * self.shader[counter.body].tokens.len() as u64;
        let helps = self.purpose != Purpose::Writes && self.plan.is_in_index[counter.variable.index()];
        (helps && total <= MOST_UNROLLED).then(|| self.unrolled = total).is_some()
    }

    fn turn(&mut self, head: Loop, paths: &mut Paths) {
        self.statement(head.body, paths);
        *paths = join(paths.take(), self.continues.take());
        head.step.inspect(|&it| self.expression(it, paths));
    }

    /// Whatever a loop writes may be set from its start on.
    fn allow_later_turns(&mut self, head: Loop, paths: &mut Paths) {
        if self.purpose != Purpose::Notes {
            return;
        }
        let mut trial = self.copy(paths);
        (self.purpose, self.written) = (Purpose::Writes, State::unset(self.plan.function_cells[self.function.index()]));
        self.turn(head, &mut trial);
        head.condition.inspect(|&it| self.expression(it, &mut trial));
        (self.purpose, self.breaks) = (Purpose::Notes, None);
        paths.iter_mut().for_each(|state| state.allow(&self.written));
    }

    /// Leaves the paths on which it holds, and gives the others.
    fn condition(&mut self, expr: ExprId, paths: &mut Paths) -> Paths {
        match (self.value_of(expr), &self.shader[expr].kind) {
            (Some(value), _) => paths.take_if(|_| value == 0.0),
            (_, &ExprKind::Binary { op: BinaryOp::And, left, right, .. }) => {
                join(self.condition(left, paths), self.condition(right, paths))
            }
            (_, &ExprKind::Binary { op: BinaryOp::Or, left, right, .. }) => {
                let mut rest = self.condition(left, paths);
                let failed = self.condition(right, &mut rest);
                *paths = join(paths.take(), rest);
                failed
            }
            (_, &ExprKind::Unary(UnaryOp::Not, operand)) => {
                let failed = self.condition(operand, paths);
                std::mem::replace(paths, failed)
            }
            _ => {
                self.expression(expr, paths);
                self.copy(paths)
            }
        }
    }

    fn expression(&mut self, expr: ExprId, paths: &mut Paths) {
        let shader = self.shader;
        self.spend(1);
        if !self.plan.is_relevant[expr.index()] || paths.is_none() || self.fuel == 0 {
            return;
        }
        match shader[expr].kind {
            ExprKind::Length(_) => {}
            ExprKind::Variable(_) | ExprKind::Member(..) | ExprKind::Swizzle(..) | ExprKind::Index { .. } => {
                self.indices(expr, paths);
                self.read(expr, paths);
            }
            ExprKind::Assign { op: None, target, value, .. } => {
                self.expression(value, paths);
                self.indices(target, paths);
                // What is computed from its own lack of a value has none either.
                if !shader.is_computed_from(value, target) {
                    self.write(target, paths);
                }
            }
            ExprKind::Select { condition, then, otherwise } => {
                let mut skipped = self.condition(condition, paths);
                self.expression(then, paths);
                self.expression(otherwise, &mut skipped);
                *paths = join(paths.take(), skipped);
            }
            ExprKind::Binary { op: BinaryOp::And | BinaryOp::Or, .. } => {
                let failed = self.condition(expr, paths);
                *paths = join(paths.take(), failed);
            }
            ExprKind::Call(callee, ref arguments) => self.call(expr, callee, arguments, paths),
            ref kind => kind.operands().for_each(|operand| self.expression(operand, paths)),
        }
    }

    /// Evaluates all of an expression such as `a[i].b[j]` but the variable.
    fn indices(&mut self, mut expr: ExprId, paths: &mut Paths) {
        while let Some(base) = self.shader[expr].kind.base() {
            if let ExprKind::Index { index, .. } = self.shader[expr].kind {
                self.expression(index, paths);
            }
            expr = base;
        }
        if !matches!(self.shader[expr].kind, ExprKind::Variable(_)) {
            self.expression(expr, paths);
        }
    }

    fn call(&mut self, call: ExprId, callee: Callee, arguments: &[ExprId], paths: &mut Paths) {
        let (shader, plan) = (self.shader, self.plan);
        let directed = arguments.iter().enumerate().map(|(at, &it)| (it, shader.direction(callee, at)));
        for (argument, direction) in directed.clone() {
            if direction == Direction::Out { self.indices(argument, paths) } else { self.expression(argument, paths) }
        }
        match callee {
            Callee::Function(function) => {
                self.spend(self.written.words());
                if self.purpose == Purpose::Notes {
                    let entry = paths.as_ref().map(|it| it.resized(plan.global_cells));
                    self.entries[function.index()] = join(self.entries[function.index()].take(), entry);
                }
                let Some(effect) = &self.effects[function.index()] else { return *paths = None };
                paths.iter_mut().for_each(|state| state.then(effect));
                self.written.allow(effect);
            }
            Callee::Subroutine(uniform) => {
                self.expression(uniform, paths);
                self.spend(self.written.words());
                let effect = State::unknown(plan.global_cells);
                paths.iter_mut().chain([&mut self.written]).for_each(|state| state.allow(&effect));
            }
            Callee::BuiltIn("EmitVertex" | "EmitStreamVertex") => {
                let Some(exit) = shader.statement_of(call) else { return };
                plan.outputs.iter().for_each(|&output| self.pass_on(output, exit, paths));
            }
            _ => {}
        }
        // If the callee leaves a parameter unset, that is blamed and the argument is not.
        directed.filter(|it| it.1 != Direction::In).for_each(|(argument, _)| self.write(argument, paths));
    }

    /// With the cells numbered as in a state.
    fn part(&mut self, whole: ExprId) -> Option<(VariableId, Part)> {
        let variable = self.shader.root(whole)?;
        let slot = Some(&self.plan.slots[variable.index()]).filter(|slot| !slot.is_empty())?;
        let mut part = self.plan.cells.part(whole, |index| self.value_of(index));
        // An array's length may grow between its declarations.
        part.cells.iter_mut().for_each(|cell| *cell = (slot.start + *cell).min(slot.end - 1));
        self.spend(part.cells.len() + slot.len() / 8);
        Some((variable, part))
    }

    fn read(&mut self, whole: ExprId, paths: &Paths) {
        let Some(state) = paths.as_ref().filter(|_| self.purpose == Purpose::Notes) else { return };
        let Some((variable, part)) = self.part(whole) else { return };
        let perhaps = part.components(|cell| !state.may_be_unset(cell)).into_iter().map(|is_set| !is_set).collect();
        let surely = part.components(|cell| !state.may_be_set(cell));
        let mut slot = self.plan.slots[variable.index()].clone();
        let is_whole = !surely.contains(&false) && !slot.any(|cell| state.may_be_set(cell));
        let gaps = Gaps { perhaps, surely, is_whole };
        self.notes.reads.entry((variable, whole)).and_modify(|all| all.add(&gaps)).or_insert(gaps);
    }

    fn write(&mut self, target: ExprId, paths: &mut Paths) {
        let (Some((_, part)), Some(state)) = (self.part(target), paths) else { return };
        for cell in part.cells {
            state.set(cell, part.is_exact);
            self.written.set(cell, false);
        }
    }
}
