//! From the steps of a trace to values on lines of GLSL, each input with the call that set it.

use crate::replay::kept::{CARRIED_OVER, Event, Given, KeptDraw, KeptFrame, KeptShader, Trace};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::trace::{Lookup, Origin, Step, StepKind};
use glwhy_report::capture::{Age, BINDING, InputKind};
use glwhy_report::pixel::{OtherEvent, Value, ValueKind};
use glwhy_report::{Place, numbers, vector_text};
use rustc_hash::FxHashMap;

/// An input's kind, name and part.
type Key<'f> = (InputKind, &'f str, &'f str);

/// The inputs of a frame's events.
pub struct Inputs<'f> {
    pub frame: &'f KeptFrame,
    /// For each input, the draws that had it set just for them.
    fresh: FxHashMap<Key<'f>, Vec<(usize, &'f Given)>>,
}

/// What the shaders did for one fragment, or for one store.
#[derive(Clone, Default)]
pub struct Invocations {
    pub values: Vec<Value>,
    /// Each with its place among the values, and its sampler or image.
    pub lookups: Vec<(usize, String, Lookup)>,
    pub notes: Vec<String>,
}

impl<'f> Inputs<'f> {
    pub fn new(frame: &'f KeptFrame) -> Self {
        let mut this = Self { frame, fresh: FxHashMap::default() };
        for number in 0..frame.events.len() {
            for given in this.of(number).filter(|it| it.input.age == Age::Fresh) {
                this.fresh
                    .entry((given.input.kind, &given.input.name, &given.input.part))
                    .or_default()
                    .push((number, given));
            }
        }
        this
    }

    fn of(&self, number: usize) -> impl Iterator<Item = &'f Given> + use<'f> {
        let frame = self.frame;
        frame.events[number].inputs.iter().map(|&it| &frame.inputs[it])
    }

