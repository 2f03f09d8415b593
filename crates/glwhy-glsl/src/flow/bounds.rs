//! Finds the indices that leave their array for values that the text itself gives: constants, the counters of loops,
//! and such values passed on through variables and parameters.

use super::{Runs, Shader};
use crate::tree::{BinaryOp, ExprId, ExprKind, StmtKind, Storage, VariableId};
use std::cell::Cell;

/// The most variables and calls that a value is followed back through.
const DEEPEST: u32 = 4;
const MOST_CASES: usize = 32;
const MOST_STRAYS: usize = 20;
/// For all the indices of a shader together.
const FUEL: usize = 200_000;

#[derive(Clone, Debug)]
pub struct StrayIndex {
    /// An [`ExprKind::Index`].
    pub access: ExprId,
    pub value: f64,
    pub length: u32,
    /// Where the value comes from, nearest first.
    pub origins: Vec<Origin>,
    /// Whether a compile gets a warning for it.
    pub is_proven: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Origin {
    pub variable: VariableId,
    pub value: f64,
    /// A loop's condition or first value, or an argument.
    pub expr: ExprId,
}

/// Values that some variables have at one time.
#[derive(Clone, Default)]
struct Case {
    origins: Vec<Origin>,
    /// Whether a jump or a branch may keep it from coming about.
    is_doubtful: bool,
}

struct Search<'a> {
    shader: &'a Shader,
    fuel: Cell<usize>,
}

pub fn strays(shader: &Shader) -> Vec<StrayIndex> {
    let search = Search { shader, fuel: Cell::new(FUEL) };
    let running = shader.expr_ids().filter(|&it| shader.runs(it) != Runs::Never);
    running.filter_map(|it| search.stray(it)).take(MOST_STRAYS).collect()
}

