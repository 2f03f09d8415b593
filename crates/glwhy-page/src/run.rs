//! The findings of a run, and the differences between two frames.

use crate::card::Card;
use glwhy_report::events::ContextInfo;
use glwhy_report::{Finding, Picture, Report, RuleInfo, text};
use serde::Serialize;
use std::cmp::Reverse;

#[derive(Serialize)]
pub struct Run {
    summary: String,
    contexts: Vec<String>,
    remarks: Vec<String>,
    cards: Vec<Card>,
}

impl Run {
    /// `provisional` are findings that the run may yet take back.
    pub fn of(report: &Report, provisional: &[Finding], rules: &[&RuleInfo]) -> Self {
        let card = |found: &Finding| Card::of(found, rules.iter().copied().find(|rule| rule.name == found.rule));
        let unsure = provisional.iter().map(card).map(|mut card| {
            card.tags.push("a later frame may overturn it".to_owned());
            card
        });
        let mut findings: Vec<_> = report.findings.iter().collect();
        findings.sort_by_key(|finding| (finding.rule != "why-draw", finding.known, Reverse(finding.severity)));
        let context = |it: &ContextInfo| format!("{} on {}, errors heard by {}", it.version, it.renderer, it.strategy);
        let cuts = report.cuts.iter().map(|cut| format!("Left out: {cut}"));
        Self {
            summary: text::summary(report),
            contexts: report.contexts.iter().map(context).collect(),
            remarks: cuts.chain(report.remarks.iter().cloned()).collect(),
            cards: unsure.chain(findings.into_iter().map(card)).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct Comparison {
    remarks: Vec<String>,
    /// Of the good frame and the bad one.
    pictures: [Option<Picture>; 2],
    cards: Vec<Card>,
}

impl Comparison {
    pub fn new(remarks: Vec<String>, pictures: [Option<Picture>; 2], differences: &[Finding]) -> Self {
        Self { remarks, pictures, cards: differences.iter().map(|it| Card::of(it, None)).collect() }
    }
}
