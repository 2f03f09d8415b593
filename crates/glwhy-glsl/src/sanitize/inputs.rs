//! Follows an operand back to the uniforms, textures and vertex inputs that it is made from.

use super::plan::Plan;
use crate::ShaderStage;
use crate::flow::{Runs, Shader};
use crate::tree::{Callee, ExprId, ExprKind, FunctionId, StmtKind, Storage, Type, VariableId};
use std::collections::{HashSet, VecDeque};

const MOST_STEPS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InputKind {
    /// Also a sampler or an image.
    Uniform,
    /// Of the uniform or storage block with this name.
    Member(String),
    Attribute,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Input {
    pub kind: InputKind,
    /// Its name, then members and indices. `None` is any index.
    path: Vec<Option<String>>,
}

impl Input {
    /// Whether it is, or holds, what GL names so, as in `lights[2].colour`.
    pub fn covers(&self, name: &str) -> bool {
        let name = match &self.kind {
            InputKind::Member(block) => name.strip_prefix(&format!("{block}.")).unwrap_or(name),
            _ => name,
        };
        let steps = name.split(['.', '[', ']']).filter(|it| !it.is_empty());
        steps.zip(&self.path).all(|(step, own)| own.as_ref().is_none_or(|own| own == step))
    }

    pub fn root(&self) -> &str {
        self.path.first().and_then(Option::as_deref).unwrap_or_default()
    }
}

/// What is selected from a value, the outermost step last.
type Path = Vec<Option<String>>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Origin {
    Value(ExprId),
    Variable(VariableId),
}

struct Search<'a> {
    plan: &'a Plan,
    pending: VecDeque<(ShaderStage, Origin, Path)>,
    /// The calls through which the search went into their functions.
    entered: Vec<(ShaderStage, FunctionId, ExprId)>,
    found: Vec<Input>,
}

/// The nearest come first.
pub fn behind(plan: &Plan, stage: ShaderStage, operands: &[ExprId]) -> Vec<Input> {
    let pending = operands.iter().map(|&it| (stage, Origin::Value(it), Vec::new())).collect();
    let (mut search, mut seen) = (Search { plan, pending, entered: Vec::new(), found: Vec::new() }, HashSet::new());
    while let Some(step) = search.pending.pop_front().filter(|_| seen.len() < MOST_STEPS) {
        match (seen.insert(step.clone()), plan.shader(step.0), step.1) {
            (true, Some(shader), Origin::Value(expr)) => search.value(shader, expr, step.2),
            (true, Some(shader), Origin::Variable(variable)) => search.variable(shader, variable, step.2),
            _ => {}
        }
    }
    search.found
}

/// The step that a member or an array's index takes.
fn step(shader: &Shader, expr: ExprId) -> Option<Option<String>> {
    match (&shader[expr].kind, &shader[shader[expr].kind.base()?].ty) {
        (&ExprKind::Member(_, at), &Type::Struct(id)) => {
            Some(Some(shader[id].members.get(at as usize)?.name.to_string()))
        }
        (&ExprKind::Index { index, .. }, Type::Array(..)) => Some(shader[index].value.map(|it| it.to_string())),
        _ => None,
    }
}

