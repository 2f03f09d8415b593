//! The answer to `--why-pixel`.

use crate::capture::{Age, EventKind, event_title, telling_title};
use crate::location::SiteId;
use crate::place::short_place;
use crate::{Frame, ImageId, Location, Number, Place, value_text};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Pixel {
    /// From the top left.
    pub x: u32,
    pub y: u32,
    pub frame: u64,
    pub colour: Vec<Number>,
    /// What decides it, the likeliest first.
    pub causes: Vec<Cause>,
    /// The pixel itself, then the texels that were followed.
    pub texels: Vec<Texel>,
    /// In the order of the frame.
    pub events: Vec<PixelEvent>,
    /// Calls that changed none of the texels, and of which it is not known whether they covered one.
    pub unrepeated: Vec<Unrepeated>,
    /// What is missing, and why.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Cause {
    pub message: String,
    pub event: usize,
    /// Among the event's values.
    pub value: Option<usize>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Texel {
    pub target: String,
    /// As `texelFetch` counts, but in the window from the top left.
    pub x: u32,
    pub y: u32,
    /// As it was read.
    pub value: Vec<Number>,
    /// Whether it holds a depth or a stencil value.
    pub is_depth: bool,
    /// Its share in the pixel, by filtering alone.
    pub weight: f32,
    /// The event that read it first.
    pub read_by: Option<usize>,
    /// Those that covered it before that.
    pub events: Vec<usize>,
    /// Only in a held frame: its target's index in the capture.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub image: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Culled,
    Scissor,
    Discarded,
    Stencil,
    Depth,
    Masked,
    #[default]
    Wrote,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        match self {
            Self::Culled => "culled",
            Self::Scissor => "scissor",
            Self::Discarded => "discarded",
            Self::Stencil => "stencil",
            Self::Depth => "depth",
            Self::Masked => "masked",
            Self::Wrote => "wrote",
        }
    }
}

/// A clear, a copy, a dispatch, or one primitive of a draw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct PixelEvent {
    /// The position of its call among the frame's events, counted from 0.
    pub number: usize,
    pub kind: EventKind,
    pub outcome: Outcome,
    /// Why it was stopped, and the call that set the state which did so.
    pub reason: Option<String>,
    pub set_at: Option<Place>,
    /// The event that wrote the depth or stencil which stopped it.
    pub stopped_by: Option<OtherEvent>,
    pub function: String,
    pub location: Option<Location>,
    pub symbol: Option<String>,
    pub stack: Vec<Frame>,
    pub caller: Option<Location>,
    pub groups: Vec<String>,
    pub objects: Vec<String>,
    /// Such as "triangle 12 of instance 3".
    pub primitive: Option<String>,
    pub depth: Option<Number>,
    /// What the texel held once the whole call had run. Empty for a primitive that a later one of the call wrote over.
    pub result: Vec<Number>,
    /// How its colour was combined with the target's.
    pub blending: Option<String>,
    /// For a blit or a copy, the texels that it took.
    pub texels: Vec<usize>,
    pub values: Vec<Value>,
    /// What is not known of it, and why.
    pub notes: Vec<String>,
    /// All that the layer knows of its place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub site: Option<SiteId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ValueKind {
    #[default]
    Input,
    Lookup,
    Assignment,
    Parameter,
    Return,
    Call,
    Output,
    Discard,
}

/// Something that an invocation read or assigned. Where shaders are not traced, an input of the draw.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Value {
    pub stage: String,
    /// For the vertex stage, the vertex's number.
    pub vertex: Option<u64>,
    pub kind: ValueKind,
    pub name: String,
    /// Empty where it is not known.
    pub value: Vec<Number>,
    /// 1 unless it is a matrix.
    pub columns: u8,
    pub origin: String,
    pub file: Option<String>,
    pub line: u32,
    pub column: u32,
    pub length: u32,
    pub text: String,
    /// Where it comes from, such as a texture and its unit.
    pub detail: Option<String>,
    pub set_at: Option<Place>,
    pub age: Age,
    /// The draw that it was set for, where other draws of the frame get a value of their own.
    pub left_by: Option<OtherEvent>,
    /// The earlier values that it is made from, and those of them that are factors of it or of one of its terms.
    pub sources: Vec<usize>,
    pub factors: Vec<usize>,
    /// For a lookup, the texels of this frame that were followed.
    pub texels: Vec<usize>,
    /// Only in a held frame: the image that a lookup read, and the nearest texel unless it read none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub read: Option<(ImageId, Option<(u32, u32)>)>,
}

/// An event that bears on one which covered the pixel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OtherEvent {
    pub title: String,
    pub place: Place,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unrepeated {
    pub event: OtherEvent,
    pub reason: String,
}

impl OtherEvent {
    pub fn name(&self) -> String {
        telling_title(&self.title, &self.place.short())
    }
}

impl Unrepeated {
    pub fn note(&self) -> String {
        let (name, reason) = (self.event.name(), &self.reason);
        format!("{name} changed nothing here, and whether it was stopped is not known, because {reason}")
    }
}

