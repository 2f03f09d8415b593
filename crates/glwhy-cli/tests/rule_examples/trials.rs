//! One test for each example and each quiet program.

use crate::example::Example;
use crate::support::{PROGRAMS, Program};
use glwhy_report::RuleInfo;
use libtest_mimic::{Arguments, Trial};

/// Rules that no example on Mesa can show. Tests of their own cover them.
const WITHOUT_EXAMPLE: &[&str] = &["why-draw", "context-lost", "internal-error"];

pub fn run() {
    let (options, filters): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| word.starts_with('-'));
    let arguments = if filters.len() > 1 {
        Arguments::from_iter(["test".into()].into_iter().chain(options))
    } else {
        Arguments::from_args()
    };
    let mut trials: Vec<Trial> = glwhy_checks::rules().chain(glwhy_glsl::RULES).flat_map(trials_of).collect();
    for entry in std::fs::read_dir(format!("{PROGRAMS}/quiet")).unwrap() {
        let name = format!("quiet/{}", entry.unwrap().file_name().display());
        trials.push(Trial::test(name.clone(), move || {
            Program::compile(&name).watch_unchanged(&[]).assert_quiet();
            Ok(())
        }));
    }
    trials.retain(|trial| filters.len() <= 1 || filters.iter().any(|filter| trial.name().contains(filter)));
    libtest_mimic::run(&arguments, trials).exit();
}

fn trials_of(rule: &'static RuleInfo) -> Vec<Trial> {
    let examples = Example::all_in(&rule.page());
    if examples.is_empty() && !WITHOUT_EXAMPLE.contains(&rule.name) {
        return vec![Trial::test(rule.name, || Err("the rule's page has no example".into()))];
    }
    let trial = |(number, example)| Trial::test(format!("{}/{number}", rule.name), move || Ok(check(rule, &example)?));
    (1..).zip(examples).map(trial).collect()
}

fn check(rule: &RuleInfo, example: &Example) -> Result<(), String> {
    let options: Vec<_> = example.target.iter().flat_map(|it| ["--target", it]).chain(["--notes"]).collect();
    let faulty = example.build('-').watch(&options);
    let is_said = |finding: &glwhy_report::Finding| {
        finding.rule == rule.name
            && match example.says.strip_prefix("note: ") {
                Some(says) => finding.notes.iter().any(|note| note.contains(says)),
                None => finding.message.contains(&example.says),
            }
    };
    if example.says.is_empty() || !faulty.report.findings.iter().any(is_said) {
        return Err(format!("the faulty form should say {:?}:\n{}", example.says, faulty.stderr));
    }
    // Some mistakes crash the driver, which is a finding of its own.
    if faulty.faults().iter().any(|finding| ![rule.name, "crash-in-gl-call"].contains(&finding.rule.as_str())) {
        return Err(format!("the faulty form drew another rule too:\n{}", faulty.stderr));
    }
    let corrected = example.build('+').watch(&options);
    let is_quiet =
        corrected.faults().is_empty() && corrected.report.findings.iter().all(|finding| finding.rule != rule.name);
    if corrected.status != 0 || !is_quiet {
        return Err(format!("the corrected form (status {}) is not quiet:\n{}", corrected.status, corrected.stderr));
    }
    Ok(())
}
