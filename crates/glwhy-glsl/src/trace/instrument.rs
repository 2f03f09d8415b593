//! Finds the sites of a shader, and edits each so that it records.

use super::lookup;
use super::path::{Path, is_traceable};
use super::site::{FIRST_MARK, Kind, Site};
use super::sources::Sources;
use crate::ShaderStage;
use crate::flow::{Direction, Shader};
use crate::rewrite::{Edits, is_colour, spelt};
use crate::tree::{Callee, ExprId, ExprKind, FunctionId, Loop, Scalar, Shape, StmtId, StmtKind, Storage};
use crate::tree::{Tokens, Type, UnaryOp, VariableId};
use std::collections::BTreeMap;

pub struct Instrumenter<'a> {
    shader: &'a Shader,
    pub edits: Edits,
    pub sites: Vec<Site>,
    /// By name.
    pub recorders: BTreeMap<String, String>,
    /// What to record once the statement in hand has run. `None` where nothing can follow it.
    afterwards: Option<String>,
    /// What the conditions around the statement in hand are made from, the innermost last.
    conditions: Vec<Sources>,
    /// The header of a `for` loop stays as it is, or drivers could not unroll it. Its body records these.
    stepped: Option<Vec<(ExprId, Sources)>>,
}

impl<'a> Instrumenter<'a> {
    pub fn new(shader: &'a Shader) -> Self {
        let (edits, sites, recorders, afterwards, conditions, stepped) = Default::default();
        let mut this = Self { shader, edits, sites, recorders, afterwards, conditions, stepped };
        shader.function_ids().for_each(|function| this.function(function));
        this
    }

    /// The statements that record the globals which start with a value.
    pub fn record_globals(&mut self) -> String {
        let shader = self.shader;
        let is_set = |&it: &VariableId| {
            let it = &shader[it];
            it.function.is_none()
                && it.storage == Storage::Private
                && it.initializer.is_some()
                && !it.qualifiers.has("const")
        };
        shader.variable_ids().filter(is_set).map(|it| self.record_variable(it, Sources::default())).collect()
    }

    /// The statements that record the colours, the depth or the position. They are shown at `tokens`, or else at the
    /// last write.
    pub fn record_outputs(&mut self, tokens: Option<&Tokens>) -> String {
        let (shader, mut text) = (self.shader, String::new());
        for variable in shader.variable_ids() {
            let is_wanted = match shader.stage {
                ShaderStage::Fragment => {
                    is_colour(shader, variable) || shader[variable].name.starts_with("gl_FragDepth")
                }
                _ => &*shader[variable].name == "gl_Position" && shader[variable].storage == Storage::Output,
            };
            let mut written: Vec<_> = shader.uses(variable).iter().rev().filter(|it| is_wanted && it.writes).collect();
            let element = |name: ExprId| match shader[variable].ty {
                Type::Array(..) => shader.parent(name).filter(|&it| shader[it].kind.base() == Some(name)),
                _ => Some(name),
            };
            let mut seen = Vec::new();
            written.retain(|it| element(it.name).is_some());
            for expr in written.iter().filter_map(|it| element(it.name)) {
                let path = Path::of(shader, expr);
                if path.indices.is_empty() && !seen.contains(&path.pattern) {
                    seen.push(path.pattern.clone());
                    let (tokens, sources) = (tokens.unwrap_or(&shader[expr].tokens), Sources::of_variable(variable));
                    text += &self.record_leaves(&path, &shader[expr].ty, tokens, &sources, |_| Kind::Output).0;
                }
            }
        }
        text
    }

    /// Adds the site, and gives the start of the call that records it.
    fn open(&mut self, site: Site) -> (usize, String) {
        let ((name, definition), number) = (site.recorder(self.shader.version), self.sites.len());
        let indices: String = site.path.indices.iter().map(|index| format!(", float({index})")).collect();
        let start = format!("{name}({:.2}{indices}", FIRST_MARK + number as f32);
        self.recorders.insert(name, definition);
        self.sites.push(site);
        (number, start)
    }

    /// Records the value of `expr` as it passes.
    fn wrap(&mut self, expr: ExprId, site: Site) -> usize {
        let (number, start) = self.open(site);
        self.edits.wrap(&self.shader[expr].tokens, &format!("{start}, ("), "))");
        number
    }

