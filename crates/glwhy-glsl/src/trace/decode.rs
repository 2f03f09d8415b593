//! From slots to steps.

use super::Tracer;
use super::lookup::{Argument, Lookup};
use super::protocol::Slot;
use super::site::{FIRST_MARK, Kind, Site, is_split};
use super::sources::{Role, Source, Sources};
use super::step::{Origin, Step, StepKind};
use crate::flow::Shader;
use crate::tree::{FunctionId, Storage, Type, VariableId};
use rustc_hash::FxHashMap;

/// A call whose function has yet to return.
struct OpenCall {
    site: usize,
    /// By position, the uniform behind each opaque argument.
    opaque: Vec<String>,
}

struct Decoder<'a> {
    shader: &'a Shader,
    sites: &'a [Site],
    steps: Vec<Step>,
    /// By site, its last step.
    last: Vec<Option<usize>>,
    /// The steps that have given each variable its value, with their names.
    writers: FxHashMap<VariableId, Vec<usize>>,
    returns: FxHashMap<FunctionId, usize>,
    calls: FxHashMap<FunctionId, Vec<OpenCall>>,
    /// By site.
    arguments: FxHashMap<usize, Argument>,
}

impl Tracer {
    /// `runs` are stretches of the slots, in order. What a gap cuts through is left out.
    pub fn decode(&self, runs: &[Vec<Slot>]) -> Vec<Step> {
        let Some(shader) = self.source.shader() else { return Vec::new() };
        let (steps, writers, returns, calls, arguments) = Default::default();
        let last = vec![None; self.sites.len()];
        let mut decoder = Decoder { shader, sites: &self.sites, steps, last, writers, returns, calls, arguments };
        for run in runs {
            let mut floats = run.as_flattened();
            while let Some(mark) = floats.first() {
                let number = mark - FIRST_MARK;
                let site = self.sites.get(number as usize).filter(|_| number >= 0.0 && number.fract() == 0.0);
                let length = site.map_or(4, |it| it.floats(shader.version).next_multiple_of(4));
                let Some((record, rest)) = floats.split_at_checked(length) else { break };
                site.inspect(|_| decoder.take(number as usize, record));
                floats = rest;
            }
            // What was last written before a gap may have been written again within it.
            decoder.last.fill(None);
            (decoder.writers, decoder.returns, decoder.calls) = Default::default();
        }
        decoder.steps
    }
}

