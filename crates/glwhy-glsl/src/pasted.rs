//! Explains a log that came without its status, its driver or its source.

use crate::Source;
use crate::compile::{MOST_ENTRIES, diagnose_entries};
use crate::driver::Driver;
use crate::explanation::{Explanation, counted};
use crate::link::diagnose_link;
use crate::log::{Entry, Numbering, parse_log};
use crate::place::{Placer, names_in};
use crate::program::{Attached, Compilation, Link};
use crate::rules::{compile_error, compile_warning, link_error, link_warning};
use glwhy_report::{Finding, RuleInfo, Severity};

/// The findings of a log, placed on whichever of `shaders` (each with its label) it is about.
pub fn explain_pasted(log: &[u8], shaders: &[(&str, &Source)]) -> Vec<Finding> {
    let entries = parse_log(log).entries;
    // With no status to go by, the entries' severities have to stand in for it.
    let succeeded = entries.iter().all(|entry| entry.severity != Severity::Error);
    let located =
        entries.iter().any(|entry| entry.line.is_some_and(|line| line > 0) && entry.numbering != Numbering::Translated);
    let driver = Driver::default();
    if located && let Some(&(label, source)) = shaders.iter().rev().max_by_key(|(_, source)| fit(&entries, source)) {
        let stages_differ = entries.iter().any(|entry| entry.stage.is_some() && entry.stage != source.stage());
        if shaders.len() == 1 || !stages_differ {
            let fits = fit(&entries, source) > 0;
            let mut findings = diagnose_entries(source, label, succeeded, entries, &driver);
            if let Some(first) = findings.first_mut().filter(|_| !fits) {
                first.notes.push(format!("no line of the log fits {label}; it may be about another text"));
            }
            return findings;
        }
    }
    if shaders.len() < 2 || entries.is_empty() {
        return listed(entries);
    }
    let attach = |&(label, source)| Attached { label, source, compilation: Compilation::Succeeded };
    let shaders: Vec<_> = shaders.iter().map(attach).collect();
    diagnose_link(&Link { label: "the program", shaders: &shaders, succeeded, log, ..Link::default() }, &driver)
}

/// A compile in the driver's own words, for a shader whose text is not known.
pub fn compile_without_source(label: &str, succeeded: bool, log: &[u8]) -> Vec<Finding> {
    match succeeded {
        true => in_drivers_words(&compile_warning::RULE, &format!("{label}: "), log),
        false => in_drivers_words(&compile_error::RULE, &format!("{label} does not compile: "), log),
    }
}

/// A link in the driver's own words, for a program with a shader whose text is not known.
pub fn link_without_sources(label: &str, succeeded: bool, log: &[u8]) -> Vec<Finding> {
    match succeeded {
        true => in_drivers_words(&link_warning::RULE, &format!("{label}: "), log),
        false => in_drivers_words(&link_error::RULE, &format!("{label} does not link: "), log),
    }
}

fn in_drivers_words(rule: &RuleInfo, lead: &str, log: &[u8]) -> Vec<Finding> {
    let entries = parse_log(log).entries;
    let gravest = entries.iter().rev().max_by_key(|entry| entry.severity).map(Entry::headline);
    let headline = gravest.or((rule.severity == Severity::Error).then_some("the driver gives no reason"));
    let said = entries.iter().map(Entry::to_string).collect::<Vec<_>>().join("\n");
    headline.map(|headline| Explanation::new(headline).into_finding(rule, lead, said)).into_iter().collect()
}

/// How well a log's first entries suit a source. Higher is better, and 0 means that none has a line there.
fn fit(entries: &[Entry], source: &Source) -> usize {
    let scan = source.scan();
    let placer = Placer::new(&scan, false);
    let score = |entry: &Entry| {
        let place = placer.place(entry)?;
        let named = place.token.is_some_and(|at| names_in(entry).contains(&scan.tokens[at].text));
        let same_stage = entry.stage.is_some() && entry.stage == source.stage();
        Some(1 + 2 * usize::from(named) + 4 * usize::from(same_stage))
    };
    entries.iter().take(50).filter_map(score).sum()
}

/// One finding for each entry. Of a long log, the gravest are kept and the rest are counted.
fn listed(mut entries: Vec<Entry>) -> Vec<Finding> {
    if entries.len() > MOST_ENTRIES {
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.severity));
    }
    let mut findings: Vec<_> = entries.iter().take(MOST_ENTRIES).map(unplaced).collect();
    if let Some(last) = findings.last_mut().filter(|_| entries.len() > MOST_ENTRIES) {
        let rest = counted(entries.len() - MOST_ENTRIES, "more entry", "more entries");
        last.notes.push(format!("the log goes on for {rest}; --json lists them all"));
    }
    findings
}

fn unplaced(entry: &Entry) -> Finding {
    let rule = match (entry.severity, entry.line) {
        (Severity::Error, Some(_)) => &compile_error::RULE,
        (Severity::Error, None) => &link_error::RULE,
        (_, Some(_)) => &compile_warning::RULE,
        (_, None) => &link_warning::RULE,
    };
    let place = entry.line.map(|line| {
        let column = entry.column.map_or(String::new(), |column| format!(", column {column}"));
        let text = match (&entry.file, entry.string) {
            _ if entry.numbering == Numbering::Translated => " of the code that the driver made from the shader".into(),
            (Some(file), _) => format!(" of {file}"),
            (None, Some(string @ 1..)) => format!(" of source string {string}"),
            (None, _) => String::new(),
        };
        format!("at line {line}{column}{text}")
    });
    let explanation = Explanation::new(entry.headline())
        .notes(place)
        .notes(entry.stage.map(|stage| format!("in the {stage} shader")))
        .notes(entry.code.as_ref().map(|code| format!("the driver's code is {code}")))
        .notes(entry.message.lines().skip(1).map(Into::into));
    Finding { severity: entry.severity, ..explanation.into_finding(rule, "", String::new()) }
}
