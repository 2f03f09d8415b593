//! One finding on the page.

use crate::input::InputRow;
use crate::place::{self, Calls, Quote, StackLine};
use glwhy_report::text::{call_line, counted, follow_on_line, is_shown_by_default, other_lines, quotes};
use glwhy_report::{DrawInput, Finding, Picture, RuleInfo, Severity, Stage};
use serde::Serialize;

#[derive(Serialize)]
pub struct Card {
    severity: Severity,
    rule: String,
    pub(crate) tags: Vec<String>,
    message: String,
    is_shown_by_default: bool,
    pub(crate) quotes: Vec<Quote>,
    facts: Vec<Fact>,
    stages: Vec<Stage>,
    inputs: Vec<InputRow>,
    calls: Calls,
    pictures: Vec<Picture>,
    help: Option<String>,
    stacks: Vec<(String, Vec<StackLine>)>,
    about: Option<String>,
}

#[derive(Serialize)]
struct Fact {
    name: &'static str,
    lines: Vec<String>,
    is_code: bool,
}

fn facts(finding: &Finding) -> Vec<Fact> {
    let all = [
        ("Call", vec![call_line(finding)], true),
        ("Also at", vec![other_lines(finding)], true),
        ("Error", quotes::unshown_error(finding).map(str::to_owned).into_iter().collect(), true),
        ("Seen", quotes::notes(finding), false),
        ("Driver", finding.driver_message.iter().map(|it| it.trim_end().to_owned()).collect(), true),
        ("Leads to", finding.follow_ons.iter().map(follow_on_line).collect(), false),
    ];
    let told = all.into_iter().filter(|(_, lines, _)| lines.iter().any(|it| !it.is_empty()));
    told.map(|(name, lines, is_code)| Fact { name, lines, is_code }).collect()
}

impl Card {
    pub fn of(finding: &Finding, rule: Option<&RuleInfo>) -> Self {
        let count = (finding.count > 1).then(|| counted(finding.count, "time"));
        let tags = [finding.place(), count, finding.known.then(|| "in the baseline".to_owned())];
        let own = (!finding.stack.is_empty()).then(|| ("Call stack".to_owned(), place::stack(&finding.stack)));
        let in_helpers = finding.related.iter().filter(|it| it.caller.is_some());
        let earlier = in_helpers.map(|it| (format!("Call stack of “{}”", it.message), place::stack(&it.stack)));
        // A line of GLSL is at fault itself, so it goes before those that only bear on it.
        let mut quoted = quotes::of(finding);
        quoted.sort_by_key(|it| !it.is_guilty);
        let mut calls = Calls::default();
        let input = |DrawInput { kind, name, value, set_at, age }: &DrawInput| InputRow {
            kind: *kind,
            name: name.clone(),
            value: value.clone(),
            set_at: set_at.as_ref().map(|it| calls.number_of(it)),
            when: age.words(),
            ..InputRow::default()
        };
        Self {
            severity: finding.severity,
            rule: finding.rule.clone(),
            tags: tags.into_iter().flatten().collect(),
            message: finding.message.clone(),
            is_shown_by_default: is_shown_by_default(finding),
            quotes: quoted.into_iter().map(Quote::from).collect(),
            facts: facts(finding),
            stages: finding.stages.clone(),
            inputs: finding.inputs.iter().map(input).collect(),
            calls,
            pictures: finding.pictures.clone(),
            help: finding.help.clone(),
            stacks: own.into_iter().chain(earlier).collect(),
            about: rule.map(|it| format!("{} For more, run `glwhy explain {}`.", it.summary(), it.name)),
        }
    }
}