    /// The calls that record each part of a value, each followed by `;`, and their sites.
    fn record_leaves(
        &mut self,
        path: &Path,
        ty: &Type,
        tokens: &Tokens,
        sources: &Sources,
        kind: impl Fn(usize) -> Kind,
    ) -> (String, Sources) {
        let (mut text, mut sites) = (String::new(), Sources::default());
        for (at, (leaf, shape)) in path.leaves(self.shader, ty).into_iter().enumerate() {
            let Some(code) = leaf.code.clone() else { continue };
            let (number, start) = self.open(Site::new(kind(at), leaf, Some(shape), tokens).from(sources.clone()));
            text += &format!("{start}, {code});");
            sites = sites.and(Sources::of_site(number));
        }
        (text, sites)
    }

    fn record_variable(&mut self, variable: VariableId, sources: Sources) -> String {
        let (declared, path) = (&self.shader[variable], Path::of_variable(self.shader, variable));
        let kind = |at| Kind::Assignment { variable, is_whole: at == 0, added: 0.0 };
        self.record_leaves(&path, &declared.ty, &(declared.tokens.start..declared.tokens.start + 1), &sources, kind).0
    }

    fn record_target(&mut self, target: ExprId, sources: Sources) -> String {
        let (shader, path) = (self.shader, Path::of(self.shader, target));
        let Some(variable) = shader.root(target) else { return String::new() };
        let is_whole = shader[target].kind.base().is_none();
        let kind = |at| Kind::Assignment { variable, is_whole: is_whole && at == 0, added: 0.0 };
        self.record_leaves(&path, &shader[target].ty, &shader[target].tokens, &sources, kind).0
    }

    /// Only what is sure to have run can be recorded after its statement.
    fn record_afterwards(&mut self, writer: ExprId, target: ExprId, sources: Sources) {
        use crate::tree::BinaryOp::{And, Or};
        let shader = self.shader;
        let is_branch =
            |it: ExprId| matches!(shader[it].kind, ExprKind::Select { .. } | ExprKind::Binary { op: And | Or, .. });
        if self.afterwards.is_some() && !shader.around(writer).any(is_branch) {
            let text = self.record_target(target, sources);
            self.afterwards.iter_mut().for_each(|it| *it += &text);
        }
    }

    fn function(&mut self, function: FunctionId) {
        let shader = self.shader;
        let Some(body) = shader[function].body else { return };
        let mut text = String::new();
        for (position, &variable) in shader[function].parameters.iter().enumerate() {
            let declared = &shader[variable];
            if declared.storage != Storage::OutParameter && !declared.name.is_empty() {
                let (path, name) =
                    (Path::of_variable(shader, variable), declared.tokens.start..declared.tokens.start + 1);
                let kind = |_| Kind::Parameter { variable, function, position };
                text += &self.record_leaves(&path, &declared.ty, &name, &Sources::default(), kind).0;
            }
        }
        self.edits.after(shader[body].tokens.start, &text);
        self.statement(body, function);
    }

