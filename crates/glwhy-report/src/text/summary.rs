//! The lines that end a run.

use super::{counted, printable};
use crate::{Finding, FollowOn, Occurrence, Report, Severity, short_list};

const MOST_OTHER_LINES: usize = 6;

/// Other notes are shown on request.
pub fn is_shown_by_default(finding: &Finding) -> bool {
    finding.severity > Severity::Note || finding.is_from_glwhy_itself()
}

/// What was cut, remarks on the run and the summary, each on a line that starts with `glwhy:`.
pub fn closing_lines(report: &Report) -> String {
    let cuts = report.cuts.iter().map(|cut| format!("left out: {cut}"));
    let lines = cuts.chain(report.remarks.iter().cloned()).chain([summary(report)]);
    lines.map(|line| format!("glwhy: {}\n", printable(&line))).collect()
}

/// `1 error (600 times), 1 warning in 600 frames`.
pub fn summary(report: &Report) -> String {
    let (known, new): (Vec<_>, Vec<_>) = report.findings.iter().partition(|finding| finding.known);
    let (notes, faults): (Vec<_>, Vec<_>) = new.into_iter().partition(|finding| finding.severity == Severity::Note);
    let tallies: Vec<_> =
        [Severity::Error, Severity::Warning].iter().filter_map(|&level| tally(&faults, level)).collect();
    let extent = if report.frames > 0 { counted(report.frames, "frame") } else { counted(report.calls, "GL call") };
    let verdict = match (tallies.is_empty(), report.calls, known.is_empty()) {
        (false, ..) => format!("{} in {extent}", tallies.join(", ")),
        (true, 0, _) => "no GL call was seen, so nothing was checked".into(),
        (true, _, nothing_known) => {
            let calls =
                if report.frames > 0 { format!(" ({})", counted(report.calls, "GL call")) } else { String::new() };
            format!("no {}errors or warnings in {extent}{calls}", if nothing_known { "" } else { "new " })
        }
    };
    let is_of_notes = |cut: &String| report.losses.iter().any(|it| it.what == *cut && it.severity == Severity::Note);
    let is_incomplete = !report.cuts.iter().all(is_of_notes) && (report.calls > 0 || !tallies.is_empty());
    let verdict = if is_incomplete { verdict + ", but not everything was checked" } else { verdict };
    let hidden = notes.iter().filter(|note| !is_shown_by_default(note)).count() as u64;
    let parts = [
        Some(verdict),
        (!known.is_empty()).then(|| format!("{} in the baseline", known.len())),
        (report.suppressed > 0).then(|| format!("{} suppressed", report.suppressed)),
        report
            .exit
            .as_ref()
            .and_then(|exit| exit.signal.as_ref())
            .map(|signal| format!("the program died of {signal}")),
        (hidden > 0).then(|| counted(hidden, "note")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn tally(findings: &[&Finding], severity: Severity) -> Option<String> {
    let counts: Vec<_> =
        findings.iter().filter(|finding| finding.severity == severity).map(|found| found.count).collect();
    let (distinct, times) = (counts.len() as u64, counts.into_iter().fold(0, u64::saturating_add));
    let repeats = if times > distinct { format!(" ({})", counted(times, "time")) } else { String::new() };
    (distinct > 0).then(|| counted(distinct, &severity.to_string()) + &repeats)
}

/// `main.c:21, main.c:22 and 5 more`: the other lines at which a finding shows. Empty if there are none.
pub fn other_lines(finding: &Finding) -> String {
    let place = |other: &Occurrence| other.location.as_ref().map(ToString::to_string).or_else(|| other.symbol.clone());
    let places: Vec<_> = finding.also_at.iter().filter_map(place).collect();
    printable(&short_list(&places, MOST_OTHER_LINES))
}

/// `GL_INVALID_OPERATION in glUseProgram at main.c:20 (5 times)`.
pub fn follow_on_line(follow_on: &FollowOn) -> String {
    let what = match (&follow_on.gl_error, &follow_on.function) {
        (Some(error), Some(function)) => format!("{error} in {function}"),
        _ => follow_on.message.clone(),
    };
    let place = follow_on.location.as_ref().map(|location| format!(" at {location}"));
    let repeats = (follow_on.count > 1).then(|| format!(" ({})", counted(follow_on.count, "time")));
    printable(&(what + &place.unwrap_or_default() + &repeats.unwrap_or_default()))
}
