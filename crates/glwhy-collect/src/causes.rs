//! What decides a pixel: an input with no proper value, where a NaN or a zero first appears, an input left by another draw, and
//! what was stopped.

use glwhy_report::capture::{Age, EventKind};
use glwhy_report::pixel::{Cause, Outcome, Pixel, PixelEvent, Value, ValueKind};

/// Of each kind.
const MOST_CAUSES: usize = 3;

/// Of one of its texels, or with 0 of the pixel itself.
pub fn find(pixel: &Pixel, texel: usize) -> Vec<Cause> {
    let trail = pixel.trail(texel);
    let subject = pixel.subject(texel);
    // A pass that only shows a texel which nothing wrote is not where the black comes from.
    let is_unwritten =
        trail.last().is_some_and(|&it| pixel.writer_of(it).is_none() && !pixel.texels[it].events.is_empty());
    let zero = subject.filter(|_| !is_unwritten).and_then(|it| first_zero(pixel, it));
    let input = subject.and_then(|it| unusable(pixel, it));
    let is_same_input = |zero: &Cause| input.as_ref().is_some_and(|it| it.value == zero.value);
    let zero = zero.filter(|it| !is_same_input(it));
    let mut causes: Vec<_> = input.into_iter().chain(first_nan(pixel, &trail)).chain(zero).collect();
    causes.extend(subject.into_iter().flat_map(|it| left_over(pixel, it)).take(MOST_CAUSES));
    causes.extend(trail.iter().rev().flat_map(|&texel| stopped(pixel, texel)).take(MOST_CAUSES));
    causes.extend(trail.iter().rev().flat_map(|&texel| unseen(pixel, texel)).take(1));
    causes
}

fn name_of(value: &Value) -> String {
    match value.kind {
        ValueKind::Return => "the value that is returned".to_owned(),
        ValueKind::Lookup => format!("what `{}` reads", value.name),
        _ => format!("`{}`", value.name),
    }
}

/// The first value of an event that is NaN, and is made from none that is.
fn nan_origin(pixel: &Pixel, event: &PixelEvent) -> Option<usize> {
    let is_inherited = |it: &Value| {
        it.sources.iter().any(|&it| event.values[it].has_nan())
            || it.texels.iter().any(|&it| pixel.texels[it].value.iter().any(|it| it.0.is_nan()))
    };
    event.values.iter().position(|it| it.has_nan() && !is_inherited(it))
}

fn first_nan(pixel: &Pixel, trail: &[usize]) -> Option<Cause> {
    let events = trail.iter().rev().flat_map(|&texel| &pixel.texels[texel].events).copied();
    let (event, at) = events
        .filter(|&it| pixel.events[it].outcome == Outcome::Wrote)
        .find_map(|it| Some((it, nan_origin(pixel, &pixel.events[it])?)))?;
    let (values, title) = (&pixel.events[event].values, pixel.events[event].name());
    let mut operands: Vec<_> =
        values[at].sources.iter().map(|&it| format!("`{}` = {}", values[it].name, values[it].shown())).collect();
    operands.dedup();
    let from =
        if operands.is_empty() { String::new() } else { format!(", from {}", glwhy_report::short_list(&operands, 4)) };
    Some(Cause {
        message: format!("NaN first appears in {} of {title}{from}", name_of(&values[at])),
        event,
        value: Some(at),
    })
}

/// The alpha of a colour is left out.
fn is_zero(value: &Value) -> bool {
    let parts = if value.columns == 1 { 3 } else { usize::MAX };
    !value.value.is_empty() && value.value.iter().take(parts).all(|it| it.0 == 0.0)
}

fn is_colour(value: &Value) -> bool {
    value.kind == ValueKind::Output
        && !["vertex", "geometry"].contains(&&*value.stage)
        && !value.name.starts_with("gl_FragDepth")
}

