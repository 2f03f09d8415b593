//! The answer to `--why-pixel`: what decides the pixel, the events behind it, and values on the shader's source.

use super::{Colour, counted, printable_line};
use crate::capture::EventKind;
use crate::pixel::{Cause, Outcome, Pixel, PixelEvent, Unrepeated, Value, ValueKind};
use crate::{Finding, ShaderLine, value_text};
use std::fmt::Write;

/// What fits on a screen.
const MOST_EVENTS: usize = 6;
const MOST_LINES: usize = 6;
const MOST_TEXELS: usize = 4;
const MOST_UNREPEATED: usize = 2;
const WIDTH: usize = 110;

fn heading(pixel: &Pixel) -> String {
    format!("pixel {},{} of frame {} is {}\n", pixel.x, pixel.y, pixel.frame, value_text(&pixel.colour, 1))
}

/// One line for each cause, and one for the draw that the colour comes from.
pub fn pixel_in_short(pixel: &Pixel) -> String {
    let source = |event: usize| Cause {
        message: format!("its colour comes from {}", pixel.events[event].name()),
        event,
        value: None,
    };
    let causes = pixel.causes.iter().cloned().chain(pixel.subject(0).map(source));
    causes.fold(heading(pixel), |text, cause| text + &super::one_line(&cause_as_finding(pixel, &cause)))
}

/// With `is_whole`, every event and every value.
pub fn pixel(pixel: &Pixel, is_whole: bool, colour: Colour) -> String {
    let mut text = heading(pixel);
    for (at, cause) in pixel.causes.iter().enumerate() {
        match at == 0 || is_whole {
            true => text += &super::finding(&cause_as_finding(pixel, cause), colour),
            false => text += &printable_line(&format!("also: {}{}", cause.message, set_at(pixel, cause))),
        }
    }
    let (trail, subject) = (pixel.trail(0), pixel.subject(0));
    let depths = subject
        .into_iter()
        .flat_map(|it| pixel.events[it].texels_read())
        .filter(|&it| pixel.texels[it].is_depth)
        .take(1);
    let ends = trail.iter().enumerate().filter(|(at, _)| *at == 0 || at + MOST_TEXELS > trail.len()).map(|it| *it.1);
    let texels: Vec<_> = if is_whole { (0..pixel.texels.len()).collect() } else { ends.chain(depths).collect() };
    texels.iter().for_each(|&texel| text += &history(pixel, texel, is_whole));
    let events: Vec<_> = if is_whole {
        pixel.events.iter().collect()
    } else {
        // A shader that discards is the one to read.
        let discarding =
            pixel.causes.first().map(|it| it.event).filter(|&it| pixel.events[it].outcome == Outcome::Discarded);
        discarding.or(subject).map(|it| &pixel.events[it]).into_iter().collect()
    };
    events.into_iter().for_each(|event| text += &values(event, is_whole));
    let unrepeated = pixel.unrepeated.iter().rev().take(if is_whole { usize::MAX } else { MOST_UNREPEATED });
    let notes = unrepeated.map(Unrepeated::note).chain(pixel.notes.iter().cloned());
    text.extend(notes.map(|note| printable_line(&format!("note: {note}"))));
    if !is_whole {
        let all = pixel.events.iter().map(|it| it.values.len() as u64).sum();
        let _ = writeln!(
            text,
            "--notes shows the whole answer: {} and {}",
            counted(pixel.events.len() as u64, "event"),
            counted(all, "value")
        );
    }
    text
}

fn set_at(pixel: &Pixel, cause: &Cause) -> String {
    let event = &pixel.events[cause.event];
    let place = cause.value.and_then(|it| event.values[it].set_at.as_ref()).or(event.set_at.as_ref());
    place.map_or_else(|| format!(" ({})", event.short_place()), |it| format!(" (set at {})", it.short()))
}

/// In this form it is printed as findings are.
pub fn cause_as_finding(pixel: &Pixel, cause: &Cause) -> Finding {
    let event = &pixel.events[cause.event];
    let value = cause.value.map(|it| &event.values[it]);
    let quote = |it: &Value| {
        let Value { origin, file, line, column, length, text, .. } = it.clone();
        let message = if it.kind == ValueKind::Discard { String::new() } else { it.shown() };
        ShaderLine { message, origin, file, line, column: Some(column), length: Some(length), text }
    };
    let set = value.and_then(|it| Some(it.set_at.as_ref()?.related(format!("`{}` set here", it.name))));
    let stopper = event.stopped_by.iter().map(|it| it.place.related("this is in its way"));
    Finding {
        rule: "why-pixel".to_owned(),
        message: cause.message.clone(),
        location: event.location.clone(),
        symbol: event.symbol.clone(),
        label: event.caller.as_ref().map(|it| format!("from {it}")),
        related: set.into_iter().chain(stopper).chain(event.set_at.iter().map(|it| it.related("set here"))).collect(),
        shader: value.filter(|it| it.line > 0).map(quote).into_iter().collect(),
        notes: value
            .and_then(|it| {
                Some(format!("`{}`: {}", it.name, it.detail.as_ref().filter(|it| !cause.message.contains(*it))?))
            })
            .into_iter()
            .collect(),
        ..Finding::default()
    }
}

