//! Events, inputs and outputs in words.

use crate::changes::{Frames, Pair, any};
use crate::difference::{Change, Side};
use glwhy_report::capture::{Capture, Input, InputKind, Output, event_title, telling_title};
use glwhy_report::{Number, value_text};
use rustc_hash::FxHashMap;

/// What to call each event. Those that nothing else tells apart get a number.
pub fn titles(capture: &Capture) -> Vec<String> {
    let places: Vec<_> = capture.places.iter().map(|it| it.short()).collect();
    let plain: Vec<_> = capture
        .events
        .iter()
        .map(|it| telling_title(&event_title(it.kind, &it.groups, &it.objects), &places[it.place]))
        .collect();
    let mut counts = FxHashMap::<&str, (usize, usize)>::default();
    plain.iter().for_each(|title| counts.entry(title).or_default().1 += 1);
    let numbered = |title: &String| {
        let (seen, all) = counts.get_mut(title.as_str()).expect("each was counted");
        *seen += 1;
        if *all > 1 { format!("{title} ({seen} of {all})") } else { title.clone() }
    };
    plain.iter().map(numbered).collect()
}

pub fn kind_name(kind: InputKind) -> &'static str {
    match kind {
        InputKind::Target => "target",
        InputKind::Shader => "shader",
        InputKind::Argument => "argument",
        InputKind::State => "state",
        InputKind::Attribute | InputKind::Indices => "vertices",
        InputKind::Texture => "texture",
        InputKind::Block => "block",
        InputKind::Uniform => "uniform",
    }
}

pub fn output_text(output: &Output) -> String {
    match output.changed {
        Some(0) => format!("nothing ({})", output.why_nothing()),
        Some(pixels) => format!("{pixels} pixels, to a mean of {}", value_text(&output.mean, 1)),
        None => "what cannot be read back".to_owned(),
    }
}

/// For two matrices that differ in one column, its index and its values.
fn only_column<'p>(pair: &Pair<'p>) -> Option<(usize, [&'p [Number]; 2])> {
    let [good, bad] = [pair[0]?, pair[1]?];
    let is_matrix = |it: &Input| it.columns > 1 && it.value.is_empty() && it.numbers.len() == good.numbers.len();
    let rows = Some(good.numbers.len() / usize::from(good.columns.max(1)))
        .filter(|&it| it > 0 && is_matrix(good) && is_matrix(bad))?;
    let mut changed = good.numbers.chunks(rows).zip(bad.numbers.chunks(rows)).enumerate().filter(|(_, (a, b))| a != b);
    changed.next().filter(|_| changed.next().is_none()).map(|(at, (good, bad))| (at, [good, bad]))
}

pub fn change_of(frames: &Frames, pair: &Pair) -> Change {
    let elements = pair.map(|it| {
        it.and_then(|it| it.elements.as_deref()).map(|it| it.split(';').collect::<Vec<_>>()).unwrap_or_default()
    });
    let first = elements[0].iter().zip(&elements[1]).position(|(one, other)| one != other);
    let column = only_column(pair);
    let side = |side: usize| {
        let (capture, input) = (frames.both[side], pair[side]);
        let value = match (input, first) {
            (_, Some(at)) => elements[side][at].to_owned(),
            (Some(_), _) if let Some((_, values)) = column => value_text(values[side], 1),
            (Some(Input { index: Some(index), made_by: Some(_), .. }), _) => {
                format!("what this frame drew into {}", capture.targets[*index].name)
            }
            (Some(input), _) if input.digest.is_some() && pair[1 - side].is_some_and(|it| it.value == input.value) => {
                format!(
                    "{} with digest {}",
                    input.value,
                    input.digest.iter().flat_map(|it| it.chars().take(6)).collect::<String>()
                )
            }
            (Some(input), _) => input.shown(),
            (None, _) => "not set".to_owned(),
        };
        Side { value, set_at: input.and_then(|it| it.set_at).map(|it| capture.places[it].clone()), shader: None }
    };
    let name = any(pair).title();
    let name = column.map_or_else(|| name.clone(), |(at, _)| format!("column {at} of {name}"));
    Change {
        name: first.map_or_else(|| name.clone(), |at| format!("element {at} of {name}")),
        good: side(0),
        bad: side(1),
    }
}