impl Pixel {
    /// The last primitive of each call that wrote a texel, and whether it was blended in and changed nothing.
    pub fn writers_of(&self, texel: usize) -> Vec<(usize, bool)> {
        let calls = self.texels[texel].events.chunk_by(|&a, &b| self.events[a].number == self.events[b].number);
        let lasts =
            calls.filter_map(|call| call.iter().copied().rfind(|&it| self.events[it].outcome == Outcome::Wrote));
        let mut before = None;
        let is_idle = |at: usize| {
            let PixelEvent { blending, result, .. } = &self.events[at];
            (at, before.replace(result) == Some(result) && blending.is_some() && !result.is_empty())
        };
        lasts.map(is_idle).collect()
    }

    /// The last event that wrote a texel. One that changed nothing counts only if no other draw wrote it.
    pub fn writer_of(&self, texel: usize) -> Option<usize> {
        let writers = self.writers_of(texel);
        let telling = writers.iter().rfind(|it| !it.1).filter(|it| self.events[it.0].kind != EventKind::Clear);
        telling.or(writers.last()).map(|it| it.0)
    }

    /// The texels that a texel's colour came through: itself, the colour that weighs most in its writer, and so on.
    pub fn trail(&self, first: usize) -> Vec<usize> {
        let next = |&texel: &usize| {
            let read =
                self.events[self.writer_of(texel)?].texels_read().filter(|&it| it > texel && !self.texels[it].is_depth);
            let rank = |&it: &usize| {
                (self.texels[it].value.iter().any(|it| it.0.is_nan()), self.texels[it].weight.to_bits(), Reverse(it))
            };
            read.max_by_key(rank)
        };
        std::iter::successors(Some(first), next).collect()
    }

    /// The draw or dispatch at the end of that trail.
    pub fn subject(&self, first: usize) -> Option<usize> {
        let mut writers = self.trail(first).into_iter().rev().filter_map(|texel| self.writer_of(texel));
        writers.find(|&it| matches!(self.events[it].kind, EventKind::Draw | EventKind::Dispatch))
    }

    /// Whether an event of a texel is only the far side of an object that shows there, which tells nothing.
    pub fn is_far_side(&self, texel: usize, event: usize) -> bool {
        let (own, mut all) = (&self.events[event], self.texels[texel].events.iter().map(|&it| &self.events[it]));
        own.outcome == Outcome::Culled && all.any(|it| it.number == own.number && it.outcome > Outcome::Culled)
    }

    /// Whether each index names something, as it does unless a file was edited or damaged.
    pub fn is_sound(&self) -> bool {
        let all_below = |indices: &[usize], length: usize| indices.iter().all(|&it| it < length);
        let (events, texels) = (self.events.len(), self.texels.len());
        let has_sound_values = |event: &PixelEvent| {
            event.values.iter().enumerate().all(|(at, it)| {
                all_below(&it.sources, at) && all_below(&it.factors, at) && all_below(&it.texels, texels)
            })
        };
        let names_value = |it: &Cause| all_below(it.value.as_slice(), self.events[it.event].values.len());
        texels > 0
            && self.texels.iter().all(|it| all_below(&it.events, events) && all_below(it.read_by.as_slice(), events))
            && self.events.iter().all(|it| all_below(&it.texels, texels))
            && self.events.iter().all(has_sound_values)
            && self.causes.iter().all(|it| it.event < events && names_value(it))
    }
}

impl PixelEvent {
    pub fn texels_read(&self) -> impl Iterator<Item = usize> {
        self.texels.iter().chain(self.values.iter().flat_map(|it| &it.texels)).copied()
    }

    /// Its outcome, in a word.
    pub fn word(&self) -> &'static str {
        if (self.kind, self.outcome) == (EventKind::Clear, Outcome::Wrote) { "cleared" } else { self.outcome.word() }
    }

    pub fn title(&self) -> String {
        event_title(self.kind, &self.groups, &self.objects)
    }

    /// Its title, with its place if that is all that tells it from others.
    pub fn name(&self) -> String {
        telling_title(&self.title(), &self.short_place())
    }

    /// Why it was stopped, and by whom.
    pub fn why_stopped(&self) -> Option<String> {
        Some(
            self.stopped_by
                .iter()
                .fold(self.reason.clone()?, |reason, other| format!("{reason}, from {}", other.name())),
        )
    }

    pub fn short_place(&self) -> String {
        short_place(self.location.as_ref(), self.symbol.as_deref(), self.caller.as_ref())
    }
}

impl Value {
    pub fn shown(&self) -> String {
        if self.value.is_empty() { "unknown".to_owned() } else { value_text(&self.value, self.columns.into()) }
    }

    /// Whether both are of one line in one invocation.
    pub fn shares_line(&self, other: &Self) -> bool {
        (&self.stage, self.vertex, &self.file, self.line) == (&other.stage, other.vertex, &other.file, other.line)
            && self.line > 0
    }

    pub fn has_nan(&self) -> bool {
        self.value.iter().any(|it| it.0.is_nan())
    }
}
