use super::*;
use crate::flow::Runs::{self, Always, Never, Perhaps};

#[track_caller]
fn assert_runs(code: &str, expected: Runs) {
    let source = fragment(code);
    let shader = understood(&source);
    assert_eq!(shader.runs(last_use(shader, "a")), expected, "{code}");
}

#[test]
fn branches_and_short_circuits_are_not_certain() {
    assert_runs("if (a > 0.0) o.x = b;", Always);
    assert_runs("if (p) o.x = b; else o.x = a;", Perhaps);
    assert_runs("o.x = p ? a : b;", Perhaps);
    assert_runs("o.x = float(p && a > 0.0);", Perhaps);
    assert_runs("switch (n) { case 0: o.x = a; }", Perhaps);
    assert_runs("switch (n) { case 0: break; } o.x = a;", Always);
}

#[test]
fn constants_decide_branches() {
    assert_runs("const bool on = false; if (on) o.x = a;", Never);
    assert_runs("if (1 < 2) o.x = a;", Always);
    assert_runs("if (true) return; o.x = a;", Never);
}

#[test]
fn a_jump_ends_certainty_but_a_discard_does_not() {
    assert_runs("if (p) return; o.x = a;", Perhaps);
    assert_runs("if (p) discard; o.x = a;", Always);
    assert_runs("for (int i = 0; i < 4; i++) { if (p) continue; o.x = a; }", Perhaps);
    assert_runs("for (int i = 0; i < 4; i++) { if (p) break; } o.x = a;", Always);
}

#[test]
fn a_loop_is_certain_if_its_first_turn_is() {
    assert_runs("for (int i = 0; i < 4; i++) o.x = a;", Always);
    assert_runs("for (int i = 0; i < 0; i++) o.x = a;", Never);
    assert_runs("for (int i = 0; i < n; i++) o.x = a;", Perhaps);
    assert_runs("do o.x = a; while (p);", Always);
}

#[test]
fn a_function_runs_as_its_surest_call() {
    assert_runs("void f() { o.x = a; } void main() {}", Never);
    assert_runs("void f() { o.x = a; } void main() { if (p) f(); }", Perhaps);
    assert_runs("void f() { o.x = a; } void g() { f(); } void main() { if (p) f(); g(); }", Always);
}

#[test]
fn a_loop_is_meant_to_run_but_a_branch_is_not() {
    let source = fragment("for (int i = 0; i < n; i++) { o.x = a; if (p) o.y = b; }");
    let shader = understood(&source);
    assert_eq!(["a", "b"].map(|name| shader.is_meant_to_run(last_use(shader, name))), [true, false]);
}
