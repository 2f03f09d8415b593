//! Takes a driver's log out of what a program, a logger or a web page has put around it.
//!
//! A diagnostic with a place or a code is known by its form, wherever on a line it stands. A linker's have neither, so
//! they are known by their wording, and by the lines next to them.

mod escapes;
mod prefixes;
#[cfg(test)]
mod tests;
mod wording;

use super::{chatter, forms};
use wording::Words;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Blank,
    /// A diagnostic with a place or a code.
    Entry,
    /// A message that some driver is known to give.
    Known,
    /// After `error: ` or the like, something that a compiler may say.
    Marked,
    /// The same with nothing before it.
    Complaint,
    /// A driver's heading or count.
    Chatter,
    /// A program's word that a shader failed, or that its log follows.
    Introduction,
    /// A stack trace, or source.
    Code,
    /// After `error: ` or the like, anything else.
    OtherMarked,
    Other,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    kind: Kind,
    wrapping: &'a str,
    text: &'a str,
}

/// The driver's own log within pasted text. A log with nothing around it keeps its entries.
pub fn bare_log(pasted: &str) -> String {
    let text = escapes::decode(pasted);
    let mut lines = Vec::new();
    text.lines().for_each(|line| read(line, &mut lines));
    if !lines.iter().any(Line::shows_wrapping) {
        return text;
    }
    if lines.iter().any(|line| line.kind == Kind::Entry) {
        return write(&lines, |kind, is_near| kind == Kind::Marked && is_near);
    }
    // From the surest to the least sure. The first that finds anything decides.
    let choices: [fn(Kind, bool) -> bool; 6] = [
        |kind, is_near| matches!(kind, Kind::Marked | Kind::Complaint) && is_near,
        |kind, _| kind == Kind::Marked,
        |kind, _| kind == Kind::Complaint,
        |kind, _| kind == Kind::Known,
        |kind, is_near| matches!(kind, Kind::OtherMarked | Kind::Other) && is_near,
        |kind, _| matches!(kind, Kind::OtherMarked | Kind::Introduction),
    ];
    let finds = |takes: &fn(Kind, bool) -> bool| chosen(&lines, *takes).any(|(_, by_choice)| by_choice);
    choices.into_iter().find(finds).map(|takes| write(&lines, takes)).unwrap_or_default()
}

fn read<'a>(line: &'a str, lines: &mut Vec<Line<'a>>) {
    if let Some(at) = prefixes::first_entry(line).filter(|&at| !is_numbered_comment(&line[..at])) {
        let wrapping = &line[..at];
        if !wrapping.is_empty() && Words::of(wrapping).introduces_log() {
            lines.push(Line { kind: Kind::Introduction, wrapping: "", text: wrapping });
        }
        let entries = prefixes::split_entries(&line[at..]);
        return lines.extend(entries.into_iter().map(|text| Line { kind: Kind::Entry, wrapping, text }));
    }
    let prefixes::Unwrapped { text, message, is_introduced } = prefixes::unwrap(line);
    let wrapping = &line[..line.trim_end().len() - text.len()];
    let (words, is_marked) = (Words::of(message), message.len() < text.len());
    let kind = match () {
        _ if (is_introduced || is_marked || words.introduces_log()) && chatter::is_chatter(line.trim()) => {
            return lines.push(Line { kind: Kind::Chatter, wrapping: "", text: line.trim() });
        }
        _ if text.is_empty() => Kind::Blank,
        _ if !is_marked && (wording::is_code(text) || wording::is_code(line)) => Kind::Code,
        _ if chatter::is_chatter(text) && !words.introduces_log() => Kind::Chatter,
        _ if words.is_drivers_phrase() => Kind::Known,
        _ if words.introduces_log() => Kind::Introduction,
        _ if is_marked && words.may_be_compilers() => Kind::Marked,
        _ if is_marked => Kind::OtherMarked,
        _ if words.is_complaint() && is_introduced => Kind::Marked,
        _ if words.is_complaint() => Kind::Complaint,
        _ => Kind::Other,
    };
    if is_introduced {
        lines.push(Line { kind: Kind::Introduction, wrapping: "", text: wrapping });
    }
    lines.push(Line { kind, wrapping, text });
}

