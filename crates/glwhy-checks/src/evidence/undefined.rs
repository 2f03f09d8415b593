//! A result that is undefined with this run's data, and that was shown to reach an output.

use crate::history::Linked;
use crate::state::{Number, Opaque, Program, ShaderBlock, Uniform, number_text, numbers_text, root_name};
use crate::words::counted;
use crate::{Diagnosis, Draw, Past};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::{Description, Fault, Input, InputKind, Site};
use std::ops::Deref;

const MOST_INPUTS: usize = 6;
/// An array with more elements is only named.
const MOST_ELEMENTS: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Invocation {
    /// From the window's top left, as in a screenshot.
    Pixel(i32, i32),
    /// Of a window whose height is not known.
    PixelFromBottom(i32, i32),
    /// Of any other target, as `texelFetch` counts.
    Texel(i32, i32),
    /// Its `gl_VertexID`, where GLSL has that.
    Vertex(Option<u32>),
    Compute([u32; 3]),
    Unknown,
}

pub struct Sighting {
    pub site: Site,
    pub description: Description,
    /// One that has the fault, and its operands as [`Fault`] lists them.
    pub invocation: Invocation,
    pub operands: Vec<f32>,
    /// The vertices or compute invocations that have it, where they could be counted.
    pub invocations: Option<u64>,
    /// The pixels that depend on the result, and what to call the output that has them.
    pub pixels: u64,
    pub output: String,
}

pub struct Undefined<'r, 'a> {
    pub draw: &'r Draw<'a>,
    pub shader: &'a Linked,
    pub sighting: &'r Sighting,
}

impl Deref for Undefined<'_, '_> {
    type Target = Sighting;

    fn deref(&self) -> &Sighting {
        self.sighting
    }
}

/// A note about an input, and the call that set it, with a few words.
type Told<'a> = (String, Option<(&'a Past, String)>);

