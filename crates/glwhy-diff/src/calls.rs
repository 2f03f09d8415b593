//! The lines of GL calls that only one of two programs has. A call that was left out sets nothing that could name it.

use crate::difference::{Change, Difference, Side};
use glwhy_report::capture::Capture;
use glwhy_report::{Location, Place};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Where more calls than these differ, only those near a line of the difference are named.
const MOST_CALLS: usize = 3;
const NEAR: u32 = 12;

fn side(call: Option<&Location>) -> Side {
    let Some(Location { file, line, column, text, .. }) = call.cloned() else {
        return Side { value: "not made".to_owned(), ..Side::default() };
    };
    let value = format!("`{}`", text.as_deref().unwrap_or_default().trim());
    Side {
        value,
        set_at: Some(Place { file: Some(file), line: Some(line), column, text, ..Place::default() }),
        shader: None,
    }
}

fn changes(frames: [&Capture; 2]) -> Vec<Change> {
    let bare = |call: &Location| call.text.iter().flat_map(|it| it.split_whitespace()).collect::<String>();
    let [good, bad] = frames.map(|it| it.calls.iter().map(bare).collect::<Vec<_>>());
    let stretches = capture_diff_slices(Algorithm::Myers, &good, &bad).into_iter().map(|it| it.as_tag_tuple());
    let mut changes = Vec::new();
    for (_, old, new) in stretches.filter(|it| it.0 != DiffTag::Equal && !good.is_empty() && !bad.is_empty()) {
        let (old, new) = (&frames[0].calls[old], &frames[1].calls[new]);
        let change = |at| Change { name: "a call".to_owned(), good: side(old.get(at)), bad: side(new.get(at)) };
        changes.extend((0..old.len().max(new.len())).map(change));
    }
    changes
}

/// Adds those that may bear on a difference to it, unless it names them already.
pub fn add(frames: [&Capture; 2], difference: &mut Difference) {
    let lies_within = |call: &Change, lines: u32| {
        let is_near = |own: &Side, other: &Side| {
            own.set_at.as_ref().zip(other.set_at.as_ref()).is_some_and(|(own, other)| {
                own.file == other.file && own.line.zip(other.line).is_some_and(|(a, b)| a.abs_diff(b) <= lines)
            })
        };
        let mut named = [&difference.change].into_iter().chain(&difference.also);
        named.any(|it| is_near(&call.good, &it.good) || is_near(&call.bad, &it.bad))
    };
    let all = changes(frames);
    let is_kept = |call: &&Change| !lies_within(call, 0) && (all.len() <= MOST_CALLS || lies_within(call, NEAR));
    let kept: Vec<_> = all.iter().filter(is_kept).take(MOST_CALLS).cloned().collect();
    difference.also.extend(kept);
}