impl Search<'_> {
    fn follow(&mut self, shader: &Shader, expr: ExprId, path: &Path) {
        self.pending.push_back((shader.stage, Origin::Value(expr), path.clone()));
    }

    fn value(&mut self, shader: &Shader, expr: ExprId, mut path: Path) {
        let (kind, none) = (&shader[expr].kind, Vec::new());
        match *kind {
            _ if shader[expr].is_constant => {}
            ExprKind::Variable(variable) => self.pending.push_back((shader.stage, Origin::Variable(variable), path)),
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) | ExprKind::Index { base, .. } => {
                path.extend(step(shader, expr));
                self.follow(shader, base, &path);
                kind.operands().skip(1).for_each(|index| self.follow(shader, index, &none));
            }
            ExprKind::Select { then, otherwise, .. } => {
                [then, otherwise].into_iter().for_each(|it| self.follow(shader, it, &path))
            }
            ExprKind::Call(Callee::Function(function), _) => {
                self.entered.push((shader.stage, function, expr));
                for stmt in shader.stmt_ids() {
                    match shader[stmt].kind {
                        StmtKind::Return(Some(value)) if shader.function_of(value) == Some(function) => {
                            self.follow(shader, value, &path)
                        }
                        _ => {}
                    }
                }
            }
            // What a lookup gives comes from the texture, more than from the place.
            ExprKind::Call(Callee::BuiltIn(_), ref all)
                if all.first().is_some_and(|&it| matches!(shader[it].ty, Type::Opaque(_))) =>
            {
                self.follow(shader, all[0], &none)
            }
            ExprKind::Call(Callee::Constructor, ref parts) if !path.is_empty() => {
                let (wanted, members) = (
                    path.pop().flatten(),
                    match shader[expr].ty {
                        Type::Struct(id) => &shader[id].members[..],
                        _ => &[],
                    },
                );
                let is_wanted = |at: usize| members.get(at).is_none_or(|it| wanted.as_deref() == Some(&*it.name));
                (0..parts.len()).filter(|&at| is_wanted(at)).for_each(|at| self.follow(shader, parts[at], &path));
            }
            _ => kind.operands().for_each(|it| self.follow(shader, it, &none)),
        }
    }

    fn variable(&mut self, shader: &Shader, variable: VariableId, path: Path) {
        let declared = &shader[variable];
        match declared.storage {
            Storage::Input if shader.stage == ShaderStage::Fragment => {
                let vertex = self.plan.shader(ShaderStage::Vertex).filter(|_| self.plan.rewrites(ShaderStage::Vertex));
                let block =
                    |shader: &Shader, it: VariableId| Some(shader[shader[shader[it].block?].members].name.clone());
                let is_partner = |vertex: &Shader, it: VariableId| {
                    let is_instance = declared.block.is_some_and(|it| shader[it].instance.is_some());
                    vertex[it].storage == Storage::Output
                        && if is_instance {
                            block(vertex, it) == block(shader, variable)
                        } else {
                            vertex[it].name == declared.name
                        }
                };
                let output = vertex.and_then(|vertex| vertex.variable_ids().find(|&it| is_partner(vertex, it)));
                self.pending.extend(output.map(|it| (ShaderStage::Vertex, Origin::Variable(it), path)));
            }
            Storage::Input | Storage::Uniform | Storage::Buffer if declared.is_built_in() => {}
            Storage::Input | Storage::Uniform | Storage::Buffer => self.record(shader, variable, path),
            _ => self.writes(shader, variable, &path),
        }
    }

    fn record(&mut self, shader: &Shader, variable: VariableId, mut path: Path) {
        let (declared, block) = (&shader[variable], shader[variable].block.map(|it| &shader[it]));
        match block.and_then(|it| it.instance) {
            Some(_) if matches!(declared.ty, Type::Array(..)) => _ = path.pop(),
            Some(_) => {}
            None => path.push(Some(declared.name.to_string())),
        }
        path.reverse();
        let kind = match block {
            Some(block) => InputKind::Member(shader[block.members].name.to_string()),
            None if declared.storage == Storage::Input => InputKind::Attribute,
            None => InputKind::Uniform,
        };
        let input = Input { kind, path };
        if !self.found.contains(&input) {
            self.found.push(input);
        }
    }

    fn writes(&mut self, shader: &Shader, variable: VariableId, path: &Path) {
        let declared = &shader[variable];
        declared.initializer.inspect(|&it| self.follow(shader, it, path));
        if let (Some(function), Storage::InParameter | Storage::InOutParameter) = (declared.function, declared.storage)
        {
            let position = shader[function].parameters.iter().position(|&it| it == variable).unwrap_or(usize::MAX);
            let entered = self.entered.iter().filter(|it| (it.0, it.1) == (shader.stage, function)).map(|it| it.2);
            let calls = Some(entered.collect::<Vec<_>>()).filter(|it| !it.is_empty());
            let calls = calls.unwrap_or_else(|| shader.calls_of(function).to_vec());
            for call in calls.into_iter().filter(|&it| shader.runs(it) != Runs::Never) {
                shader[call].kind.operands().nth(position).inspect(|&it| self.follow(shader, it, path));
            }
        }
        for write in shader.uses(variable).iter().filter(|it| it.writes && shader.runs(it.whole) != Runs::Never) {
            let chain = std::iter::successors(Some(write.whole), |&it| shader[it].kind.base());
            let (steps, mut rest): (Path, _) = (chain.filter_map(|it| step(shader, it)).collect(), path.clone());
            let overlaps =
                steps.iter().rev().all(|own| own.is_none() | rest.pop().flatten().is_none_or(|it| Some(it) == *own));
            match shader.parent(write.whole).filter(|_| overlaps).map(|it| &shader[it].kind) {
                Some(&ExprKind::Assign { value, .. }) => self.follow(shader, value, &rest),
                Some(ExprKind::Call(Callee::Function(function), arguments)) => {
                    let parameter = arguments.iter().zip(&shader[*function].parameters).find(|it| *it.0 == write.whole);
                    self.pending.extend(parameter.map(|it| (shader.stage, Origin::Variable(*it.1), rest)));
                }
                _ => {}
            }
        }
    }
}
