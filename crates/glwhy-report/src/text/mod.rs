//! Findings as text for a terminal or a log. No control code in a finding passes through these functions.

mod capture;
mod full;
mod inputs;
mod pixel;
pub mod quotes;
mod short;
mod snippets;
mod span;
mod summary;
mod toolchain;

pub use capture::{capture, tally};
pub use full::{call_line, finding, finding_with_inputs};
use inputs::inputs;
pub use pixel::{cause_as_finding, pixel, pixel_in_short};
pub use quotes::notes;
pub use short::one_line;
pub use summary::{closing_lines, follow_on_line, is_shown_by_default, other_lines, summary};
pub use toolchain::DEBUG_INFO_HINT;

/// Whether the text carries ANSI colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Colour {
    Plain,
    Ansi,
}

/// The text on one line, with a visible stand-in for each character that a terminal would act on.
pub fn printable(text: &str) -> String {
    const CONTROL_PICTURES: u32 = 0x2400;
    let stand_in = |character| match character {
        '\t' => '\t',
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f'..='\u{9f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        other => other,
    };
    text.chars().map(stand_in).collect()
}

fn printable_line(line: &str) -> String {
    printable(line.trim_end()) + "\n"
}

/// Like [`printable`], but keeps line breaks.
pub fn printable_lines(text: &str) -> String {
    text.trim_end().lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// `1 frame`, `1,200 frames`.
pub fn counted(count: u64, noun: &str) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{} {noun}{}", groups.join(","), if count == 1 { "" } else { "s" })
}