    pub fn find(&self, number: usize, kind: InputKind, name: &str, part: &str) -> Option<&'f Given> {
        self.of(number).find(|it| it.input.kind == kind && it.input.name == name && it.input.part == part)
    }

    /// The draw that an input was set for, where the draws of the same program get values of their own.
    fn left_by(&self, number: usize, Given { input, .. }: &Given) -> Option<OtherEvent> {
        let events = &self.frame.events;
        // State, vertex formats and the matrices of fixed function are set once for many objects on purpose.
        let is_per_object =
            input.kind == InputKind::Texture || (input.kind == InputKind::Uniform && !input.name.contains(' '));
        let others = self
            .fresh
            .get(&(input.kind, &*input.name, &*input.part))
            .filter(|_| is_per_object && matches!(input.age, Age::EarlierDraw | Age::EarlierFrame))?;
        let others: Vec<_> =
            others.iter().filter(|it| events[it.0].objects.last() == events[number].objects.last()).collect();
        let has_own_values = others.iter().any(|it| it.1.input.shown() != input.shown());
        let (owner, given) = others
            .iter()
            .rfind(|it| it.0 < number)
            .or(others.last())
            .filter(|_| has_own_values || input.age == Age::EarlierFrame)?;
        // A queue that draws one mesh many times binds a texture only when it changes.
        let is_alike = |own: &Event, other: &Event| {
            (own.site, &own.groups, &own.objects) == (other.site, &other.groups, &other.objects)
        };
        let is_batched =
            input.kind == InputKind::Texture && *owner < number && is_alike(&events[number], &events[*owner]);
        (given.input.shown() == input.shown() && !is_batched).then(|| events[*owner].as_other())
    }

    fn attribute(&self, number: usize, value: &mut Value, given: &Given) {
        // One white texel stands for "no texture", and stays bound for all the objects that have none.
        let is_placeholder = value.value.iter().all(|it| it.0 == 1.0)
            && self
                .find(number, InputKind::Texture, &given.input.name, "format")
                .is_some_and(|it| it.input.value.starts_with("1 x 1 "))
            && !value.value.is_empty();
        let left_by = self.left_by(number, given).filter(|_| !is_placeholder);
        (value.set_at, value.age, value.left_by) = (given.site.map(Place::at), given.input.age, left_by);
    }

    /// An event's inputs, for where no shader tells which it read.
    pub fn listed(&self, number: usize) -> Vec<Value> {
        let is_listed = |it: &&Given| match it.input.kind {
            InputKind::Target | InputKind::Shader | InputKind::Indices => false,
            InputKind::State => it.input.age != Age::Unset,
            InputKind::Attribute
                if it.input.value == "enabled" || (it.input.part == "divisor" && it.input.age == Age::Unset) =>
            {
                false
            }
            _ => !it.input.is_means || it.input.part == BINDING || it.input.part.starts_with("call"),
        };
        let value = |given: &Given| {
            let input = &given.input;
            let name = if input.part == BINDING { input.name.clone() } else { input.title().replace('`', "") };
            let detail = Some(input.elements.as_ref().map_or_else(|| input.value.clone(), |it| it.replace(';', ", ")))
                .filter(|it| !it.is_empty());
            let mut value = Value {
                stage: "call".to_owned(),
                name,
                value: input.numbers.clone(),
                columns: input.columns.max(1),
                detail,
                ..Value::default()
            };
            self.attribute(number, &mut value, given);
            value
        };
        let mut listed: Vec<_> = self.of(number).filter(is_listed).collect();
        listed.sort_by_key(|it| it.input.kind.rank());
        listed.into_iter().map(value).collect()
    }

    /// The colour masks of a draw that keep out some channels and not all.
    pub fn partial_masks(&self, number: usize) -> impl Iterator<Item = Value> {
        let is_partial = |it: &Value| it.detail.as_ref().is_some_and(|it| it.contains('0') && it.contains('1'));
        self.listed(number).into_iter().filter(move |it| it.name.starts_with("the colour mask") && is_partial(it))
    }

    /// Says where a value comes from. False if GL has kept none for it, since the driver dropped it from the program.
    fn explain(&self, (number, draw): (usize, &KeptDraw), stage: ShaderStage, step: &Step, value: &mut Value) -> bool {
        let find = |kind, part| self.find(number, kind, &step.name, part);
        let given = match &step.kind {
            StepKind::Input(Origin::Uniform) => find(InputKind::Uniform, ""),
            StepKind::Input(Origin::Block { block, member }) => {
                let Some((detail, set)) = draw.blocks.iter().find(|it| it.name == *block).map(|it| it.explain(member))
                else {
                    return false;
                };
                (value.detail, value.set_at, value.age) =
                    (Some(detail), set.map(|it| Place::at(it.0.site)), set.map_or(Age::Unset, |it| it.1));
                return true;
            }
            StepKind::Input(Origin::Stage) if stage == ShaderStage::Vertex => {
                let text = |part| find(InputKind::Attribute, part).map(|it| it.input.value.as_str());
                value.detail = match text("format") {
                    Some(format) => Some(format!(
                        "{format}, {}, in {}",
                        text("layout").unwrap_or_default(),
                        text(BINDING).unwrap_or("the program's memory")
                    )),
                    None => text("array").map(|_| "its array is not enabled".to_owned()),
                };
                let is_active = |it: &glwhy_checks::Variable| {
                    glwhy_checks::state::root_name(&it.name) == glwhy_checks::state::root_name(&step.name)
                };
                find(InputKind::Attribute, "format")
                    .or(find(InputKind::Attribute, "current value"))
                    .inspect(|it| self.attribute(number, value, it));
                return draw.programs.iter().any(|it| it.program.attributes.iter().any(is_active));
            }
            StepKind::Input(Origin::BuiltIn) => return !is_unkept(&step.name),
            StepKind::Lookup(_) | StepKind::Store(_) => {
                let (bound, read) =
                    (find(InputKind::Texture, BINDING), draw.textures.iter().find(|it| it.reader == step.name));
                let flaw = find(InputKind::Texture, "contents")
                    .map(|it| &it.input.value)
                    .filter(|it| it.starts_with("incomplete"));
                let at = match &step.kind {
                    StepKind::Lookup(lookup) if !lookup.coordinates.is_empty() => {
                        format!(", at {}", vector_text(lookup.coordinates.iter().copied()))
                    }
                    _ => String::new(),
                };
                let mut remark = flaw.map_or(at, |it| format!(", which is {it}"));
                let is_decoded = find(InputKind::Texture, "format").is_some_and(|it| it.input.value.contains("SRGB"));
                remark.extend(is_decoded.then_some(", stored as sRGB"));
                let is_carried_over = find(InputKind::Texture, "contents").is_some_and(|it| it.input.is_carried_over);
                remark.extend(is_carried_over.then(|| format!(", {CARRIED_OVER}")));
                value.detail = bound
                    .zip(read)
                    .map(|(bound, read)| format!("{} on unit {}{remark}", bound.input.value, read.unit()));
                bound
            }
            _ => return true,
        };
        given.inspect(|it| self.attribute(number, value, it)).is_some()
    }
}

/// Whether this is an input of fixed function that a kept draw does not hold.
fn is_unkept(name: &str) -> bool {
    let prefixes = [
        "gl_MultiTexCoord",
        "gl_SecondaryColor",
        "gl_FogCoord",
        "gl_TextureMatrix[",
        "gl_TextureEnv",
        "gl_EyePlane",
        "gl_ObjectPlane",
        "gl_BackMaterial",
    ];
    prefixes.iter().any(|it| name.starts_with(it)) && !matches!(name, "gl_MultiTexCoord0" | "gl_TextureMatrix[0]")
}