impl Search<'_> {
    fn spend(&self, work: usize) -> Option<()> {
        self.fuel.set(self.fuel.get().saturating_sub(work));
        (self.fuel.get() > 0).then_some(())
    }

    fn stray(&self, access: ExprId) -> Option<StrayIndex> {
        let shader = self.shader;
        let ExprKind::Index { base, index, .. } = shader[access].kind else { return None };
        let length = shader[base].ty.length()?;
        let is_outside = |value: &f64| !(0.0..f64::from(length)).contains(value);
        if shader[index].value.is_some_and(|it| !is_outside(&it)) {
            return None;
        }
        let cases = self.cases(&[index], DEEPEST)?.into_iter();
        let outside = cases.filter_map(|case| Some((self.value(index, &case, DEEPEST).filter(is_outside)?, case)));
        let (value, case) = outside.min_by_key(|(_, case)| case.is_doubtful)?;
        let is_sure = !case.is_doubtful && shader.is_meant_to_run(access);
        if !is_sure && self.may_be_guarded(index, &case) {
            return None;
        }
        let whole = shader.whole_of(access);
        let is_written = shader.root(whole).is_some_and(|it| {
            self.spend(shader.uses(it).len());
            shader.uses(it).iter().any(|it| it.whole == whole && it.writes)
        });
        // Each trace has fuel of its own.
        self.spend(FUEL / MOST_STRAYS / 2)?;
        let is_proven = is_sure && (is_written || shader.surely_matters(whole));
        let matters = is_written || shader.may_matter(super::Node::Value(access));
        matters.then_some(StrayIndex { access, value, length, origins: case.origins, is_proven })
    }

    /// The initialiser of a variable that keeps it.
    fn definition(&self, variable: VariableId) -> Option<ExprId> {
        let declared = &self.shader[variable];
        let is_own = declared.function.is_some() || declared.qualifiers.has("const");
        declared.initializer.filter(|_| is_own && !self.shader.is_written(variable))
    }

    fn value(&self, expr: ExprId, case: &Case, depth: u32) -> Option<f64> {
        self.shader.value_given(expr, &|name| {
            self.spend(1)?;
            let variable = self.shader.root(name)?;
            let given = case.origins.iter().find(|it| it.variable == variable).map(|it| it.value);
            given.or_else(|| self.value(self.definition(variable)?, case, depth.checked_sub(1)?))
        })
    }

    /// The names that these expressions are made from, also through variables that keep their initialisers.
    fn names(&self, exprs: &[ExprId]) -> Option<Vec<(ExprId, VariableId)>> {
        let (mut names, mut pending) = (Vec::<(ExprId, VariableId)>::new(), exprs.to_vec());
        while let Some(expr) = pending.pop() {
            self.spend(1 + names.len())?;
            match self.shader[expr].kind {
                _ if self.shader[expr].value.is_some() => {}
                ExprKind::Variable(variable) if names.iter().any(|it| it.1 == variable) => {}
                ExprKind::Variable(variable) => {
                    names.push((expr, variable));
                    pending.extend(self.definition(variable));
                }
                ExprKind::Unary(..) | ExprKind::Binary { .. } | ExprKind::Call(..) if self.is_integer(expr) => {
                    pending.extend(self.shader[expr].kind.operands());
                }
                _ => {}
            }
        }
        Some(names)
    }

    fn is_integer(&self, expr: ExprId) -> bool {
        self.shader[expr].ty.shape().is_some_and(|it| it.scalar.is_integer())
    }

    /// For expressions that are evaluated together: the first and last turn of each loop, at each call.
    fn cases(&self, exprs: &[ExprId], depth: u32) -> Option<Vec<Case>> {
        let (shader, names) = (self.shader, self.names(exprs)?);
        let is_passed = |&it: &VariableId| shader[it].storage == Storage::InParameter && !shader.is_written(it);
        let parameters: Vec<_> = names.iter().map(|it| it.1).filter(is_passed).collect();
        let mut cases = self.passed(&parameters, depth).filter(|it| !it.is_empty()).unwrap_or(vec![Case::default()]);
        for counter in names.iter().filter_map(|it| shader.counter_named_by(it.0)).filter(|it| it.turns > 0) {
            let last = counter.first + counter.step * f64::from(counter.turns - 1);
            let ends = [(last, counter.test, !counter.is_unbroken), (counter.first, counter.start, false)];
            let with = |case: &Case, (value, expr, is_doubtful): (f64, ExprId, bool)| Case {
                origins: [&[Origin { variable: counter.variable, value, expr }], &case.origins[..]].concat(),
                is_doubtful: is_doubtful || case.is_doubtful,
            };
            cases = cases.iter().flat_map(|case| ends.map(|end| with(case, end))).take(MOST_CASES).collect();
            self.spend(cases.len())?;
        }
        Some(cases)
    }

    fn passed(&self, parameters: &[VariableId], depth: u32) -> Option<Vec<Case>> {
        let (shader, depth) = (self.shader, depth.checked_sub(1)?);
        let function = shader[*parameters.first()?].function?;
        let mut all = Vec::new();
        for &call in shader.calls_of(function).iter().filter(|&&it| shader.runs(it) != Runs::Never).take(MOST_CASES) {
            let pairs = shader[function].parameters.iter().copied().zip(shader[call].kind.operands());
            let (variables, arguments): (Vec<_>, Vec<_>) = pairs.filter(|it| parameters.contains(&it.0)).unzip();
            for case in self.cases(&arguments, depth)? {
                let origin =
                    |(&variable, &expr)| Some(Origin { variable, value: self.value(expr, &case, DEEPEST)?, expr });
                let origins = variables.iter().zip(&arguments).filter_map(origin).chain(case.origins.iter().copied());
                let is_doubtful = case.is_doubtful || !shader.is_meant_to_run(call);
                all.push(Case { origins: origins.collect(), is_doubtful });
            }
        }
        all.truncate(MOST_CASES);
        Some(all)
    }

    /// Whether any code but a counted loop's own condition tests a variable that the index comes from.
    fn may_be_guarded(&self, index: ExprId, case: &Case) -> bool {
        use BinaryOp::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        let shader = self.shader;
        let is_test = |expr: ExprId| match (&shader[expr].kind, shader.statement_of(expr)) {
            (_, Some(stmt)) if shader.counter(stmt).is_some() => false,
            (_, Some(stmt)) if matches!(shader[stmt].kind, StmtKind::Switch { .. }) => true,
            (ExprKind::Binary { op, .. }, _) => {
                [Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual].contains(op)
            }
            _ => false,
        };
        let names = self.names(&[index]).unwrap_or_default().into_iter().map(|it| it.1);
        let mut uses = names.chain(case.origins.iter().map(|it| it.variable)).flat_map(|it| shader.uses(it));
        uses.any(|it| self.spend(4).is_none() || shader.around(it.name).take(4).any(is_test))
    }
}
