//! From a program's shaders, status and log to findings.

use crate::compile::{diagnose_entries, explain_delivery};
use crate::driver::Driver;
use crate::explanation::Explanation;
use crate::failure::Delivered;
use crate::log::{Entry, parse_log};
use crate::program::{Attached, Compilation, Link, Program, Unit};
use crate::rules::{self, link_error, link_warning};
use glwhy_report::{Finding, RuleInfo, Severity};

/// Explains one link.
///
/// A failure gives at least one error. Where an attached shader failed to compile, that error only says so, and is meant
/// to be folded under the shader's own. A success gives only warnings and notes.
pub fn diagnose_link(link: &Link, driver: &Driver) -> Vec<Finding> {
    let mut entries = parse_log(link.log).entries;
    entries.dedup();
    let said = entries.iter().map(Entry::to_string).collect::<Vec<_>>().join("\n");
    let lead = format!("{} does not link: ", link.label);
    if let Some(failed) =
        link.shaders.iter().find(|shader| shader.compilation == Compilation::Failed && !link.succeeded)
    {
        return vec![Explanation::new(format!("{} did not compile", failed.label)).into_finding(
            &link_error::RULE,
            &lead,
            said,
        )];
    }
    if link.succeeded {
        let finding = |(rule, explanation): (_, Explanation)| {
            explanation.into_finding(rule, &format!("{}: ", link.label), said.clone())
        };
        let found = rules::LINKED.iter().filter_map(|(rule, check)| Some((*rule, check(link)?)));
        let findings: Vec<_> = found.map(finding).collect();
        if !findings.is_empty() || said.is_empty() {
            return findings;
        }
    }
    let mut shaders = link.shaders.to_vec();
    shaders.sort_by_key(|shader| shader.source.stage());
    let units = shaders.iter().map(|&Attached { label, source, compilation }| Unit {
        label,
        source,
        scan: source.scan(),
        compilation,
    });
    let program = Program { link, units: units.collect(), entries, driver };

    if link.succeeded {
        let lead = format!("{}: ", link.label);
        return vec![link_warning::explain(&program).into_finding(&link_warning::RULE, &lead, said)];
    }
    let found = damaged_source(&program)
        .or_else(|| rules::LINK.iter().find_map(|(rule, check)| Some((*rule, check(&program)?))));
    if let Some(findings) = found.is_none().then(|| compiled_late(&program)).flatten() {
        return findings;
    }
    let (rule, explanation) = found.unwrap_or_else(|| (&link_error::RULE, link_error::explain(&program)));
    vec![explanation.into_finding(rule, &lead, said)]
}

/// A source that lost its end on the way to the driver may still compile, and then it has no `main`.
fn damaged_source(program: &Program) -> Option<(&'static RuleInfo, Explanation)> {
    let complains = program.says(&["main", "no program defined", "entry point"]);
    let suspect = |unit: &&Unit| complains && unit.compilation == Compilation::Succeeded && program.may_blame(unit);
    program.units.iter().filter(suspect).find_map(|unit| {
        let delivered = Delivered { source: unit.source, scan: &unit.scan, label: unit.label, last_line: u32::MAX };
        let (rule, explanation) = explain_delivery(&delivered)?;
        Some((
            rule,
            Explanation { message: format!("{} has no `main`: {}", unit.label, explanation.message), ..explanation },
        ))
    })
}

/// NVIDIA and VideoCore do part of the compiling when they link, and then print a stage and a line.
fn compiled_late(program: &Program) -> Option<Vec<Finding>> {
    let located = |entry: &&Entry| entry.severity == Severity::Error && entry.line.is_some_and(|line| line > 0);
    let stage = program.entries.iter().find(located)?.stage?;
    let [unit] = program.stage(stage).collect::<Vec<_>>()[..] else { return None };
    let mut entries = program.entries.clone();
    for entry in entries.iter_mut().filter(|entry| entry.stage != Some(stage)) {
        *entry = Entry { severity: entry.severity, message: entry.to_string(), ..Entry::default() };
    }
    Some(diagnose_entries(unit.source, unit.label, false, entries, program.driver))
}
