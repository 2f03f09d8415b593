//! One finding in full, in the manner of rustc.

use super::summary::follow_on_line;
use super::{Colour, counted, printable, printable_lines, snippets};
use crate::{Finding, Severity, Verdict};
use annotate_snippets::{Level, Renderer};

const MOST_CALLERS: usize = 3;

/// The finding with its source lines, ending in a line break.
pub fn finding(finding: &Finding, colour: Colour) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(printable(&finding.message)).id(printable(&finding.rule));
    let footers = footers(finding).into_iter().filter(|(_, text)| !text.trim().is_empty());
    let group = title
        .elements(snippets::of(finding))
        .elements(footers.map(|(name, text)| Level::NOTE.with_name(name).message(printable_lines(&text))));
    let renderer = if colour == Colour::Ansi { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n"
}

fn footers(finding: &Finding) -> Vec<(&'static str, String)> {
    let mut footers = vec![("call", call_line(finding)), ("from", callers(finding))];
    let is_under_line = finding.label.is_none() && is_quoted(finding);
    footers.extend(finding.gl_error.clone().filter(|_| !is_under_line).map(|error| ("error", error)));
    footers.extend(finding.label.clone().filter(|_| !is_quoted(finding)).map(|label| ("note", label)));
    footers.extend(finding.related.iter().filter(|related| related.text.is_none()).map(|related| {
        let line = related.file.as_ref().zip(related.line).map(|(file, line)| format!("{file}:{line}"));
        let place = line.or_else(|| related.symbol.clone()).map(|place| format!(": {place}"));
        ("note", format!("{}{}", related.message, place.unwrap_or_default()))
    }));
    let unplaced = finding.shader.iter().filter(|quoted| quoted.line == 0);
    footers.extend(unplaced.map(|quoted| ("note", format!("{}: {}", quoted.origin, quoted.message))));
    footers.extend(finding.notes.iter().map(|note| ("note", note.clone())));
    footers.push(("stages", stages(finding)));
    footers.extend(finding.driver_message.clone().map(|message| ("driver", message)));
    footers.extend(finding.follow_ons.iter().map(|follow_on| ("leads to", follow_on_line(follow_on))));
    footers.extend(finding.help.clone().map(|help| ("help", help)));
    footers
}

fn is_quoted(finding: &Finding) -> bool {
    finding.location.as_ref().is_some_and(|location| location.text.is_some())
}

/// The call, and when it was made.
pub(crate) fn call_line(finding: &Finding) -> String {
    let Some(call) = finding.call.clone().or_else(|| finding.function.clone()) else { return String::new() };
    let parts = [
        Some(call),
        finding.frame.map(|frame| format!("frame {frame}")),
        (!finding.groups.is_empty()).then(|| format!("in \"{}\"", finding.groups.join(" > "))),
        (finding.count > 1).then(|| counted(finding.count, "time")),
    ];
    printable(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// The nearest callers that have source lines: the guilty line is often in a helper that many places use.
fn callers(finding: &Finding) -> String {
    let Some(own) = finding.location_frame() else { return String::new() };
    let outer = finding.stack[own + 1..].iter().filter(|frame| frame.user && frame.line.is_some());
    outer.take(MOST_CALLERS).map(|frame| printable(&frame.to_string())).collect::<Vec<_>>().join("\n")
}

fn stages(finding: &Finding) -> String {
    let width = finding.stages.iter().map(|stage| stage.name.chars().count()).max().unwrap_or(0).min(40);
    let lines = finding.stages.iter().map(|stage| {
        let verdict = match stage.verdict {
            Verdict::Passed => "passed ",
            Verdict::Blocked => "BLOCKED",
            Verdict::Unknown => "unknown",
        };
        printable(format!("{:width$}  {verdict}  {}", stage.name, stage.detail).trim_end())
    });
    lines.collect::<Vec<_>>().join("\n")
}