impl<'a> Undefined<'_, 'a> {
    /// With all the digits that tell it from a round number, since that is often the point.
    pub fn value(&self, operand: usize) -> String {
        let value = self.operands.get(operand).copied().unwrap_or(f32::NAN);
        let short = number_text(value);
        if value.fract() != 0.0 && !short.contains(['.', 'e']) && value.is_finite() { value.to_string() } else { short }
    }

    /// Such as "`a.w` is 0". Of a literal it says nothing.
    pub fn operand_is(&self, argument: usize, operand: usize) -> Option<String> {
        let text = self.description.operands.get(argument).filter(|it| it.parse::<f32>().is_err())?;
        let part = if self.description.have_components.get(argument) == Some(&true) { "a component of " } else { "" };
        Some(format!("{part}`{text}` is {}", self.value(operand)))
    }

    /// `message` says what is wrong with the expression, and `facts` what its operands were.
    pub fn diagnosis(&self, message: String, facts: impl IntoIterator<Item = Option<String>>) -> Diagnosis {
        let (description, facts) = (&self.description, facts.into_iter().flatten().collect::<Vec<_>>());
        let place = match self.invocation {
            Invocation::Pixel(x, y) => format!("at pixel {x},{y}"),
            Invocation::PixelFromBottom(x, y) => format!("at pixel {x},{y} from the bottom left"),
            Invocation::Texel(x, y) => format!("at texel {x},{y}"),
            Invocation::Vertex(Some(number)) => format!("at vertex {number}"),
            Invocation::Vertex(None) => "at one vertex".to_owned(),
            Invocation::Compute([x, y, z]) => format!("in invocation ({x}, {y}, {z})"),
            Invocation::Unknown => "in this run".to_owned(),
        };
        let label = if facts.is_empty() {
            format!("{} {place}", if self.site.fault == Fault::Output { "NaN" } else { "undefined" })
        } else {
            format!("{place}, {}", crate::words::listed(facts, "and"))
        };
        let mut diagnosis = Diagnosis::new(message).note(self.extent());
        if description.places.iter().all(|it| it.0 != description.place) {
            diagnosis = diagnosis.quote(self.shader, description.place, label);
        }
        for (place, words) in &description.places {
            diagnosis = diagnosis.quote(self.shader, *place, words);
        }
        let line = diagnosis.finding.shader.first().map(|it| format!("{} {}", it.text.trim(), description.text));
        let told = description.inputs.iter().flat_map(|input| self.tell(input)).take(MOST_INPUTS);
        let mut seen = Vec::new();
        told.fold(diagnosis.distinct(line.unwrap_or_default()), |diagnosis, (note, call)| {
            let call = call.filter(|it| !seen.contains(&it.0.site)).inspect(|it| seen.push(it.0.site));
            call.into_iter().fold(diagnosis.note(note), |diagnosis, (past, words)| diagnosis.related(past, words))
        })
    }

    fn extent(&self) -> String {
        let (output, program) = (&self.output, self.draw.program().map(Program::to_string).unwrap_or_default());
        let changed = match (self.pixels, self.invocation) {
            (0, _) => format!("{output} depends on it"),
            (pixels, invocation) => {
                let example = match invocation {
                    Invocation::Pixel(x, y) | Invocation::Texel(x, y)
                        if self.site.fault == Fault::Unset && pixels > 1 =>
                    {
                        format!(", such as {x},{y},")
                    }
                    _ => String::new(),
                };
                format!(
                    "{} of {output}{example} {} on it",
                    counted(pixels, "pixel"),
                    if pixels == 1 { "depends" } else { "depend" }
                )
            }
        };
        let noun = match self.site.stage {
            ShaderStage::Vertex if self.draw.decoded().is_some_and(|it| it.indices.is_some()) => "index/indices",
            ShaderStage::Vertex => "vertex/vertices",
            _ => "invocation",
        };
        match self.invocations {
            Some(count) => format!("with {program}, it happens for {}, and {changed}", counted(count, noun)),
            None => format!("with {program}, {changed}"),
        }
    }

    fn tell(&self, input: &Input) -> Vec<Told<'a>> {
        let Some(program) = self.draw.program() else { return Vec::new() };
        match &input.kind {
            InputKind::Uniform => {
                let named = program.all_uniforms().filter(|it| input.covers(it.name()));
                named.take(MOST_ELEMENTS as usize).filter_map(|it| self.tell_uniform(input, it)).collect()
            }
            InputKind::Member(name) => {
                program.blocks().filter(|it| it.name() == name).take(1).flat_map(|it| tell_members(input, it)).collect()
            }
            InputKind::Attribute => self.tell_attribute(input).into_iter().collect(),
        }
    }

    fn tell_uniform(&self, input: &Input, uniform: Uniform<'_, 'a>) -> Option<Told<'a>> {
        let view = self.draw.view;
        if let Some(Opaque::Sampler { .. }) = uniform.glsl_type.opaque {
            let is_own = |it: &&crate::state::Sampled| {
                it.uniform.as_ref().is_some_and(|it| it.location == uniform.variable.location)
            };
            let sampled = self.draw.textures().iter().find(is_own)?;
            return Some((
                format!("{uniform} reads {}", sampled.texture),
                sampled.bound_at().map(|it| (it, format!("{} bound here", sampled.texture))),
            ));
        } else if uniform.glsl_type.opaque.is_some() {
            let binding = view.image_binding(uniform.units().next()?)?;
            return Some((
                format!("{uniform} is {}", binding.texture),
                binding.bound_by.map(|it| (it, format!("{} bound here", binding.texture))),
            ));
        }
        let is_read = |&at: &u32| input.covers(&format!("{}[{at}]", uniform.name()));
        let elements: Vec<_> = (0..uniform.variable.size).filter(is_read).take(MOST_ELEMENTS as usize + 1).collect();
        let value = |&at: &u32| Some(format!("`{}[{at}]` is {}", uniform.name(), numbers_text(&uniform.element(at)?)));
        let note = match elements.len() {
            _ if uniform.is_never_set() => format!("{uniform} was never set, so it is 0"),
            _ if !uniform.is_array() => format!("{uniform} is {}", uniform.value_text()?),
            count if count > MOST_ELEMENTS as usize || uniform.glsl_type.columns > 1 => {
                format!("it depends on the array {uniform}")
            }
            _ => crate::words::listed(elements.iter().filter_map(value), "and"),
        };
        Some((note, uniform.set_by().map(|it| (it, format!("{uniform} set here")))))
    }

    fn tell_attribute(&self, input: &Input) -> Option<Told<'a>> {
        let (draw, name) = (self.draw, input.root());
        let attribute =
            draw.attributes().iter().find(|it| it.input.as_ref().is_some_and(|it| root_name(&it.name) == name))?;
        let values = match self.invocation {
            Invocation::Vertex(Some(vertex)) if attribute.enabled && attribute.divisor == 0 => {
                draw.attribute_values(attribute, &[vertex.into()])
            }
            _ => None,
        };
        let value = values.and_then(|it| Some(numbers_text(it.first()?.get(..attribute.components() as usize)?)));
        let note = match (value, draw.attribute_buffer(attribute)) {
            _ if !attribute.enabled => {
                format!("the vertex input `{name}` has no array enabled, so it has one value for all vertices")
            }
            (Some(value), _) => format!("the vertex input `{name}` is {value} at that vertex"),
            (None, Some(buffer)) => format!("the vertex input `{name}` comes from {buffer}"),
            (None, None) => format!("it depends on the vertex input `{name}`"),
        };
        Some((note, draw.described_by(attribute).map(|it| (it, format!("`{name}` set up here")))))
    }
}

fn tell_members<'a>(input: &Input, block: ShaderBlock<'_, 'a>) -> Vec<Told<'a>> {
    let Some(range) = block.range() else { return Vec::new() };
    let (buffer, view) = (&range.buffer, block.program.view());
    let call = range.bound_by.map(|it| (it, format!("{buffer} bound here")));
    let members =
        block.members().into_iter().filter(|it| !it.name.is_empty() && input.covers(it.name.trim_end_matches("[0]")));
    let values = members.take(MOST_ELEMENTS as usize).filter_map(|member| {
        let piece = member.pieces().next().filter(|_| member.elements == 1 && member.glsl_type.columns == 1)?;
        let bytes =
            view.driver.buffer_bytes(buffer.name, range.bytes.start + piece.start..range.bytes.start + piece.end)?;
        let number = |&word| match member.glsl_type.number {
            Number::Float => Some(f32::from_ne_bytes(word)),
            Number::Double => None,
            _ => Some(i32::from_ne_bytes(word) as f32),
        };
        let values: Vec<_> = bytes.as_chunks().0.iter().map(number).collect::<Option<_>>()?;
        Some(format!(
            "`{}` is {}, at byte {} of {buffer}",
            member.name,
            numbers_text(&values),
            range.bytes.start + piece.start
        ))
    });
    let notes = Some(values.collect::<Vec<_>>()).filter(|it| !it.is_empty());
    let notes = notes.unwrap_or_else(|| vec![format!("`{}` of {block} comes from {buffer}", input.root())]);
    notes.into_iter().map(|note| (note, call.clone())).collect()
}