fn is_numbered_comment(start: &str) -> bool {
    start.trim_start().starts_with(|c: char| c.is_ascii_digit()) && start.contains(" // ")
}

impl Line<'_> {
    fn shows_wrapping(&self) -> bool {
        matches!(self.kind, Kind::Entry | Kind::Introduction | Kind::Code)
            || self.wrapping.contains(|c: char| c.is_ascii_digit() || "[>|/".contains(c))
            || matches!(self.kind, Kind::Known | Kind::Marked | Kind::Complaint) && !self.wrapping.is_empty()
            || self.text.ends_with(['(', '='])
            || self.text.starts_with('{')
    }

    fn indent(&self) -> usize {
        self.wrapping.len() - self.wrapping.trim_end().len()
    }

    /// Whether this goes on from `last`, which ends the entry that `first` starts.
    fn continues(&self, first: &Self, last: &Self) -> bool {
        let is_announced = last.text.ends_with([':', ',']) || self.text.starts_with("Please ");
        let is_same_message = self.wrapping.len() <= first.wrapping.len() && forms::prefix(first.text).is_some();
        let is_other_logger = first.wrapping.trim().is_empty() && !self.wrapping.trim().is_empty();
        let is_indented = !is_other_logger
            && (self.indent() > first.indent() || self.wrapping.ends_with('\t') && !first.wrapping.contains('\t'));
        match self.kind {
            Kind::Other => is_announced || is_indented,
            Kind::Complaint => is_announced || is_indented || is_same_message,
            _ => false,
        }
    }
}

/// The indices of the lines that start an entry, each with whether it is there only because `takes` wants it.
///
/// `takes` is given a line's kind, and whether it stands where a log would: after a heading, or next to an entry.
fn chosen(lines: &[Line], takes: fn(Kind, bool) -> bool) -> impl Iterator<Item = (usize, bool)> {
    let mut is_after_log = false;
    lines.iter().enumerate().filter_map(move |(at, line)| {
        let is_before_entry = lines.get(at + 1).is_some_and(|next| next.kind == Kind::Entry);
        let by_choice = takes(line.kind, is_after_log || is_before_entry);
        let is_taken = by_choice || matches!(line.kind, Kind::Entry | Kind::Known);
        is_after_log = match line.kind {
            Kind::Blank => is_after_log,
            Kind::Introduction => true,
            Kind::Chatter => is_after_log || chatter::stage_of_heading(line.text).is_some(),
            Kind::Other | Kind::Complaint if line.indent() > 0 && line.wrapping.trim().is_empty() => is_after_log,
            Kind::Other | Kind::OtherMarked => false,
            _ => is_taken,
        };
        is_taken.then_some((at, by_choice))
    })
}

fn write(lines: &[Line], takes: fn(Kind, bool) -> bool) -> String {
    let mut starts = chosen(lines, takes).map(|(at, _)| at).peekable();
    let (mut log, mut open, mut is_listing) = (String::new(), None, false);
    let mut is_heading_used = false;
    for (at, line) in lines.iter().enumerate() {
        let is_start = starts.next_if_eq(&at).is_some();
        is_listing &= !chatter::is_section(line.text);
        if is_listing {
            log.extend([line.wrapping, line.text, "\n"]);
        } else if open.is_some_and(|first| line.continues(first, &lines[at - 1])) {
            log.extend(["\t", line.text, "\n"]);
        } else if is_start {
            // After a blank line, plain text is an entry of its own.
            log.extend([if line.kind == Kind::Entry { "" } else { "\n" }, line.text, "\n"]);
            is_heading_used = true;
            (open, is_listing) = (Some(line), line.text.contains("assembly compile error"));
        } else {
            open = None;
            match (line.kind, chatter::stage_of_heading(line.text)) {
                (Kind::Chatter, _) => log.extend([line.text, "\n"]),
                (Kind::Introduction, Some(stage)) => {
                    is_heading_used = false;
                    log.extend([stage.name(), " shader compilation failed\n"]);
                }
                // Another log begins, whose stage is not known.
                (Kind::Introduction, None) if is_heading_used => log.push_str("shader compilation failed\n"),
                _ => {}
            }
        }
    }
    log
}
