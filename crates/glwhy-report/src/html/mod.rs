//! A report as one self-contained page. The template engine escapes every value.

mod finding;

use crate::text::{self, counted, printable};
use crate::{Report, RuleInfo, Severity};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::collections::BTreeSet;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(report: &Report, rules: &[&RuleInfo]) -> String {
    let command = printable(&report.command.join(" "));
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.known, std::cmp::Reverse(finding.severity)));
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "glwhy: " (command) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { span.brand { "glwhy" } " " code { (command) } }
                    p.summary { (printable(&text::summary(report))) }
                    (about_run(report))
                }
                @if !findings.is_empty() { (filters(report)) }
                main {
                    @for (number, found) in (1..).zip(findings) {
                        (finding::card(number, found, rules.iter().copied().find(|rule| rule.name == found.rule)))
                    }
                }
                footer { "Written by glwhy " (report.glwhy) }
                script { (PreEscaped(include_str!("page.js"))) }
            }
        }
    };
    page.into_string() + "\n"
}

fn about_run(report: &Report) -> Markup {
    html! {
        @for context in &report.contexts {
            p.context { (printable(&format!("{} on {}, errors heard by {}", context.version, context.renderer, context.strategy))) }
        }
        @for cut in &report.cuts { p.remark { "Left out: " (printable(cut)) } }
        @for remark in &report.remarks { p.remark { (printable(remark)) } }
    }
}

fn filters(report: &Report) -> Markup {
    let rules: BTreeSet<_> = report.findings.iter().map(|finding| finding.rule.as_str()).collect();
    let count = |severity| report.findings.iter().filter(|finding| finding.severity == severity).count() as u64;
    let wants_notes =
        report.findings.iter().any(|found| found.severity == Severity::Note && text::is_shown_by_default(found));
    html! {
        form #filters autocomplete="off" aria-label="Filters" {
            @for severity in [Severity::Error, Severity::Warning, Severity::Note] {
                label.(severity) {
                    input type="checkbox" name=(severity) checked[severity > Severity::Note || wants_notes];
                    (counted(count(severity), &severity.to_string()))
                }
            }
            select name="rule" aria-label="Rule" {
                option value="" { "All rules" }
                @for rule in rules { option value=(rule) { (printable(rule)) } }
            }
            output name="shown" {}
        }
    }
}