fn history(pixel: &Pixel, index: usize, is_whole: bool) -> String {
    let texel = &pixel.texels[index];
    let reader = texel.read_by.map(|it| format!(", read by {}", pixel.events[it].name())).unwrap_or_default();
    let mut text = printable_line(&format!(
        "{} at {},{} is {}{reader}:",
        texel.target,
        texel.x,
        texel.y,
        value_text(&texel.value, 1)
    ));
    let told = texel.events.iter().filter(|&&it| is_whole || !pixel.is_far_side(index, it));
    let events: Vec<_> = told.map(|&it| &pixel.events[it]).collect();
    let left_out = if is_whole { 0 } else { events.len().saturating_sub(MOST_EVENTS) };
    text.extend((left_out > 0).then(|| format!("  {} before these\n", counted(left_out as u64, "event"))));
    text.extend(events.is_empty().then_some("  nothing in this frame covered it\n"));
    for event in &events[left_out..] {
        let word = event.word();
        let result = if event.outcome == Outcome::Wrote && !event.result.is_empty() {
            value_text(&event.result, 1)
        } else {
            String::new()
        };
        let primitive = event.primitive.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
        text +=
            &printable_line(&format!("  {word:9} {result:28} {}{primitive}, {}", event.title(), event.short_place()));
        let blending =
            event.blending.iter().filter(|_| event.outcome == Outcome::Wrote).map(|it| format!("blended with {it}"));
        text.extend(
            event
                .why_stopped()
                .filter(|_| is_whole)
                .into_iter()
                .chain(blending)
                .map(|it| printable_line(&format!("{:12}{it}", ""))),
        );
    }
    text
}

fn with_source(value: &Value) -> String {
    let place = value.set_at.as_ref().map(|it| format!("set at {}", it.short()));
    let facts: Vec<_> = value.detail.iter().cloned().chain(place).collect();
    let own = if value.value.is_empty() && value.line == 0 {
        value.name.clone()
    } else {
        format!("{} = {}", value.name, value.shown())
    };
    if facts.is_empty() { own } else { format!("{own}  [{}]", facts.join("; ")) }
}

fn values(event: &PixelEvent, is_whole: bool) -> String {
    let mut lines: Vec<_> = event.values.chunk_by(Value::shares_line).collect();
    let mut gap = None;
    if !is_whole {
        let last = lines.iter().rev().find(|it| it[0].line > 0).map(|it| &it[0].stage);
        // The output repeats its last assignment.
        lines.retain(|it| {
            last.is_none_or(|stage| it[0].stage == *stage || (it[0].line == 0 && event.notes.is_empty()))
                && it.iter().any(|it| it.kind != ValueKind::Output || event.kind == EventKind::Dispatch)
        });
        // A shader's first and last lines tell most, and of a list of inputs the first.
        let kept_at_end = if last.is_some() { MOST_LINES / 2 } else { 0 };
        let (start, end) = (MOST_LINES - kept_at_end, lines.len().saturating_sub(kept_at_end));
        gap = Some((start, lines.drain(start.min(end)..end).count())).filter(|it| it.1 > 0);
    }
    let mut text = String::new();
    let primitive = event.primitive.as_ref().map(|it| format!(", {it}")).unwrap_or_default();
    text.extend(
        (!lines.is_empty() || !event.notes.is_empty())
            .then(|| printable_line(&format!("in {}{primitive}:", event.name()))),
    );
    for (at, line) in lines.into_iter().enumerate() {
        text.extend(gap.filter(|it| it.0 == at).map(|it| format!("  … {} left out\n", counted(it.1 as u64, "line"))));
        let first = &line[0];
        if first.line == 0 {
            text += &printable_line(&format!("  {}", with_source(first)));
            continue;
        }
        let (file, vertex) = (
            first.file.as_deref().map_or(&*first.origin, crate::file_name),
            first.vertex.map(|it| format!(", vertex {it}")),
        );
        text +=
            &printable_line(&format!("  {file}:{}{}: {}", first.line, vertex.unwrap_or_default(), first.text.trim()));
        let mut rows = vec![String::new()];
        let mut seen = Vec::new();
        for item in line.iter().filter(|it| it.kind != ValueKind::Discard).map(with_source) {
            if !seen.contains(&item) {
                rows.extend(
                    rows.last().is_some_and(|row| !row.is_empty() && row.len() + item.len() > WIDTH).then(String::new),
                );
                rows.last_mut().into_iter().for_each(|row| *row += &format!("   {item}"));
                seen.push(item);
            }
        }
        text.extend(
            rows.iter()
                .skip(if is_whole { 0 } else { rows.len().saturating_sub(3) })
                .map(|row| printable_line(&format!("   {row}"))),
        );
    }
    text.extend(event.notes.iter().map(|note| printable_line(&format!("  note: {note}"))));
    text
}
