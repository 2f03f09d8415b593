//! What `--capture` saves of a frame: enough to compare it with another, with no GL.

use crate::{Location, Number, Picture, Place, value_text};
use serde::{Deserialize, Serialize};

/// Events name places, inputs, targets and shaders by their index here, since most are shared by many.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Capture {
    pub frame: u64,
    /// The driver that drew it.
    pub renderer: String,
    /// The target that was shown, or read back.
    pub shown: Option<usize>,
    pub events: Vec<CapturedEvent>,
    pub targets: Vec<Target>,
    pub inputs: Vec<Input>,
    pub places: Vec<Place>,
    pub shaders: Vec<CapturedShader>,
    /// The lines that have called GL up to this frame, in the order of their first calls.
    pub calls: Vec<Location>,
    /// What is missing, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EventKind {
    #[default]
    Draw,
    Clear,
    Dispatch,
    Blit,
    Copy,
    Mipmap,
    Upload,
}

impl EventKind {
    pub fn noun(self) -> &'static str {
        match self {
            Self::Draw => "draw",
            Self::Clear => "clear",
            Self::Dispatch => "dispatch",
            Self::Blit => "blit",
            Self::Copy => "copy",
            Self::Mipmap => "mipmap generation",
            Self::Upload => "upload",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CapturedEvent {
    pub kind: EventKind,
    pub function: String,
    pub place: usize,
    pub groups: Vec<String>,
    pub objects: Vec<String>,
    pub targets: Vec<usize>,
    pub inputs: Vec<usize>,
    pub output: Output,
}

/// What an event did to its targets.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Output {
    /// The samples that passed all tests, where they could be counted.
    pub written: Option<u64>,
    /// The most pixels that it changed in any one target. `None` if none could be read.
    pub changed: Option<u64>,
    /// Of the pixels that it changed, with their new values, and of the buffers that it wrote.
    pub digest: String,
    /// Of those values, in the first target that changed.
    pub mean: Vec<Number>,
    /// Of `gl_Position` for all primitives.
    pub positions: Option<String>,
    /// Why it left nothing, such as "all 12 triangles are culled".
    pub fate: Option<String>,
    /// Whether it changed nothing in a target that still held the frame before.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub repeats_last_frame: bool,
}

/// One level and layer of a texture, a renderbuffer, or a buffer of the window, as the frame left it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Target {
    pub name: String,
    pub width: u32,
    pub height: u32,
    pub digest: Option<String>,
    pub picture: Option<Picture>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum InputKind {
    Target,
    Shader,
    /// An argument of the call itself.
    Argument,
    #[default]
    State,
    Attribute,
    Indices,
    Texture,
    Block,
    Uniform,
}

impl InputKind {
    /// Lower for those that more often explain a wrong picture.
    pub fn rank(self) -> usize {
        let first = [Self::Texture, Self::Uniform, Self::Block, Self::Attribute, Self::Indices];
        first.iter().position(|&it| it == self).unwrap_or(first.len())
    }
}

/// When an input was set, seen from the event that has it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Age {
    /// No call is known to have set it.
    #[default]
    Unset,
    EarlierFrame,
    /// In this frame, and another draw has run since.
    EarlierDraw,
    Fresh,
}

impl Age {
    /// What to add to "set at a line".
    pub fn words(self) -> Option<&'static str> {
        match self {
            Self::EarlierDraw => Some("for an earlier draw"),
            Self::EarlierFrame => Some("in an earlier frame"),
            Self::Fresh | Self::Unset => None,
        }
    }
}

