//! The answer about a pixel: its causes, the texels behind it, and values on the lines of GLSL.

use crate::card::Card;
use crate::input::{self, InputRow, is_odd};
use crate::place::Calls;
use crate::query::image_text;
use glwhy_collect::causes;
use glwhy_report::capture::EventKind;
use glwhy_report::pixel::{Cause, Outcome, Pixel, PixelEvent, Texel, Unrepeated, Value, ValueKind};
use glwhy_report::{ImageId, Number, Place, file_name, text, value_text};
use serde::Serialize;

#[derive(Serialize)]
pub struct PixelAnswer {
    /// The pixel itself comes first.
    texels: Vec<TexelRow>,
    events: Vec<EventRow>,
    calls: Calls,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Colour {
    text: String,
    parts: Vec<Number>,
}

#[derive(Serialize)]
struct TexelRow {
    target: String,
    link: Link,
    value: Colour,
    /// Each with whether it is only the far side of something that shows.
    events: Vec<(usize, bool)>,
    /// Each with the number of its event in the frame.
    causes: Vec<(Card, usize)>,
    trail: Vec<usize>,
    /// Where its colour comes from, in a sentence.
    origin: Option<String>,
    /// The event to open first.
    subject: Option<usize>,
}

/// A texel to go to. What is not known of it is left out.
#[derive(Clone, Serialize)]
struct Link {
    image: Option<String>,
    at: Option<(u32, u32)>,
    /// The event that read it.
    before: Option<usize>,
    /// Its place among the answer's own texels, if it was followed.
    texel: Option<usize>,
}

#[derive(Serialize)]
struct EventRow {
    number: usize,
    title: String,
    primitive: Option<String>,
    word: &'static str,
    has_written: bool,
    result: Option<Colour>,
    /// Why it was stopped, or how it was blended.
    remark: Option<String>,
    call: usize,
    stopped_at: Option<usize>,
    /// The texels that a copy took.
    copied: Vec<usize>,
    invocations: Vec<Invocation>,
    inputs: Vec<InputRow>,
    notes: Vec<String>,
}

#[derive(Serialize)]
struct Invocation {
    title: String,
    lines: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    place: String,
    text: String,
    values: Vec<LineValue>,
}

#[derive(Serialize)]
struct LineValue {
    kind: ValueKind,
    name: String,
    value: String,
    is_odd: bool,
    /// Whether a cause names it.
    is_cause: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Link>,
}

fn colour(parts: &[Number]) -> Colour {
    Colour { text: value_text(parts, 1), parts: parts.to_vec() }
}

fn link_to(pixel: &Pixel, index: usize) -> Link {
    let Texel { image, x, y, read_by, .. } = pixel.texels[index];
    let (image, before) = (image.map(|it| image_text(ImageId::Target(it))), read_by.map(|it| pixel.events[it].number));
    Link { image, at: Some((x, y)), before, texel: Some(index) }
}

/// The texel at the end of a trail, if only a clear wrote it.
fn cleared(pixel: &Pixel, first: usize) -> Option<&Texel> {
    let last = pixel.trail(first).pop()?;
    (pixel.events[pixel.writer_of(last)?].kind == EventKind::Clear).then(|| &pixel.texels[last])
}

fn origin(pixel: &Pixel, first: usize) -> Option<String> {
    match cleared(pixel, first) {
        Some(texel) => Some(format!("No draw shows here: it comes from the clear of {}.", texel.target)),
        None => Some(format!("It comes from {}.", pixel.events[pixel.subject(first)?].name())),
    }
}

/// Its line of GLSL comes first, since the call that drew tells least.
fn cause(pixel: &Pixel, cause: &Cause) -> Card {
    let finding = text::cause_as_finding(pixel, cause);
    let mut card = Card::of(&finding, None);
    let own = usize::from(text::quotes::is_location_quoted(&finding));
    card.quotes.rotate_left(own);
    card
}

/// Of the texels that a lookup blended: one that holds NaN, or else the nearest.
fn link_of(pixel: &Pixel, event: &PixelEvent, value: &Value) -> Option<Link> {
    let rank = |&index: &usize| {
        let texel = &pixel.texels[index];
        let is_nearest = value.read.is_some_and(|it| it.1 == Some((texel.x, texel.y)));
        (is_odd(&texel.value), is_nearest, texel.weight.to_bits())
    };
    let before = Some(event.number);
    let followed = value.texels.iter().copied().max_by_key(rank).map(|it| Link { before, ..link_to(pixel, it) });
    followed.or(value.read.map(|(image, at)| Link { image: Some(image_text(image)), at, before, texel: None }))
}

fn invocations(pixel: &Pixel, index: usize) -> Vec<Invocation> {
    let event = &pixel.events[index];
    let traced: Vec<_> = event.values.iter().enumerate().filter(|it| it.1.line > 0).collect();
    let value = |&(at, value): &(usize, &Value)| LineValue {
        kind: value.kind,
        name: value.name.clone(),
        value: if value.kind == ValueKind::Discard { String::new() } else { value.shown() },
        is_odd: is_odd(&value.value),
        is_cause: pixel.causes.iter().any(|it| (it.event, it.value) == (index, Some(at))),
        link: link_of(pixel, event, value),
    };
    let line = |values: &[(usize, &Value)]| {
        let Value { file, line, text, .. } = values[0].1;
        let place = file.as_deref().map_or_else(|| line.to_string(), |it| format!("{}:{line}", file_name(it)));
        Line { place, text: text.trim().to_owned(), values: values.iter().map(value).collect() }
    };
    let invocation = |values: &[(usize, &Value)]| {
        let Value { stage, vertex, .. } = values[0].1;
        let title = vertex.iter().fold(format!("{stage} shader"), |title, it| format!("{title}, vertex {it}"));
        Invocation { title, lines: values.chunk_by(|a, b| a.1.shares_line(b.1)).map(line).collect() }
    };
    traced.chunk_by(|a, b| (&a.1.stage, a.1.vertex) == (&b.1.stage, b.1.vertex)).map(invocation).collect()
}

/// What the program's own code gave an event, each once, and the last stage's first.
fn inputs(event: &PixelEvent, calls: &mut Calls) -> Vec<InputRow> {
    let is_given = |it: &&Value| it.line == 0 || it.set_at.is_some() || it.detail.is_some();
    let stages = event.values.chunk_by(|a, b| a.stage == b.stage).rev();
    let mut rows: Vec<InputRow> = Vec::new();
    for value in stages.flatten().filter(is_given) {
        if rows.iter().all(|it| it.name != value.name) {
            rows.push(InputRow {
                name: value.name.clone(),
                value: if value.value.is_empty() && value.line == 0 { String::new() } else { value.shown() },
                rows: input::rows(&value.value, value.columns),
                detail: value.detail.clone(),
                set_at: value.set_at.as_ref().map(|it| calls.number_of(it)),
                when: value.age.words(),
                is_odd: is_odd(&value.value),
                ..InputRow::default()
            });
        }
    }
    rows
}

fn event_row(pixel: &Pixel, index: usize, calls: &mut Calls) -> EventRow {
    let event = &pixel.events[index];
    let place = Place::new(event.location.clone(), event.symbol.clone(), event.stack.clone(), event.caller.clone());
    let has_written = event.outcome == Outcome::Wrote;
    EventRow {
        number: event.number,
        title: event.title(),
        primitive: event.primitive.clone(),
        word: event.word(),
        has_written,
        result: (has_written && !event.result.is_empty()).then(|| colour(&event.result)),
        remark: event.why_stopped().or(event.blending.as_ref().map(|it| format!("blended with {it}"))),
        call: calls.number_of(&place),
        stopped_at: event.set_at.as_ref().map(|it| calls.number_of(it)),
        copied: event.texels.clone(),
        invocations: invocations(pixel, index),
        inputs: inputs(event, calls),
        notes: event.notes.clone(),
    }
}

impl PixelAnswer {
    pub fn of(pixel: &Pixel) -> Self {
        let mut calls = Calls::default();
        let texel = |(index, texel): (usize, &Texel)| TexelRow {
            target: texel.target.clone(),
            link: link_to(pixel, index),
            value: colour(&texel.value),
            events: texel.events.iter().map(|&it| (it, pixel.is_far_side(index, it))).collect(),
            causes: if index == 0 { pixel.causes.clone() } else { causes::find(pixel, index) }
                .iter()
                .map(|it| (cause(pixel, it), pixel.events[it.event].number))
                .collect(),
            trail: pixel.trail(index),
            origin: origin(pixel, index),
            subject: pixel.subject(index).filter(|_| cleared(pixel, index).is_none()),
        };
        Self {
            texels: pixel.texels.iter().enumerate().map(texel).collect(),
            events: (0..pixel.events.len()).map(|it| event_row(pixel, it, &mut calls)).collect(),
            calls,
            notes: pixel.unrepeated.iter().rev().map(Unrepeated::note).chain(pixel.notes.iter().cloned()).collect(),
        }
    }

    /// What to call it in a list.
    pub fn title(&self) -> String {
        let (target, (x, y)) = (&self.texels[0].target, self.texels[0].link.at.unwrap_or_default());
        format!("{x},{y} of {target}")
    }
}