    fn statement(&mut self, stmt: StmtId, function: FunctionId) {
        let (shader, tokens) = (self.shader, &self.shader[stmt].tokens);
        match shader[stmt].kind {
            StmtKind::Declare(ref variables) => {
                let is_sequence = |it: StmtId| matches!(shader[it].kind, StmtKind::Block(_) | StmtKind::Switch { .. });
                self.afterwards = shader.enclosing(stmt).is_some_and(is_sequence).then(String::new);
                for (variable, value) in variables.iter().filter_map(|&it| Some((it, shader[it].initializer?))) {
                    let sources = self.expression(value);
                    let text =
                        if self.afterwards.is_some() { self.record_variable(variable, sources) } else { String::new() };
                    self.afterwards.iter_mut().for_each(|it| *it += &text);
                }
                self.afterwards.take().inspect(|text| self.edits.after(tokens.end - 1, text));
            }
            StmtKind::Expr(expr) => {
                self.afterwards = Some(String::new());
                self.expression(expr);
                if let Some(text) = self.afterwards.take().filter(|it| !it.is_empty()) {
                    self.edits.wrap(tokens, "{", &(text + "}"));
                }
            }
            StmtKind::If { condition, .. } | StmtKind::Switch { selector: condition, .. } => {
                let sources = self.expression(condition);
                self.conditions.push(sources);
                shader.statements_in(stmt).for_each(|inner| self.statement(inner, function));
                self.conditions.pop();
            }
            StmtKind::Block(ref body) => body.iter().for_each(|&inner| self.statement(inner, function)),
            StmtKind::Loop(head) => self.repetition(head, function),
            StmtKind::Return(Some(value)) => {
                let (sources, name) = (self.expression(value), Path::fixed("return"));
                if let Some(shape) = shader[function].result.shape().filter(|&it| is_traceable(it)) {
                    let keyword = tokens.start..tokens.start + 1;
                    self.wrap(value, Site::new(Kind::Return(function), name, Some(shape), &keyword).from(sources));
                }
            }
            StmtKind::Discard => {
                let (keyword, sources) = (tokens.start..tokens.start + 1, self.conditions.last().cloned());
                let site = Site::new(Kind::Discard, Path::fixed("discard"), None, &keyword);
                let (_, start) = self.open(site.from(sources.unwrap_or_default()));
                self.edits.replace(tokens.start, &format!("glwhy_discard({start}))"));
            }
            _ => {}
        }
    }

    fn repetition(&mut self, head: Loop, function: FunctionId) {
        let shader = self.shader;
        self.stepped = Some(Vec::new());
        let starts = head.start.map_or_else(Vec::new, |it| shader.expressions_of(it));
        let first_sources: Vec<_> = starts.iter().map(|&it| self.expression(it)).collect();
        head.step.map(|it| self.expression(it));
        let mut stepped = self.stepped.take().unwrap_or_default();
        head.condition.map(|it| self.expression(it));
        stepped.reverse();
        let (mut text, mut seen) = (String::new(), Vec::new());
        for (target, sources) in stepped {
            if !seen.iter().any(|&it| shader.is_spelt_alike(it, target)) {
                seen.push(target);
                text += &self.record_target(target, sources);
            }
        }
        if let Some(StmtKind::Declare(variables)) = head.start.map(|it| &shader[it].kind) {
            let valued = variables.iter().filter(|&&it| shader[it].initializer.is_some()).zip(first_sources);
            for (&variable, sources) in
                valued.filter(|(it, _)| seen.iter().all(|&seen| shader.root(seen) != Some(**it)))
            {
                text += &self.record_variable(variable, sources);
            }
        }
        self.statement(head.body, function);
        self.edits.wrap(&shader[head.body].tokens, &format!("{{ {text}"), "}");
    }

    fn operands(&mut self, expr: ExprId) -> Sources {
        let kind = &self.shader[expr].kind;
        kind.operands()
            .enumerate()
            .fold(Sources::default(), |all, (at, it)| all.and(self.expression(it).through(kind, at)))
    }

    /// Instruments only the indices of something that is written, or that must stay a name.
    fn indices(&mut self, expr: ExprId) -> Sources {
        match self.shader[expr].kind {
            ExprKind::Index { base, index, .. } => self.indices(base).and(self.expression(index).aside()),
            ExprKind::Member(base, _) | ExprKind::Swizzle(base, _) => self.indices(base),
            ExprKind::Variable(_) => Sources::default(),
            _ => self.expression(expr),
        }
    }

    fn expression(&mut self, expr: ExprId) -> Sources {
        let shader = self.shader;
        match shader[expr].kind {
            _ if shader[expr].is_constant => Sources::default(),
            ExprKind::Length(_) => Sources::default(),
            _ if let Some(variable) = self.input_named_by(expr) => self.input(expr, variable),
            ExprKind::Variable(variable) => Sources::of_variable(variable),
            ExprKind::Assign { op, target, value, .. } => {
                self.indices(target);
                let sources = match (op.zip(shader.root(target)), self.expression(value)) {
                    (Some((op, own)), value) => {
                        Sources::of_variable(own).through_operator(op, 0).and(value.through_operator(op, 1))
                    }
                    (None, value) => value,
                };
                self.assignment(expr, target, sources, 0.0)
            }
            ExprKind::Unary(op @ (UnaryOp::Increment | UnaryOp::Decrement), target) => {
                let is_postfix = shader[expr].tokens.start == shader[target].tokens.start;
                let added = if !is_postfix {
                    0.0
                } else if op == UnaryOp::Increment {
                    1.0
                } else {
                    -1.0
                };
                self.indices(target);
                self.assignment(
                    expr,
                    target,
                    shader.root(target).map_or_else(Sources::default, Sources::of_variable),
                    added,
                )
            }
            ExprKind::Call(callee, ref arguments) => self.call(expr, callee, arguments),
            _ => self.operands(expr),
        }
    }

