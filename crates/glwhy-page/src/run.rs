//! The findings of a run, and the differences between two frames.

use crate::card::Card;
use glwhy_report::{ContextInfo, Finding, Picture, Report, RuleInfo, text};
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
    /// `provisional` are those of its findings that the run may yet take back.
    pub fn of(report: &Report, provisional: &[Finding], rules: &[&RuleInfo]) -> Self {
        let card = |found: &Finding| {
            let mut card = Card::of(found, rules.iter().copied().find(|rule| rule.name == found.rule));
            let is_unsure = provisional.iter().any(|it| (&it.rule, &it.message) == (&found.rule, &found.message));
            card.tags.extend(is_unsure.then(|| "a later frame may overturn it".to_owned()));
            card
        };
        let mut findings: Vec<_> = report.findings.iter().collect();
        findings.sort_by_key(|finding| (finding.rule != "why-draw", finding.known, Reverse(finding.severity)));
        let context = |it: &ContextInfo| format!("{} on {}, errors heard by {}", it.version, it.renderer, it.strategy);
        let cuts = report.cuts.iter().map(|cut| format!("Left out: {cut}"));
        Self {
            summary: text::summary(report),
            contexts: report.contexts.iter().map(context).collect(),
            remarks: cuts.chain(report.remarks.iter().cloned()).collect(),
            cards: findings.into_iter().map(card).collect(),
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
