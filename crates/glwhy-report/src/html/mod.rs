//! A report as one self-contained page. The template engine escapes every value.

mod finding;

use crate::text::{self, Colour, counted, printable};
use crate::{Finding, Picture, Report, RuleInfo, Severity};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::collections::BTreeSet;

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

pub fn page(report: &Report, rules: &[&RuleInfo]) -> String {
    let mut findings: Vec<_> = report.findings.iter().collect();
    findings.sort_by_key(|finding| (finding.rule != "why-draw", finding.known, std::cmp::Reverse(finding.severity)));
    let header = html! { p.summary { (printable(&text::summary(report))) } (about_run(report)) };
    let body = html! {
        @for pixel in &report.pixels {
            section.answer {
                pre.answer { (text::pixel(pixel, false, Colour::Plain)) }
                details { summary { "All events and values" } pre.answer { (text::pixel(pixel, true, Colour::Plain)) } }
            }
        }
        @if !findings.is_empty() { (filters(report)) }
        main {
            @for (number, found) in (1..).zip(findings) {
                (finding::card(number, found, rules.iter().copied().find(|rule| rule.name == found.rule)))
            }
        }
        @for capture in &report.captures {
            section.answer {
                pre.answer { (text::capture(capture, true)) }
                (finding::pictures(capture.targets.iter().flat_map(|it| &it.picture)))
            }
        }
    };
    document(&report.command.join(" "), header, body, &report.glwhy)
}

/// What `glwhy diff` found, under the two frames and their difference.
pub fn comparison(title: &str, remarks: &[String], frames: [Option<Picture>; 2], differences: &[Finding]) -> String {
    let body = html! {
        div.pictures {
            @for picture in frames.iter().flatten() {
                figure { (finding::image(picture)) figcaption { (printable(&picture.caption)) } }
            }
            @if let [Some(good), Some(bad)] = &frames {
                figure {
                    div.difference { (finding::image(good)) (finding::image(bad)) }
                    figcaption { "The difference, four times as bright" }
                }
            }
        }
        main { @for (number, found) in (1..).zip(differences) { (finding::card(number, found, None)) } }
    };
    document(
        title,
        html! { @for remark in remarks { p.summary { (printable(remark)) } } },
        body,
        env!("CARGO_PKG_VERSION"),
    )
}

fn document(title: &str, header: Markup, body: Markup, version: &str) -> String {
    let title = printable(title);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { "glwhy: " (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                header {
                    h1 { span.brand { "glwhy" } " " code { (title) } }
                    (header)
                }
                (body)
                footer { "Written by glwhy " (version) }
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
