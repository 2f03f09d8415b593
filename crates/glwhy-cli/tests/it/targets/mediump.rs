//! Values that 16 bits cannot hold.

use super::cases::{Case, Form, assert_nothing_about_target, case, check, fragment, program};

fn cases() -> Vec<Case> {
    let given = |declaration: &str, body: &str, setter: &str, value: &str| {
        fragment("300 es", declaration, body)
            + &format!(r#"{setter}(glGetUniformLocation(made, "x"), {value}); EACH_FRAME draw();"#)
    };
    vec![
        case(
            given("uniform «|highp» float x;", "c.r = fract(x);", "glUniform1f", "5000.3"),
            "holds only in steps of 4",
        ),
        case(
            given("uniform float x;", "c.r = x * x / 200000.0;", "glUniform1f", "«300|30»"),
            "overflows mediump's range",
        ),
        case(given("uniform float x;", "c.r = x / max(x, «1e-10|1e-3») + 0.5;", "glUniform1f", "0"), "underflows to 0"),
        case(given("uniform vec2 x;", "c.rg = normalize(x);", "glUniform2f", "«400, 300|4, 3»"), "has a length of 500"),
        case(
            given("uniform «|highp» int x;", "c.r = float(x / 1000) / 50.0;", "glUniform1i", "40000"),
            "mediump integer",
        ),
    ]
}

#[test]
fn a_value_that_changes_the_picture_is_found() {
    check("ES_30", "es3.0", &cases());
}

#[test]
fn without_a_target_no_value_is_judged() {
    assert_nothing_about_target(&program("ES_30", &cases(), Form::Faulty).watch(&["--probe", "all"]));
}

#[test]
fn a_loss_that_does_not_show_is_no_fault() {
    let code = fragment("300 es", "uniform float x;", "c.r = x / 4000.0;")
        + r#"glUniform1f(glGetUniformLocation(made, "x"), 3000.3); EACH_FRAME draw();"#;
    program("ES_30", &[case(code, "")], Form::Corrected).watch_unchanged(&["--target", "es3.0"]).assert_quiet();
}