/// For a black output: the zero, made from no other, that most of its factors go back to.
fn first_zero(pixel: &Pixel, event: usize) -> Option<Cause> {
    let values = &pixel.events[event].values;
    let output = values.iter().position(is_colour).filter(|&it| is_zero(&values[it]))?;
    let (mut shares, mut origins) = (vec![0.0f64; output + 1], Vec::new());
    shares[output] = 1.0;
    for at in (0..=output).rev() {
        let zeros: Vec<_> = values[at].factors.iter().copied().filter(|&it| is_zero(&values[it])).collect();
        zeros.iter().for_each(|&it| shares[it] += shares[at] / zeros.len() as f64);
        origins.extend((zeros.is_empty() && shares[at] > 0.0).then_some(at));
    }
    let at = origins.into_iter().max_by(|&a, &b| shares[a].total_cmp(&shares[b]))?;
    let message =
        format!("{} is black, and the zero first appears in {}", pixel.events[event].name(), name_of(&values[at]));
    Some(Cause { message, event, value: Some(at) })
}

/// The first input that has no proper value: an incomplete texture, or bytes that were never written.
fn unusable(pixel: &Pixel, event: usize) -> Option<Cause> {
    pixel.events[event].values.iter().enumerate().find_map(|(at, value)| {
        let (name, detail) = (&value.name, value.detail.as_ref()?);
        let message = match value.kind {
            ValueKind::Lookup if detail.contains(", which is incomplete") => format!("`{name}` reads {detail}"),
            ValueKind::Input if detail.ends_with(", which was never written") => format!("`{name}` is {detail}"),
            _ => return None,
        };
        Some(Cause { message, event, value: Some(at) })
    })
}

fn left_over(pixel: &Pixel, event: usize) -> Vec<Cause> {
    let (values, title) = (&pixel.events[event].values, pixel.events[event].name());
    let firsts = values.iter().enumerate().filter(|(at, it)| values[..*at].iter().all(|other| other.name != it.name));
    let cause = |(at, value): (usize, &Value)| {
        let when = if value.age == Age::EarlierFrame { " in the frame before" } else { "" };
        let message =
            format!("`{}` was set for {}{when}, and not again for {title}", value.name, value.left_by.as_ref()?.name());
        Some(Cause { message, event, value: Some(at) })
    };
    firsts.filter_map(cause).collect()
}

/// The calls that covered a texel and left nothing there: clears, which may explain the rest, and then the last first.
/// Of a call's primitives, the one that got furthest.
fn stopped(pixel: &Pixel, texel: usize) -> Vec<Cause> {
    let calls = pixel.texels[texel].events.chunk_by(|&a, &b| pixel.events[a].number == pixel.events[b].number);
    let furthest = calls.rev().filter_map(|call| call.iter().copied().max_by_key(|&it| pixel.events[it].outcome));
    let cause = |event: usize| {
        let own = &pixel.events[event];
        let verb = match own.outcome {
            Outcome::Wrote => return None,
            Outcome::Depth | Outcome::Stencil => "hidden",
            Outcome::Scissor => "cut off",
            other => other.word(),
        };
        let value = own.values.iter().position(|it| it.kind == ValueKind::Discard);
        Some(Cause { message: format!("{} is {verb} here: {}", own.name(), own.why_stopped()?), event, value })
    };
    let mut causes: Vec<_> = furthest.filter_map(cause).collect();
    causes.sort_by_key(|it| pixel.events[it.event].kind != EventKind::Clear);
    causes
}

/// The draws that were blended into a texel and changed nothing, the last first.
fn unseen(pixel: &Pixel, texel: usize) -> impl Iterator<Item = Cause> {
    pixel.writers_of(texel).into_iter().rev().filter(|it| it.1).map(|(event, _)| {
        let own = &pixel.events[event];
        let value = own.values.iter().position(is_colour);
        let colour = value.map(|it| format!(": its colour is {}", own.values[it].shown())).unwrap_or_default();
        Cause { message: format!("{} is blended in, and changes nothing here{colour}", own.name()), event, value }
    })
}