/// One thing that bears on an event. Those of one kind and name describe one variable or piece of state, and stand in
/// order from cause to effect.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Input {
    pub kind: InputKind,
    pub name: String,
    /// Which aspect of it, such as `unit` or `format`. Empty for the value that the others lead to.
    pub part: String,
    /// Whether it is only a means to the other parts, so that a change in it matters only if one of those changes too.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_means: bool,
    /// As it is shown. Empty where `numbers` say it all.
    pub value: String,
    /// 0 unless `numbers` are a matrix.
    pub columns: u8,
    /// Floats, or the mean of contents.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub numbers: Vec<Number>,
    /// What is compared in place of `value`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// The first elements of an array, parted by `;`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub elements: Option<String>,
    /// For contents that this frame made: the event that last wrote them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_by: Option<usize>,
    /// Whether they are contents that shaders made before this frame, or in another context.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_carried_over: bool,
    /// The target or the shader that it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    pub set_at: Option<usize>,
    pub age: Age,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CapturedShader {
    pub stage: String,
    /// Such as "fragment shader 2".
    pub origin: String,
    pub files: Vec<String>,
    /// Those that hold code.
    pub lines: Vec<CodeLine>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct CodeLine {
    /// Its tokens after preprocessing.
    pub code: String,
    pub text: String,
    /// An index into the shader's `files`.
    pub file: Option<usize>,
    /// Counted from 1, in the file if there is one.
    pub line: u32,
}

/// The `part` that tells which object is bound.
pub const BINDING: &str = "binding";
const FIRST_ELEMENTS: usize = 4;

impl CapturedEvent {
    pub fn left_nothing(&self) -> bool {
        self.kind == EventKind::Draw && self.output.changed == Some(0) && !self.output.repeats_last_frame
    }
}

impl Output {
    /// For a draw that changed no pixel.
    pub fn why_nothing(&self) -> &str {
        match (&self.fate, self.written) {
            (Some(fate), _) => fate,
            _ if self.repeats_last_frame => "the target held the same from the frame before",
            (None, Some(0)) => "no fragment passed the tests",
            (None, Some(_)) => "it wrote what was there already",
            (None, None) => "it changed no pixel",
        }
    }
}

impl Input {
    pub fn shown(&self) -> String {
        if self.value.is_empty() { value_text(&self.numbers, self.columns.into()) } else { self.value.clone() }
    }

    /// Of an array.
    pub fn first_elements(&self) -> Option<String> {
        let all: Vec<_> = self.elements.as_ref().filter(|it| !it.is_empty())?.split(';').collect();
        let most = if self.kind == InputKind::Indices { 3 * FIRST_ELEMENTS } else { FIRST_ELEMENTS };
        Some(all[..all.len().min(most)].join(", ") + if all.len() > most { ", …" } else { "" })
    }

    /// Its title, but a sampler's name alone for the texture that it has.
    pub fn short_title(&self) -> String {
        let is_texture = self.part == BINDING && self.kind == InputKind::Texture;
        if is_texture { self.title().replace(" binding", "") } else { self.title() }
    }

    /// Such as "`albedo` unit", or "GL_BLEND".
    pub fn title(&self) -> String {
        if self.part.starts_with('.') {
            return format!("`{}{}`", self.name, self.part);
        }
        let is_variable =
            self.kind >= InputKind::Attribute && self.kind != InputKind::Indices && !self.name.contains(' ');
        let name = if is_variable { format!("`{}`", self.name) } else { self.name.clone() };
        if self.kind == InputKind::Indices && !self.part.is_empty() {
            return format!("the {} of {name}", self.part);
        }
        if self.part.is_empty() { name } else { format!("{name} {}", self.part) }
    }
}

impl Capture {
    /// The first index that names nothing, in a file that was edited or damaged.
    pub fn flaw(&self) -> Option<&'static str> {
        let is_past = |index: Option<usize>, length: usize| index.is_some_and(|it| it >= length);
        let any_past = |indices: &[usize], length: usize| is_past(indices.iter().copied().max(), length);
        let table =
            |input: &Input| if input.kind == InputKind::Shader { self.shaders.len() } else { self.targets.len() };
        let (events, inputs, places) = (&self.events, &self.inputs, self.places.len());
        let flaws = [
            (
                events.iter().any(|it| it.place >= places) || inputs.iter().any(|it| is_past(it.set_at, places)),
                "a place",
            ),
            (events.iter().any(|it| any_past(&it.inputs, inputs.len())), "an input"),
            (is_past(self.shown, self.targets.len()), "a target"),
            (events.iter().any(|it| any_past(&it.targets, self.targets.len())), "a target"),
            (inputs.iter().any(|it| is_past(it.index, table(it))), "a target or a shader"),
            (inputs.iter().any(|it| is_past(it.made_by, events.len())), "an event"),
            (self.shaders.iter().any(|it| it.lines.iter().any(|line| is_past(line.file, it.files.len()))), "a file"),
        ];
        flaws.into_iter().find_map(|(is_flawed, what)| is_flawed.then_some(what))
    }
}

/// What to call a draw: its innermost group or its labelled objects, such as `"sphere" in "opaque pass"`.
pub fn event_title(kind: EventKind, groups: &[String], objects: &[String]) -> String {
    let label = objects.iter().find_map(|title| label_in(title));
    let own = label.map_or_else(|| format!("the {}", kind.noun()), |label| format!("the {} of {label}", kind.noun()));
    if groups.is_empty() { own } else { format!("{own} in \"{}\"", groups.join(" > ")) }
}

/// The label in an object's title, with its quotes.
pub fn label_in(title: &str) -> Option<&str> {
    title.find('"').map(|at| &title[at..])
}

/// An event's title, and its place unless it has a name.
pub fn telling_title(title: &str, place: &str) -> String {
    if title.contains('"') { title.to_owned() } else { format!("{title} at {place}") }
}
