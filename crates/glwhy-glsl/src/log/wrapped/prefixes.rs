//! Finds where on a line the driver's words start.

use super::wording::Words;
use crate::log::Numbering;
use crate::log::forms::{self, Prefix};
use glwhy_report::Severity;

/// A logger names the place of its own call in the same way as a compiler.
const HOST_EXTENSIONS: &str = "c cc cpp cxx m mm rs py js mjs ts java kt go lua gd swift dart zig html";
const LEVELS: [&str; 12] =
    ["ERROR", "WARNING", "WARN", "INFO", "DEBUG", "FATAL", "SEVERE", "TRACE", "E", "W", "I", "D"];
/// What ends a logger's tag, or a program's heading.
const SEPARATORS: [&str; 9] = [": ", "InfoLog ", "] ", "| ", " - ", " E ", " W ", " I ", " D "];
/// No logger puts more before a message. Looking only so far keeps a huge line quick.
const LONGEST_WRAPPING: usize = 600;

pub(super) fn starts_diagnostic(text: &str) -> bool {
    entry_at(text).is_some() || marker_length(text).is_some_and(|length| Words::of(&text[length..]).is_about_glsl())
}

/// Where the first diagnostic starts that has a place or a code, and so can only be a compiler's.
pub(super) fn first_entry(line: &str) -> Option<usize> {
    starts(line).find(|&at| entry_at(&line[at..]).is_some())
}

/// Parts the diagnostics of a log that has lost its line feeds. The text starts with the first.
pub(super) fn split_entries(text: &str) -> Vec<&str> {
    let (mut cuts, mut end) = (vec![0], entry_at(text).map_or(0, |first| first.length));
    for at in starts(text) {
        let has_place = |next: &Prefix| next.parts.line.is_some() && next.numbering != Numbering::Translated;
        let is_count = || text[at..].starts_with("ERROR: ");
        let next = (at >= end).then(|| entry_at(&text[at..]).filter(has_place).map(|next| next.length));
        if let Some(length) = next.and_then(|length| length.or(is_count().then_some(1))) {
            cuts.push(at);
            end = at + length;
        }
    }
    cuts.push(text.len());
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

/// The starts of the words that could begin a diagnostic: each has a colon or a bracket close by, or is a code.
fn starts(line: &str) -> impl Iterator<Item = usize> {
    let bytes = line.as_bytes();
    (0..bytes.len()).filter(move |&at| {
        let is_start = at == 0
            || matches!(
                bytes[at - 1],
                b' ' | b'\t' | b':' | b'\'' | b'"' | b'`' | b'(' | b'[' | b']' | b'>' | b'|' | b'=' | b'*'
            )
            || matches!(bytes[at], b'E' | b'W')
                && [&b"ERROR:"[..], b"WARNING:"].iter().any(|it| bytes[at..].starts_with(it));
        let word = || bytes[at..].iter().take(LONGEST_WRAPPING).take_while(|&&byte| byte != b' ');
        let is_within_time = matches!(bytes[..=at], [.., b'0'..=b'9', b':', b'0'..=b'9']);
        is_start
            && !is_within_time
            && (bytes[at].is_ascii_alphanumeric() || b"(\"./\\_".contains(&bytes[at]))
            && (word().any(|byte| matches!(byte, b':' | b'(' | b'0'))
                || [&b"error "[..], b"Line "].iter().any(|it| bytes[at..].starts_with(it)))
    })
}

fn entry_at(text: &str) -> Option<Prefix<'_>> {
    let prefix = forms::prefix(text)?;
    let parts = prefix.parts;
    let is_two_digits = |part: Option<&str>| part.is_some_and(|part| part.len() == 2);
    let is_time =
        [parts.string, parts.line, parts.column].into_iter().all(is_two_digits) && !text[..prefix.length].contains('(');
    let is_placed = parts.line.is_some() || parts.string.is_some() && text[..prefix.length].contains('?');
    // By itself, a letter with four digits is more often a date or the name of a graphics card.
    let is_coded = parts.code.is_some_and(|code| {
        let is_malis = ["L0", "S0", "P0"].iter().any(|start| code.starts_with(start));
        is_malis || parts.severity.is_some() && !code.starts_with(['E', 'W'])
    });
    let is_quoted = text[..prefix.length].contains('"');
    // Logcat's `E/Tag(1234): ERROR: ` has the form of NVIDIA's `file(12) : error C1008: `.
    let is_process = |file: &str| file.get(1..2) == Some("/") && LEVELS.contains(&&file[..1]) || parts.code.is_none();
    let is_loggers = python_tag_length(text).is_some()
        || parts
            .file
            .is_some_and(|file| text.strip_prefix(file).is_some_and(|it| it.starts_with('(')) && is_process(file))
        || parts.severity == Some(Severity::Note) && parts.code.is_some()
        || prefix.numbering == Numbering::Translated && text.split('(').next().is_some_and(is_no_path);
    ((is_placed || is_coded) && !is_time && !is_loggers && parts.file.is_none_or(|file| may_be_shader(file, is_quoted)))
        .then_some(prefix)
}

