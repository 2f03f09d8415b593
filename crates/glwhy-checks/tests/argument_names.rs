//! A rule that looks for a parameter which none of its functions has would never fire, and nothing else would say so.

use glwhy_checks::{Check, Rule};
use glwhy_gl::Family;
use glwhy_gl::registry::FUNCTIONS;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

#[rustfmt::skip]
const DRAWS: &[Family] = &[
    Family::DrawArrays, Family::DrawElements, Family::DrawTransformFeedback, Family::Begin, Family::Rect,
    Family::CallList, Family::CallLists, Family::DispatchCompute,
];

/// The parameters of the functions that a rule runs for, or `None` if it runs for all.
fn parameters(rule: &Rule) -> Option<BTreeSet<String>> {
    let mut families = BTreeSet::new();
    for check in rule.checks {
        let listed = match check {
            Check::OnFailure(listed, ..) | Check::OnSuccess(listed, ..) | Check::BeforeCall(listed, ..) => listed,
            Check::OnTargetCall(..) => return None,
            _ => DRAWS,
        };
        families.extend(Some(listed).filter(|listed| !listed.is_empty())?.iter().copied());
    }
    let functions = FUNCTIONS.iter().filter(|function| families.contains(&function.family));
    Some(functions.flat_map(|function| function.params).map(|param| format!("{:?}", param.arg)).collect())
}

fn source_of(rule: &Rule) -> String {
    let areas = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules")).unwrap();
    let file = format!("{}.rs", rule.info.name.replace('-', "_"));
    let source = areas.filter_map(|area| fs::read_to_string(area.unwrap().path().join(&file)).ok()).next();
    source.unwrap_or_else(|| panic!("no area has the file {file}"))
}

#[test]
fn rules_name_only_parameters_of_their_functions() {
    let (mut judged, mut faults) = (0, Vec::new());
    for rule in glwhy_checks::all_rules() {
        let source = source_of(rule);
        // A call from history may be to any function.
        let Some(parameters) = parameters(rule).filter(|_| !source.contains("call()")) else { continue };
        for rest in source.split("Arg::").skip(1) {
            let name: String = rest.chars().take_while(char::is_ascii_alphanumeric).collect();
            judged += 1;
            if !parameters.contains(&name) {
                faults.push(format!("{} runs for no function that has Arg::{name}", rule.info.name));
            }
        }
    }
    assert!(judged > 0 && faults.is_empty(), "of {judged} names: {faults:#?}");
}
