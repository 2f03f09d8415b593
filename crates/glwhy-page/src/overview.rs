//! A frame's events, inputs, targets and textures.

use crate::input::{InputRow, is_odd, rows};
use crate::place::Call;
use glwhy_protocol::inspection::Texture;
use glwhy_report::capture::{
    Age, BINDING, Capture, CapturedEvent, CapturedShader, EventKind, Input, InputKind, Target, label_in,
};
use glwhy_report::{Picture, file_name, text};
use serde::Serialize;
use std::collections::HashMap;

#[derive(Serialize)]
pub struct Overview<'a> {
    summary: String,
    notes: &'a [String],
    shown: Option<usize>,
    events: Vec<EventRow<'a>>,
    inputs: Vec<InputRow>,
    calls: Vec<Call>,
    targets: Vec<TargetRow<'a>>,
    textures: &'a [Texture],
    shaders: Vec<Listing<'a>>,
}

#[derive(Serialize)]
struct EventRow<'a> {
    kind: EventKind,
    function: &'a str,
    /// Of its first object that has one.
    label: Option<&'a str>,
    call: usize,
    groups: &'a [String],
    objects: &'a [String],
    targets: &'a [usize],
    inputs: &'a [usize],
    changed: Option<u64>,
    /// Why it left nothing, if it is a draw that did.
    why_nothing: Option<&'a str>,
}

#[derive(Serialize)]
struct TargetRow<'a> {
    name: &'a str,
    width: u32,
    height: u32,
    format: Option<&'a str>,
    counts_from_top: bool,
    picture: Option<&'a Picture>,
}

#[derive(Serialize)]
struct Listing<'a> {
    title: &'a str,
    /// The place and the text of each.
    lines: Vec<(String, &'a str)>,
}

pub fn is_window(target: &str) -> bool {
    target.starts_with("the window")
}

fn event(event: &CapturedEvent) -> EventRow<'_> {
    let CapturedEvent { kind, function, place, groups, objects, targets, inputs, output } = event;
    EventRow {
        kind: *kind,
        function,
        label: objects.iter().find_map(|it| label_in(it)).map(|it| it.trim_matches('"')),
        call: *place,
        groups,
        objects,
        targets,
        inputs,
        changed: output.changed,
        why_nothing: event.left_nothing().then(|| output.why_nothing()),
    }
}

fn input(input: &Input) -> InputRow {
    let is_incomplete = input.value.starts_with("incomplete");
    let is_minor = match input.kind {
        InputKind::State => input.age == Age::Unset,
        InputKind::Texture => ![BINDING, "contents"].contains(&&*input.part),
        InputKind::Attribute => !["", "format", "current value"].contains(&&*input.part) && input.value != "disabled",
        InputKind::Shader => input.index.is_none(),
        _ => input.is_means,
    };
    let (is_shader, rows) = (input.kind == InputKind::Shader, rows(&input.numbers, input.columns));
    InputRow {
        kind: input.kind,
        name: input.short_title(),
        value: if rows.is_empty() { input.first_elements().unwrap_or_else(|| input.shown()) } else { String::new() },
        rows,
        set_at: input.set_at,
        when: input.age.words(),
        is_minor,
        is_odd: is_incomplete || is_odd(&input.numbers),
        reader: (input.kind == InputKind::Texture && input.part == BINDING).then(|| input.name.clone()),
        target: input.index.filter(|_| !is_shader),
        shader: input.index.filter(|_| is_shader),
        made_by: input.made_by,
        detail: None,
    }
}

fn listing(shader: &CapturedShader) -> Listing<'_> {
    let place = |file: Option<usize>, line| {
        file.map_or(format!("{line}"), |it| format!("{}:{line}", file_name(&shader.files[it])))
    };
    Listing {
        title: &shader.origin,
        lines: shader.lines.iter().map(|it| (place(it.file, it.line), &*it.text)).collect(),
    }
}

/// By target. An event's inputs name each of its targets, and then give its size and format.
fn formats(capture: &Capture) -> HashMap<usize, &str> {
    let pairs =
        capture.events.iter().flat_map(|it| it.inputs.array_windows()).map(|pair| pair.map(|it| &capture.inputs[it]));
    let of_targets = pairs.filter(|[first, second]| {
        first.kind == InputKind::Target && second.name == first.name && second.part == "format"
    });
    of_targets.filter_map(|[first, second]| Some((first.index?, &second.value[second.value.find("GL_")?..]))).collect()
}

impl<'a> Overview<'a> {
    pub fn of(capture: &'a Capture, textures: &'a [Texture]) -> Self {
        let formats = formats(capture);
        let target = |(at, Target { name, width, height, picture, .. }): (usize, &'a Target)| TargetRow {
            name,
            width: *width,
            height: *height,
            format: formats.get(&at).copied(),
            counts_from_top: is_window(name),
            picture: picture.as_ref(),
        };
        Self {
            summary: text::tally(&capture.events),
            notes: &capture.notes,
            shown: capture.shown,
            events: capture.events.iter().map(event).collect(),
            inputs: capture.inputs.iter().map(input).collect(),
            calls: capture.places.iter().map(Call::at).collect(),
            targets: capture.targets.iter().enumerate().map(target).collect(),
            textures,
            shaders: capture.shaders.iter().map(listing).collect(),
        }
    }
}