    /// The input that `expr` is, or is a member or an element of. A component or a column is read as part of its whole.
    fn input_named_by(&self, expr: ExprId) -> Option<VariableId> {
        let shader = self.shader;
        let is_part_of_number = shader[expr].kind.base().is_some_and(|base| shader[base].ty.shape().is_some());
        let is_input = |&it: &VariableId| {
            matches!(shader[it].storage, Storage::Input | Storage::Uniform | Storage::Buffer | Storage::Shared)
        };
        shader.root(expr).filter(|it| !is_part_of_number && is_input(it))
    }

    fn input(&mut self, expr: ExprId, variable: VariableId) -> Sources {
        let (node, path) = (&self.shader[expr], Path::of(self.shader, expr));
        let sources = self.indices(expr);
        if let Some(shape) = node.ty.shape().filter(|&it| is_traceable(it)) {
            let site = Site::new(Kind::Input(variable), path, Some(shape), &node.tokens);
            return Sources::of_site(self.wrap(expr, site.from(sources)));
        }
        let (text, sites) = self.record_leaves(&path, &node.ty, &node.tokens, &sources, |_| Kind::Input(variable));
        if !text.is_empty() {
            self.edits.wrap(&node.tokens, &format!("({}", text.replace(';', ",")), ")");
        }
        sites
    }

    fn assignment(&mut self, expr: ExprId, target: ExprId, sources: Sources, added: f64) -> Sources {
        let (shader, tokens) = (self.shader, &self.shader[target].tokens);
        let Some(variable) = shader.root(target).filter(|&it| shader[it].tokens.start != tokens.start) else {
            return sources;
        };
        if let Some(stepped) = &mut self.stepped {
            stepped.push((target, sources.clone()));
        } else if let Some(shape) = shader[target].ty.shape().filter(|&it| is_traceable(it)) {
            let kind = Kind::Assignment { variable, is_whole: shader[target].kind.base().is_none(), added };
            let site = Site::new(kind, Path::of(shader, target), Some(shape), tokens);
            return Sources::of_site(self.wrap(expr, site.from(sources)));
        } else {
            self.record_afterwards(expr, target, sources.clone());
        }
        sources
    }