/// What the stages on both sides call a varying, whatever they call its block.
fn varying_name(name: &str) -> &str {
    let member = name.split_once('.').map_or(name, |it| it.1);
    member.split(['.', '[']).next().unwrap_or(member)
}

impl Invocations {
    pub fn add(
        &mut self,
        inputs: &Inputs,
        event: (usize, &KeptDraw),
        shader: &KeptShader,
        vertex: Option<u64>,
        trace: &Trace,
    ) {
        let (first, stage) = (self.values.len(), shader.stage.name());
        let earlier = self.values.last().map(|it| it.stage.clone());
        let outputs = trace.steps.iter().enumerate().filter(|it| it.1.kind == StepKind::Output);
        let last_assignment =
            |name: &str| trace.steps.iter().rposition(|it| it.kind == StepKind::Assignment && it.name == name);
        let results: Vec<_> = outputs.flat_map(|(at, it)| last_assignment(&it.name).into_iter().chain([at])).collect();
        for (at, step) in trace.steps.iter().enumerate() {
            let quote = shader.source.quote(&shader.origin, step.place.clone(), "");
            let [sources, factors] =
                [&step.sources, &step.factors].map(|steps| steps.iter().map(|it| first + it).collect());
            let mut value = Value {
                stage: stage.to_owned(),
                vertex,
                kind: match step.kind {
                    StepKind::Input(_) => ValueKind::Input,
                    StepKind::Lookup(_) => ValueKind::Lookup,
                    StepKind::Assignment => ValueKind::Assignment,
                    StepKind::Parameter => ValueKind::Parameter,
                    StepKind::Return => ValueKind::Return,
                    StepKind::Call => ValueKind::Call,
                    StepKind::Output | StepKind::Store(_) => ValueKind::Output,
                    StepKind::Discard => ValueKind::Discard,
                },
                name: step.name.clone(),
                value: numbers(step.values.iter().copied()),
                columns: step.columns,
                origin: quote.origin,
                line: quote.line,
                column: quote.column.unwrap_or(1),
                length: quote.length.unwrap_or(1),
                text: quote.text,
                sources,
                factors,
                ..Value::default()
            };
            if step.kind == StepKind::Input(Origin::Stage) && shader.stage != ShaderStage::Vertex {
                let is_written = |it: &Value| {
                    Some(&it.stage) == earlier.as_ref() && it.stage != stage && it.kind == ValueKind::Assignment
                };
                let writers = (0..first).filter(|&it| {
                    is_written(&self.values[it])
                        && (self.values[it].name == step.name
                            || varying_name(&self.values[it].name) == varying_name(&step.name))
                });
                // Of each vertex, its last.
                value.factors = writers
                    .map(|it| (self.values[it].vertex, it))
                    .collect::<std::collections::BTreeMap<_, _>>()
                    .into_values()
                    .collect();
                value.sources.extend(&value.factors);
            }
            let is_known = inputs.explain(event, shader.stage, step, &mut value);
            if !is_known {
                value.detail = Some("the driver dropped it, since nothing that it affects is used".to_owned());
            }
            // What the driver dropped has no bearing on a fragment's outputs, even if it is among their operands.
            let is_result = shader.stage == ShaderStage::Fragment && results.contains(&at);
            if !is_known || (!is_result && value.sources.iter().any(|&it| self.values[it].value.is_empty())) {
                value.value.clear();
            } else if let StepKind::Lookup(lookup) = &step.kind {
                self.lookups.push((self.values.len(), step.name.clone(), lookup.clone()));
            }
            self.values.push(value);
        }
        let remarks = [
            (trace.has_gap, "ran too long to list whole"),
            (trace.summary.is_cut_short, "has loops that were ended early"),
        ];
        for note in remarks.into_iter().filter(|it| it.0).map(|it| format!("its {stage} shader {}", it.1)) {
            self.notes.extend(Some(note).filter(|it| !self.notes.contains(it)));
        }
    }

    /// For the stages that have no values, and why.
    pub fn add_untraced(&mut self, inputs: Vec<Value>, reasons: &[(ShaderStage, &str)]) {
        match reasons {
            [(_, reason), rest @ ..] if self.values.is_empty() && rest.iter().all(|it| it.1 == *reason) => {
                self.notes.push(format!("it has inputs and no values, because {reason}"))
            }
            _ => self.notes.extend(
                reasons.iter().map(|(stage, reason)| format!("its {stage} stage has no values, because {reason}")),
            ),
        }
        self.values.extend(inputs);
    }
}