impl Decoder<'_> {
    fn take(&mut self, number: usize, record: &[f32]) {
        let (shader, site) = (self.shader, &self.sites[number]);
        let (indices, floats) = record[1..site.floats(shader.version)].split_at(site.path.indices.len());
        let mut values: Vec<f64> = match site.shape.is_some_and(|it| is_split(it, shader.version)) {
            true => floats.chunks(2).map(|it| f64::from(it[0]) * 65536.0 + f64::from(it[1])).collect(),
            false => floats.iter().map(|&it| it.into()).collect(),
        };
        let (mut name, this) = (site.path.filled(indices), self.steps.len());
        let mut sources = self.steps_of(&site.sources, self.last[number]);
        let kind = match site.kind {
            Kind::Input(variable) => StepKind::Input(origin(shader, variable, &name)),
            Kind::Assignment { variable, is_whole, added } => {
                values.iter_mut().for_each(|it| *it += added);
                self.write(variable, &name, is_whole);
                StepKind::Assignment
            }
            Kind::Parameter { variable, function, position } => {
                let call = self.calls.get(&function).and_then(|it| it.last()).map(|it| &self.sites[it.site].kind);
                if let Some(Kind::CallStart { arguments, .. }) = call {
                    sources = self.steps_of(&arguments[position].0, None);
                }
                self.write(variable, &name, false);
                StepKind::Parameter
            }
            Kind::Return(function) => {
                self.returns.insert(function, this);
                StepKind::Return
            }
            Kind::CallStart { function, ref arguments } => {
                let opaque = name.split(',').zip(arguments).map(|(name, it)| self.uniform_behind(it.1, name)).collect();
                let calls = self.calls.entry(function).or_default();
                // Nothing marks the end of a call that gives no number, but none can be an argument of itself either.
                calls.retain(|_| shader[function].result.shape().is_some());
                return calls.push(OpenCall { site: number, opaque });
            }
            Kind::Call(function) => {
                self.calls.get_mut(&function).map(Vec::pop);
                sources.extend(self.returns.remove(&function).map(|step| (step, Role::Factor)));
                StepKind::Call
            }
            Kind::Argument { has_slopes } => {
                let mut parts = values.chunks(values.len() / if has_slopes { 3 } else { 1 });
                let mut next = || parts.next().map(|part| part.iter().map(|&it| it as f32).collect::<Vec<_>>());
                let (values, slopes) = (next().unwrap_or_default(), next().zip(next()).map(<[_; 2]>::from));
                let is_integer = site.shape.is_some_and(|it| it.scalar.is_integer());
                self.arguments.insert(number, Argument { values, is_integer, slopes });
                return;
            }
            Kind::Lookup { function, sampler, ref arguments } => {
                name = self.uniform_behind(sampler, &name);
                let arguments = arguments.iter().map(|it| self.arguments.remove(it)).collect::<Option<_>>();
                StepKind::Lookup(Lookup::of(function, arguments.unwrap_or_default()))
            }
            Kind::Store { image, texel } => {
                name = self.uniform_behind(image, &name);
                let texel = self.arguments.remove(&texel).map_or_else(Vec::new, |it| it.values);
                StepKind::Store(std::array::from_fn(|at| texel.get(at).map_or(0, |&it| it as i32)))
            }
            Kind::Output => {
                sources.retain(|&(it, _)| self.steps[it].name.starts_with(&name));
                // An output that this invocation did not write has no value.
                if sources.is_empty() {
                    return;
                }
                StepKind::Output
            }
            Kind::Discard => StepKind::Discard,
        };
        self.last[number] = Some(this);
        let (columns, place) = (site.shape.map_or(1, |it| it.columns), shader.place(site.tokens.clone()));
        let factors = sources.iter().filter(|it| it.1 != Role::Other).map(|it| it.0).collect();
        let sources = sources.into_iter().map(|it| it.0).collect();
        self.steps.push(Step { kind, name, values, columns, place, sources, factors });
    }

    /// For the step that is about to be added.
    fn write(&mut self, variable: VariableId, name: &str, is_whole: bool) {
        let writers = self.writers.entry(variable).or_default();
        writers.retain(|&it| !is_whole && self.steps[it].name != name);
        writers.push(self.steps.len());
    }

    /// A site that has not run since `since` lies in a branch that was not taken this time.
    fn steps_of(&self, sources: &Sources, since: Option<usize>) -> Vec<(usize, Role)> {
        let mut steps = Vec::new();
        for &(source, role) in &sources.0 {
            match source {
                Source::Variable(it) => steps.extend(self.writers.get(&it).into_iter().flatten().map(|&it| (it, role))),
                Source::Site(it) => steps.extend(self.last[it].filter(|&it| Some(it) > since).map(|it| (it, role))),
            }
        }
        steps.sort_unstable();
        steps.dedup_by_key(|it| it.0);
        steps
    }

    /// Replaces a parameter at the start of `name` with what the caller passed.
    fn uniform_behind(&self, root: Option<VariableId>, name: &str) -> String {
        let passed = || {
            let (variable, function) = (root?, self.shader[root?].function?);
            let position = self.shader[function].parameters.iter().position(|&it| it == variable)?;
            let argument = self.calls.get(&function)?.last()?.opaque.get(position).filter(|it| !it.is_empty())?;
            Some(format!("{argument}{}", name.strip_prefix(&*self.shader[variable].name)?))
        };
        passed().unwrap_or_else(|| name.to_owned())
    }
}

fn origin(shader: &Shader, variable: VariableId, name: &str) -> Origin {
    let declared = &shader[variable];
    match (declared.storage, declared.block.map(|it| &shader[it])) {
        _ if declared.is_built_in() => Origin::BuiltIn,
        (Storage::Input, _) => Origin::Stage,
        (Storage::Uniform | Storage::Buffer, Some(block)) => {
            let own = &shader[block.members].name;
            let Some((instance, member)) = name.split_once('.').filter(|_| block.instance.is_some()) else {
                return Origin::Block { block: own.to_string(), member: name.to_owned() };
            };
            let element = if matches!(declared.ty, Type::Array(..)) { &instance[declared.name.len()..] } else { "" };
            Origin::Block { block: format!("{own}{element}"), member: format!("{own}.{member}") }
        }
        (Storage::Uniform, None) => Origin::Uniform,
        _ => Origin::BuiltIn,
    }
}