/// ANGLE's path is not kept, so its form matches after anything.
fn is_no_path(start: &str) -> bool {
    start.contains([' ', '"']) && !start.starts_with("program_source:")
}

fn may_be_shader(file: &str, is_quoted: bool) -> bool {
    let is_rooted = file.starts_with(['/', '.']) || file.get(1..2) == Some(":");
    let extension = file.rsplit_once('.').map(|(_, extension)| extension);
    let is_hosts = extension.is_some_and(|extension| HOST_EXTENSIONS.split(' ').any(|it| it == extension));
    let is_one_name = is_quoted || !file.contains([' ', '\t']) || is_rooted && !file.contains(" 0");
    is_one_name
        && !is_hosts
        && file.contains(|c: char| c.is_alphabetic() && c != 'T')
        && !file.contains(['[', ']', '|', '>', '=', '`', '\'', '*'])
        && !file.starts_with('(')
        || file == "<source>"
}

/// The length of `error: ` or the like, which a driver and a logger may both write.
fn marker_length(text: &str) -> Option<usize> {
    let is_marker = |it: &Prefix| it.parts.file.is_none() && it.parts.code.is_none() && it.parts.line.is_none();
    let prefix = forms::prefix(text).filter(is_marker).filter(|it| it.parts.severity != Some(Severity::Note))?;
    Some(prefix.length).filter(|&length| !text[length..].starts_with(|c: char| c == ':' || c.is_alphabetic()))
}

/// A line without a placed diagnostic, taken apart.
pub(super) struct Unwrapped<'a> {
    /// What is left after the tags and headings. It starts with the last `error: ` or the like, if that follows them.
    pub text: &'a str,
    /// The text without that.
    pub message: &'a str,
    /// Whether a heading before it says that a log follows.
    pub is_introduced: bool,
}

pub(super) fn unwrap(line: &str) -> Unwrapped<'_> {
    let (mut rest, mut marked, mut is_introduced) = (line.trim(), None, false);
    while line.len() - rest.len() < LONGEST_WRAPPING {
        let length = if let Some(length) = marker_length(rest) {
            marked = Some(rest);
            length
        } else if let Some(length) = tag_length(rest) {
            length
        } else if let Some(head) = head(rest) {
            let words = Words::of(head);
            if words.introduces_log() {
                (marked, is_introduced) = (None, true);
            } else if words.is_drivers_phrase() || words.is_about_glsl() && head.trim().contains([' ', '#', '\'']) {
                break;
            }
            head.len()
        } else {
            break;
        };
        rest = rest[length..].trim_start();
    }
    let text = marked.unwrap_or(rest);
    Unwrapped { text, message: &text[marked.and_then(marker_length).unwrap_or(0)..], is_introduced }
}

/// A quoting mark, a level, a time, the logger's place, or something in brackets.
fn tag_length(text: &str) -> Option<usize> {
    let word = text.split([' ', '\t']).next()?;
    let closer = ["[]", "<>", "()"].iter().find(|pair| text.starts_with(&pair[..1])).map(|pair| &pair[1..]);
    let is_time = word.starts_with(|c: char| c.is_ascii_digit()) && word.contains([':', '-', '/', '.']);
    let is_place = word.rsplit_once(':').is_some_and(|(file, line)| file.contains('.') && line.parse::<u32>().is_ok());
    match closer {
        Some(closer) => text.find(closer).map(|at| at + 1),
        None if text.starts_with(['>', '|', '\u{2502}']) => text.chars().next().map(char::len_utf8),
        None if is_time || is_place || LEVELS.contains(&word) && word != "I" || matches!(word, "-" | ":") => {
            Some(word.len())
        }
        None => python_tag_length(text),
    }
}

/// `ERROR:root:`
fn python_tag_length(text: &str) -> Option<usize> {
    let level = LEVELS.iter().find(|level| text.strip_prefix(**level).is_some_and(|rest| rest.starts_with(':')))?;
    let name = text[level.len() + 1..].split_once(':')?.0;
    let is_name = name.starts_with(|c: char| c.is_alphabetic() || c == '_') && !name.contains(' ');
    is_name.then_some(level.len() + name.len() + 2)
}

/// The text up to and with its first separator.
fn head(text: &str) -> Option<&str> {
    let bytes = &text.as_bytes()[..text.len().min(LONGEST_WRAPPING)];
    let mut spaces = (0..bytes.len()).filter(|&at| bytes[at] == b' ');
    let end = spaces.find(|&at| SEPARATORS.iter().any(|it| bytes[..=at].ends_with(it.as_bytes())));
    // Logcat's tag or level, with no message after it.
    let is_tag = text.ends_with("):") && !text.contains(' ')
        || text.contains("  ") && matches!(bytes, [.., b' ', b'E' | b'W' | b'I' | b'D']);
    end.map(|end| &text[..=end]).or(is_tag.then_some(text))
}