    fn call(&mut self, expr: ExprId, callee: Callee, arguments: &[ExprId]) -> Sources {
        let (shader, tokens) = (self.shader, &self.shader[expr].tokens);
        let is_opaque = |it: ExprId| matches!(shader[it].ty.innermost(), Type::Opaque(_));
        match callee {
            Callee::BuiltIn(name) if name.starts_with("Emit") || name.starts_with("End") => {
                let text = if name.starts_with("Emit") { self.record_outputs(Some(tokens)) } else { String::new() };
                tokens.clone().for_each(|token| self.edits.replace(token, ""));
                self.edits.replace(tokens.start, &format!("({} 0.0)", text.replace(';', ",")));
                return Sources::default();
            }
            Callee::BuiltIn(name)
                if arguments.first().is_some_and(|&it| is_opaque(it)) && !name.starts_with("atomic") =>
            {
                return self.texture_call(expr, name, arguments);
            }
            _ => {}
        }
        let mut all = Vec::new();
        for (position, &argument) in arguments.iter().enumerate() {
            let is_name = position == 0 && matches!(callee, Callee::BuiltIn(name) if name.starts_with("interpolateAt"));
            let own = shader.root(argument).map_or_else(Sources::default, Sources::of_variable);
            all.push(match shader.direction(callee, position) {
                Direction::In if !is_name && !is_opaque(argument) => self.expression(argument),
                Direction::Out => self.indices(argument),
                _ => self.indices(argument).and(own),
            });
        }
        let through = all.iter().enumerate().map(|(position, it)| it.clone().through(&shader[expr].kind, position));
        let joined = through.fold(Sources::default(), Sources::and);
        for (position, &argument) in
            arguments.iter().enumerate().filter(|it| shader.direction(callee, it.0) != Direction::In)
        {
            let sources = match callee {
                Callee::Function(function) => Sources::of_variable(shader[function].parameters[position]),
                _ => joined.clone(),
            };
            self.record_afterwards(expr, argument, sources);
        }
        let Callee::Function(function) = callee else { return joined };
        if !arguments.is_empty() {
            let names = arguments.iter().map(|&it| if is_opaque(it) { Path::of(shader, it) } else { Path::default() });
            let (patterns, indices): (Vec<_>, Vec<_>) = names.map(|it| (it.pattern, it.indices)).unzip();
            let path = Path { pattern: patterns.join(","), indices: indices.concat(), code: None };
            let arguments = all.into_iter().zip(arguments.iter().map(|&it| shader.root(it))).collect();
            let (_, start) = self.open(Site::new(Kind::CallStart { function, arguments }, path, None, tokens));
            self.edits.wrap(tokens, &format!("({start}), "), ")");
        }
        let Some(shape) = shader[expr].ty.shape().filter(|&it| is_traceable(it)) else { return joined };
        let name = Path::fixed(format!("{}()", shader[function].name));
        Sources::of_site(self.wrap(expr, Site::new(Kind::Call(function), name, Some(shape), tokens)))
    }

    fn texture_call(&mut self, expr: ExprId, function: &'static str, arguments: &[ExprId]) -> Sources {
        let (shader, tokens) = (self.shader, &self.shader[expr].tokens);
        let (path, variable) = (Path::of(shader, arguments[0]), shader.root(arguments[0]));
        // An index of samplers must be a constant, at least once loops are unrolled.
        let (mut sources, mut sites, mut before) = (Sources::default(), Vec::new(), String::new());
        let has_slopes = shader.stage == ShaderStage::Fragment && shader.version.at_least(110, 300);
        for (position, &argument) in arguments.iter().enumerate().skip(1) {
            let is_out = function.starts_with("sparse") && position == arguments.len() - 1;
            let Some(shape) = shader[argument].ty.shape().filter(|&it| is_traceable(it) && !is_out) else { continue };
            let own = self.expression(argument);
            if function == "imageStore" && position == arguments.len() - 1 {
                let kind = Kind::Store { image: variable, texel: sites.first().copied().unwrap_or_default() };
                self.wrap(argument, Site::new(kind, path.clone(), Some(shape), tokens).from(own));
                break;
            }
            sources = sources.and(own.aside());
            let has_slopes =
                has_slopes && position == 1 && lookup::has_implicit_level(function) && shape.scalar == Scalar::Float;
            let site = Site::new(Kind::Argument { has_slopes }, Path::default(), Some(shape), tokens);
            if shader[argument].is_constant && position > 1 {
                // An offset must stay a constant.
                let (number, start) = self.open(site);
                before += &format!("{start}, {}), ", spelt(shader, &shader[argument].tokens));
                sites.push(number);
            } else {
                sites.push(self.wrap(argument, site));
            }
            if function == "imageStore" && position == 1 && shader.stage == ShaderStage::Compute {
                let open =
                    format!("glwhy_stores_to({}.0, {}(", sites[0], Shape::vector(Scalar::Int, shape.rows).name());
                self.edits.wrap(&shader[argument].tokens, &open, "))");
            }
        }
        if !before.is_empty() {
            self.edits.wrap(tokens, &format!("({before}"), ")");
        }
        let Some(shape) = shader[expr].ty.shape().filter(|&it| is_traceable(it)) else { return sources };
        let kind = Kind::Lookup { function, sampler: variable, arguments: sites };
        Sources::of_site(self.wrap(expr, Site::new(kind, path, Some(shape), tokens).from(sources)))
    }
}
