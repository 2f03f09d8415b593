//! The source lines that a finding quotes.

use super::{printable, span};
use crate::{Finding, Location, Place, Related, file_name};
use std::ops::Range;

/// One underlined line, safe to print.
pub struct Quote {
    pub file: String,
    pub line: u32,
    pub text: String,
    /// The bytes of `text` to underline.
    pub span: Range<usize>,
    pub label: String,
    /// Whether this line is at fault, rather than bearing on the cause.
    pub is_guilty: bool,
}

/// The guilty line, the related lines with their callers, then the shader's lines.
pub fn of(finding: &Finding) -> Vec<Quote> {
    let guilty = finding.location.iter().filter_map(|location| {
        let text = printable(location.text.as_deref()?);
        Some(Quote {
            file: printable(&location.file),
            line: location.line,
            span: span::of_call(&text, location.column, finding.function.as_deref()),
            text,
            label: printable(finding.label.as_deref().or(finding.gl_error.as_deref()).unwrap_or_default()),
            is_guilty: true,
        })
    });
    let mut related = Vec::new();
    let mut callers = Vec::new();
    for earlier in &finding.related {
        let Some(quote) = of_related(earlier) else { continue };
        related.push(quote);
        if let Some(caller) = earlier.caller.as_ref().filter(|caller| !callers.contains(caller)) {
            callers.push(caller);
            related.extend(of_caller(caller));
        }
    }
    let shader = finding.shader.iter().filter(|quoted| quoted.line > 0).map(|quoted| {
        let text = printable(&quoted.text);
        Quote {
            file: printable(quoted.file.as_ref().unwrap_or(&quoted.origin)),
            line: quoted.line,
            span: span::of_characters(&text, quoted.column, quoted.length),
            text,
            label: printable(&quoted.message),
            is_guilty: true,
        }
    });
    guilty.chain(related).chain(shader).collect()
}

fn of_related(related: &Related) -> Option<Quote> {
    let text = printable(related.text.as_deref()?);
    let from = related.caller.as_ref().map(|caller| {
        // A caller that is quoted has its whole path beside it.
        let name = if caller.text.is_some() { file_name(&caller.file) } else { &caller.file };
        format!(" (from {name}:{})", caller.line)
    });
    Some(Quote {
        file: printable(related.file.as_deref()?),
        line: related.line?,
        span: span::of_call(&text, related.column, None),
        text,
        label: printable(&(related.message.clone() + &from.unwrap_or_default())),
        is_guilty: false,
    })
}

/// A call's own line, and that of its caller.
pub fn of_place(place: &Place) -> Vec<Quote> {
    let own = place.location().and_then(|it| of_line(&it, ""));
    own.into_iter().chain(place.caller.as_ref().and_then(of_caller)).collect()
}

fn of_caller(caller: &Location) -> Option<Quote> {
    of_line(caller, "called from here")
}

fn of_line(location: &Location, label: &str) -> Option<Quote> {
    let text = printable(location.text.as_deref()?);
    Some(Quote {
        file: printable(&location.file),
        line: location.line,
        span: span::of_call(&text, location.column, None),
        text,
        label: label.into(),
        is_guilty: false,
    })
}

pub fn is_location_quoted(finding: &Finding) -> bool {
    finding.location.as_ref().is_some_and(|location| location.text.is_some())
}

/// The GL error's name, unless it stands under the guilty line.
pub fn unshown_error(finding: &Finding) -> Option<&str> {
    finding.gl_error.as_deref().filter(|_| finding.label.is_some() || !is_location_quoted(finding))
}

/// The finding's notes, after whatever has no line to stand under.
pub fn notes(finding: &Finding) -> Vec<String> {
    let label = finding.label.clone().filter(|_| !is_location_quoted(finding));
    let related = finding.related.iter().filter(|related| related.text.is_none()).map(|related| {
        let line = related.file.as_ref().zip(related.line).map(|(file, line)| format!("{file}:{line}"));
        let place = line.or_else(|| related.symbol.clone()).map(|place| format!(": {place}"));
        let from = related.caller.as_ref().map(|caller| format!(" (from {caller})"));
        format!("{}{}{}", related.message, place.unwrap_or_default(), from.unwrap_or_default())
    });
    let shader = finding.shader.iter().filter(|quoted| quoted.line == 0);
    let shader = shader.map(|quoted| format!("{}: {}", quoted.origin, quoted.message));
    let changed = finding.location.iter().filter(|location| location.digest.is_some()).map(|location| {
        format!("{} is newer than the code that ran, so its line is not quoted and may have moved", location.file)
    });
    label.into_iter().chain(related).chain(shader).chain(finding.notes.iter().cloned()).chain(changed).collect()
}
