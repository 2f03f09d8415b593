//! Undoes what a terminal, a web page or a language's way of printing strings did to a log's characters.

use super::prefixes::{first_entry, starts_diagnostic};
use std::borrow::Cow;

/// Python prints bytes inside a string inside a tuple, which a logger may put into JSON.
const DEEPEST: usize = 4;

const REPLACED: &[(&str, &str)] = &[
    ("\r\n", "\n"),
    ("\r", "\n"),
    ("\0", "\n"),
    ("\u{feff}", ""),
    ("\u{a0}", " "),
    // Android Studio's colon, and Chrome's line break.
    ("\u{fe55}", ":"),
    ("\u{21b5}", "\n"),
    // syslog's and GitHub's line breaks.
    ("#012", "\n"),
    ("%0A", "\n"),
    ("<br>", "\n"),
    ("<br/>", "\n"),
    ("<br />", "\n"),
    ("</pre>", "\n"),
    ("</code>", "\n"),
    ("&#10;", "\n"),
    ("&#xA;", "\n"),
    ("&nbsp;", " "),
    ("&quot;", "\""),
    ("&apos;", "'"),
    ("&#39;", "'"),
    ("&#x27;", "'"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&amp;", "&"),
];

/// The text with real line feeds, and with each quoted log on lines of its own.
pub(super) fn decode(pasted: &str) -> String {
    let mut text = Cow::Borrowed(pasted);
    for (from, to) in REPLACED {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    let mut decoded = String::with_capacity(text.len());
    add_lines(&text, DEEPEST, &mut decoded);
    decoded
}

fn add_lines(text: &str, depth: usize, decoded: &mut String) {
    for line in text.split(['\n', '\r', '\0']) {
        let line = without_colours(line);
        match (depth > 0).then(|| opened_strings(&line).or_else(|| with_line_breaks(&line))).flatten() {
            Some(lines) => add_lines(&lines, depth - 1, decoded),
            None => decoded.extend([&line, "\n"]),
        }
    }
}

/// The escape character may be spelt out, or lost.
fn without_colours(line: &str) -> Cow<'_, str> {
    const ESCAPES: [&str; 8] = ["\x1b", "\\u001b", "\\u001B", "\\x1b", "\\033", "^[", "\u{2190}", "\u{241b}"];
    let (mut kept, mut done) = (String::new(), 0);
    for (at, _) in line.match_indices('[') {
        let numbers = line[at + 1..].bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b';').count();
        let before = line.get(done..at).unwrap_or_default();
        let escaped = ESCAPES.iter().find_map(|escape| before.strip_suffix(escape));
        let is_code = match line.as_bytes()[at + 1 + numbers..] {
            [b'm' | b'K', ..] if escaped.is_some() => true,
            [b'm', b']', ..] => false,
            [b'm', ..] => numbers > 0,
            _ => false,
        };
        if is_code {
            kept.push_str(escaped.unwrap_or(before));
            done = at + numbers + 2;
        }
    }
    if done == 0 { line.into() } else { (kept + &line[done..]).into() }
}

/// Puts the contents of each string that may hold a log on lines of their own. The quotes in a diagnostic are its own.
fn opened_strings(line: &str) -> Option<String> {
    let entry = line.contains(['"', '\'']).then(|| first_entry(line))?;
    let is_diagnostic = starts_diagnostic(line);
    let (mut lines, mut done, mut at) = (String::new(), 0, 0);
    while let Some(open) = line[at..].find(['"', '\'']).map(|found| at + found) {
        if done == 0 && (entry.is_some_and(|entry| entry < open) || is_diagnostic) {
            break;
        }
        at = open + 1;
        let before = line[..open].strip_suffix(['b', 'u']).unwrap_or(&line[..open]);
        if before.ends_with(|c: char| c.is_alphanumeric() || c == '\\') {
            continue;
        }
        let inside = &line[at..at + string_length(&line[at..], line.as_bytes()[open])];
        // Rust's panic puts single quotes around a message that it has not escaped.
        if before.ends_with("panicked at ") {
            continue;
        }
        let after = line.get(at + inside.len() + 1..).unwrap_or_default();
        let is_whole = !inside.ends_with(' ') && (after.is_empty() || after.starts_with([',', ')', '}', ']', ' ']));
        let is_value = before.trim_end().chars().next_back().is_none_or(|last| "([{:=,".contains(last));
        // A driver's own single quotes could end a string that has no escapes.
        let is_plain_log = (line[open..].starts_with('"') || before.len() < open) && inside.contains(' ') && is_value;
        if has_line_break(inside) && !is_path(inside) || is_whole && is_plain_log && !is_path(inside) {
            lines.extend([&line[done..open], "\n", &unescaped(inside), "\n"]);
            done = line.len() - after.len();
        }
        if is_whole || done > open || after.starts_with(':') {
            at = line.len() - after.len();
        }
    }
    (done > 0).then(|| lines + &line[done..])
}

/// Up to the closing quote, or to the end of a string that was cut off.
fn string_length(text: &str, quote: u8) -> usize {
    let mut is_escaped = false;
    let closes = |byte: u8| {
        let closes = byte == quote && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        closes
    };
    text.bytes().position(closes).unwrap_or(text.len())
}

fn is_path(text: &str) -> bool {
    matches!(text.as_bytes(), [_, b':', b'\\', next, ..] if *next != b'\\')
}

/// Whether `\n` stands for a line feed here, and does not start a name in a path or a token in quotes.
fn has_line_break(text: &str) -> bool {
    text.match_indices("\\n").any(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + 2..]);
        let is_token = before.ends_with(['\'', '`', '"']) && after.starts_with(['\'', '"']);
        let is_after_folder =
            before.rsplit_once(' ').is_none_or(|(_, word)| is_path(word) || word.len() == 2 && word.ends_with(':'));
        let may_be_name = after.starts_with(char::is_lowercase) && (is_after_folder || !starts_diagnostic(after));
        !before.is_empty() && !is_token && !may_be_name
    })
}

/// For a logger that escapes its messages and does not quote them.
fn with_line_breaks(line: &str) -> Option<String> {
    has_line_break(line).then(|| unescaped(line))
}

fn unescaped(text: &str) -> String {
    let (mut plain, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('\\') {
        let coded = |digits: usize| {
            let number = u32::from_str_radix(after.get(1..1 + digits)?, 16).ok()?;
            Some((char::from_u32(number)?, 1 + digits))
        };
        let known = match after.bytes().next() {
            Some(b'n') => Some(('\n', 1)),
            Some(b'r') if after[1..].starts_with("\\n") => Some(('\n', 3)),
            Some(b't') => Some(('\t', 1)),
            Some(b'0') if !after[1..].starts_with("33[") => Some(('\0', 1)),
            Some(b'x') => coded(2),
            Some(b'u') => coded(4),
            Some(same @ (b'\\' | b'"' | b'\'' | b'/')) => Some((same.into(), 1)),
            _ => None,
        };
        let (character, length) = known.unwrap_or(('\\', 0));
        plain.push_str(before);
        plain.push(character);
        rest = &after[length..];
    }
    plain + rest
}
