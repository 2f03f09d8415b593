//! One finding in full, in the manner of rustc.

use super::summary::{follow_on_line, other_lines};
use super::{Colour, counted, printable, printable_lines, quotes, snippets};
use crate::{Finding, Severity, Verdict};
use annotate_snippets::{Level, Renderer};

const MOST_CALLERS: usize = 3;

/// The finding with its source lines, ending in a line break.
pub fn finding(finding: &Finding, colour: Colour) -> String {
    finding_with_inputs(finding, false, colour)
}

/// With `is_whole`, all the inputs of a draw that was asked about.
pub fn finding_with_inputs(finding: &Finding, is_whole: bool, colour: Colour) -> String {
    let level = match finding.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let title = level.primary_title(printable(&finding.message)).id(printable(&finding.rule));
    let inputs = ("inputs", super::inputs(finding, is_whole).trim_end().to_owned());
    let footers = footers(finding).into_iter().chain([inputs]).filter(|(_, text)| !text.trim().is_empty());
    let group = title
        .elements(snippets::of(finding))
        .elements(footers.map(|(name, text)| Level::NOTE.with_name(name).message(printable_lines(&text))));
    let renderer = if colour == Colour::Ansi { Renderer::styled() } else { Renderer::plain() };
    renderer.render(&[group]) + "\n"
}

fn footers(finding: &Finding) -> Vec<(&'static str, String)> {
    let mut footers = vec![("call", call_line(finding)), ("from", callers(finding)), ("also at", other_lines(finding))];
    footers.extend(quotes::unshown_error(finding).map(|error| ("error", error.to_owned())));
    footers.extend(quotes::notes(finding).into_iter().map(|note| ("note", note)));
    footers.push(("stages", stages(finding)));
    footers.extend(finding.driver_message.clone().map(|message| ("driver", message)));
    footers.extend(finding.follow_ons.iter().map(|follow_on| ("leads to", follow_on_line(follow_on))));
    footers.extend(finding.help.clone().map(|help| ("help", help)));
    footers
}

/// The call, and when it was made.
pub fn call_line(finding: &Finding) -> String {
    // The bare name adds nothing to a quoted line.
    let name = finding.function.clone().filter(|_| !quotes::is_location_quoted(finding));
    let Some(call) = finding.call.clone().or(name) else { return String::new() };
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
