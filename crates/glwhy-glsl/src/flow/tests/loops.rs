use super::*;

/// The turns and bounds of the first counted loop.
fn counted(code: &str) -> Option<(u32, (f64, f64))> {
    let source = fragment(code);
    let shader = understood(&source);
    shader.stmt_ids().find_map(|stmt| shader.counter(stmt)).map(|it| (it.turns, it.bounds()))
}

#[test]
fn turns_follow_from_the_test_and_the_step() {
    assert_eq!(counted("for (int i = 0; i < 4; i++) {}"), Some((4, (0.0, 3.0))));
    assert_eq!(counted("for (int i = -2; i <= 2; ++i) {}"), Some((5, (-2.0, 2.0))));
    assert_eq!(counted("for (int i = 9; i > 0; i -= 4) {}"), Some((3, (1.0, 9.0))));
    assert_eq!(counted("int i; for (i = 0; i != 6; i += 2) {}"), Some((3, (0.0, 4.0))));
    assert_eq!(counted("for (int i = 5; i < 2; i++) {}").map(|it| it.0), Some(0));
}

#[test]
fn a_loop_that_may_go_another_way_is_not_counted() {
    for code in [
        "for (int i = 0; i < n; i++) {}",
        "for (int i = 0; i < 4; i++) { if (p) i++; }",
        "for (int i = 0; i != 5; i += 2) {}",
        "for (int i = 0; i < 4; i--) {}",
        "for (uint i = 3u; i >= 0u; i--) {}",
        "int i; void f() { i++; } void main() { for (i = 0; i < 4; i++) f(); }",
        "void f(inout int j) { j++; } void main() { for (int i = 0; i < 4; i++) f(i); }",
    ] {
        assert_eq!(counted(code), None, "{code}");
    }
}

#[test]
fn a_counter_is_known_only_in_its_loop() {
    let source = fragment("int i; for (i = 0; i < 4; i++) o[i] = a; o.x = float(i);");
    let shader = understood(&source);
    let known = shader.uses(variable(shader, "i")).iter().map(|it| shader.counter_named_by(it.name).is_some());
    assert_eq!(known.collect::<Vec<_>>(), [false, false, false, true, false]);
}
