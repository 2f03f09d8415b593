//! The overview of a captured frame: its passes, and the draws that left nothing.

use super::{counted, printable_line};
use crate::capture::{Capture, CapturedEvent, EventKind, event_title};
use crate::short_list;

/// Of one pass. Those that left nothing go first.
const MOST_EVENTS: usize = 12;

/// With `is_whole`, every event.
pub fn capture(capture: &Capture, is_whole: bool) -> String {
    let first_target = |event: &CapturedEvent| event.targets.first().copied();
    let passes: Vec<_> = capture.events.chunk_by(|a, b| first_target(a) == first_target(b)).collect();
    let mut text = format!(
        "frame {}: {}; {}\n",
        capture.frame,
        if passes.len() == 1 { "1 pass".to_owned() } else { format!("{} passes", passes.len()) },
        tally(&capture.events)
    );
    for (number, pass) in (1..).zip(passes) {
        let mut targets: Vec<_> = pass.iter().flat_map(|it| &it.targets).collect();
        targets.sort_unstable();
        targets.dedup();
        let names: Vec<_> = targets.iter().map(|&&it| capture.targets[it].name.clone()).collect();
        let size =
            targets.first().map(|&&it| format!(" ({} x {})", capture.targets[it].width, capture.targets[it].height));
        let to = if names.is_empty() { "buffers".to_owned() } else { short_list(&names, 3) };
        text += &printable_line(&format!("pass {number}, to {to}{}: {}", size.unwrap_or_default(), tally(pass)));
        let mut shown: Vec<_> = (0..pass.len()).collect();
        shown.sort_by_key(|&it| !pass[it].left_nothing());
        shown.truncate(if is_whole { usize::MAX } else { MOST_EVENTS });
        shown.sort_unstable();
        for event in shown.iter().map(|&it| &pass[it]) {
            let (title, place) =
                (event_title(event.kind, &event.groups, &event.objects), capture.places[event.place].short());
            let has_reason = event.kind == EventKind::Draw && event.output.changed == Some(0);
            let reason = has_reason.then(|| format!(": {}", event.output.why_nothing()));
            let amount = if event.left_nothing() {
                "NOTHING".to_owned()
            } else {
                event.output.changed.map_or_else(String::new, |it| format!("{} changed", counted(it, "pixel")))
            };
            text += &printable_line(&format!("  {amount:>24}  {title}, {place}{}", reason.unwrap_or_default()));
        }
        text.extend(
            (shown.len() < pass.len())
                .then(|| format!("  {:>24}  and {} more; --notes shows all\n", "", pass.len() - shown.len())),
        );
    }
    text.extend(capture.notes.iter().map(|note| printable_line(&format!("note: {note}"))));
    text
}

/// "54 draws, of which 3 left nothing".
pub fn tally(events: &[CapturedEvent]) -> String {
    let draws = counted(events.iter().filter(|it| it.kind == EventKind::Draw).count() as u64, "draw");
    match events.iter().filter(|it| it.left_nothing()).count() {
        0 => draws,
        idle => format!("{draws}, of which {idle} left nothing"),
    }
}
