//! The rules that explain a number out of bounds from a table.

use crate::support::Program;

#[test]
fn each_kind_of_row_is_explained_under_its_own_rule() {
    let run = Program::compile("out_of_bounds.c").watch_unchanged(&[]);
    let lines = (0..).zip(include_str!("../programs/out_of_bounds.c").lines());
    let expected: Vec<(u32, (&str, &str))> =
        lines.filter_map(|(above, line)| Some((above, line.trim().strip_prefix("//> ")?.split_once(": ")?))).collect();
    assert_eq!(run.faults().len(), expected.len(), "{}", run.stderr);
    for (line, (rule, says)) in expected {
        let found = run.faults().into_iter().find(|it| it.location.as_ref().is_some_and(|at| at.line == line));
        let found = found.unwrap_or_else(|| panic!("nothing at line {line}:\n{}", run.stderr));
        let is_said = found.notes.iter().chain([&found.message]).any(|text| text.contains(says));
        assert!(found.rule == rule && is_said, "line {line} should give {rule}, {says:?}: {found:#?}");
    }
}
