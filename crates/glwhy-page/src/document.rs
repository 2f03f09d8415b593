//! The page as one file, with what it shows inside it.

use crate::frames::Frames;
use crate::run::{Comparison, Run};
use crate::state::State;
use glwhy_report::text::{self, Colour};
use glwhy_report::{Report, RuleInfo};
use serde::Serialize;

const TEMPLATE: &str = include_str!("../generated/page.html");
/// The content security policy, which the page also has inside it. It admits only the page's own script and style.
pub const POLICY: &str = include_str!("../generated/policy.txt");

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap_or_default()
}

/// `plain` is what a reader gets where scripts do not run.
fn document(contents: &str, plain: &str) -> String {
    let pieces: Vec<_> = TEMPLATE.splitn(3, "<!-- filled in -->").collect();
    // In JSON, `<` is found only in strings, where an escape keeps it from ending the element.
    [pieces[0], &html_escape::encode_text(plain), pieces[1], &contents.replace('<', "\\u003c"), pieces[2]].concat()
}

/// The page of `--inspect`, which asks the server for all that it shows.
pub fn live() -> String {
    document("null", "This page needs JavaScript.")
}

pub fn report(report: &Report, rules: &[&RuleInfo]) -> String {
    let mut frames = Frames::default();
    report.captures.iter().for_each(|it| frames.add_capture(it.clone()));
    report.pixels.iter().for_each(|it| frames.add_asked(it.clone()));
    let answers: Vec<_> = frames.answers().map(|(query, answer)| format!("\"{query}\":{answer}")).collect();
    let state = json(&State::new(report.command.join(" "), &report.glwhy, frames.entries(), None));
    let contents = format!(
        r#"{{"state":{state},"run":{},"answers":{{{}}}}}"#,
        json(&Run::of(report, &[], rules)),
        answers.join(",")
    );
    let pixels = report.pixels.iter().map(|it| text::pixel(it, false, Colour::Plain));
    let findings = report.findings.iter().map(|it| text::finding(it, Colour::Plain));
    document(&contents, &pixels.chain(findings).chain([text::closing_lines(report)]).collect::<Vec<_>>().join("\n"))
}

/// What `glwhy diff` found. `plain` is the same as text.
pub fn comparison(title: &str, comparison: &Comparison, plain: &str) -> String {
    let state = json(&State::new(title.to_owned(), env!("CARGO_PKG_VERSION"), Vec::new(), None));
    document(&format!(r#"{{"state":{state},"comparison":{},"answers":{{}}}}"#, json(comparison)), plain)
}
