//! `--why-draw`.

use crate::support::Program;
use glwhy_report::capture::Age;
use glwhy_report::{DrawInput, Finding, Verdict};

fn input<'f>(finding: &'f Finding, name: &str) -> &'f DrawInput {
    finding
        .inputs
        .iter()
        .find(|it| it.name.trim_matches('`') == name)
        .unwrap_or_else(|| panic!("no {name}: {:#?}", finding.inputs))
}

/// 54 draws in the group "trees" of "park", and one of the vertex array "bench".
fn park(depth: &str) -> Program {
    Program::drawing(
        "CORE_45",
        &format!(
            r##"use("#version 450\n in vec2 at; uniform float depth; void main() {{ gl_Position = vec4(at, depth, 1); }}", FRAGMENT);
            glObjectLabel(GL_VERTEX_ARRAY, 1, -1, "bench");
            GLuint tree = (triangle(), 2);
            glEnable(0);
            EACH_FRAME {{
                glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "park");
                glBindVertexArray(1), glUniform1f(0, 0), glDrawArrays(GL_TRIANGLES, 0, 3);
                glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "trees");
                glBindVertexArray(tree), glUniform1f(0, {depth});
                for (int at = 0; at < 54; at++) glDrawArrays(GL_TRIANGLES, 0, 3);
                glPopDebugGroup(), glPopDebugGroup(), print_centre();
            }}"##
        ),
    )
}

#[test]
fn inputs_come_with_the_lines_that_set_them_and_for_which_draw() {
    let program =
        Program::scene("lit", &[("glUniform4f(glGetUniformLocation(lit, \"tint\"), 0.6f, 1.0f, 1.0f, 0.4f);", "")]);
    let run = program.watch_unchanged(&["--why-draw", &format!("lit.c:{}", program.line_with("// pane"))]);
    let answer = run.only("why-draw");
    let line = |name| input(answer, name).set_at.as_ref().and_then(|it| it.line);
    assert_eq!((input(answer, "tint").age, input(answer, "model").age), (Age::EarlierDraw, Age::Fresh));
    assert_eq!(line("tint"), Some(program.line_with("0.3f, 0.5f, 1.0f, 1.0f")));
    assert_eq!(line("Camera.toward_sun"), Some(program.line_with("128, 16, toward_sun")));
    assert_eq!(line("shadows"), Some(program.line_with("glBindTexture(GL_TEXTURE_2D, shadows)")));
    assert!(input(answer, "Camera.toward_sun").value.contains("0.42, 0.84, 0.34"), "{}", run.stderr);
    assert!(input(answer, "position").value.contains("(1, -1, -1)"), "{}", run.stderr);
}

#[test]
fn many_draws_are_summed_up_for_the_frame_asked_for() {
    let program = park("frame == 3 ? 2 : 0");
    let message = |what| program.watch_unchanged(&["--why-draw", what]).only("why-draw").notes[0].clone();
    let late = message("park > trees@4");
    assert!(late.starts_with("54 draws match: all") && late.contains("beyond the far plane"), "{late}");
    assert!(!message("trees@5").contains("far plane"));
}

#[test]
fn answers_come_first_in_the_order_asked() {
    let run = park("0").watch(&["--why-draw", "trees", "--why-draw", "bench"]);
    let findings: Vec<_> = run.report.findings.iter().map(|it| (&*it.rule, it.groups.len())).collect();
    assert_eq!(findings[..2], [("why-draw", 2), ("why-draw", 1)]);
    assert!(run.stderr.rfind("why-draw").unwrap() < run.stderr.find("GL_INVALID_ENUM").unwrap(), "{}", run.stderr);
}

#[test]
fn a_position_that_is_nan_has_not_passed() {
    let run = park("NAN").watch(&["--why-draw", "trees"]);
    let positions = run.only("why-draw").stages.iter().find(|it| it.name == "positions").unwrap();
    assert!(positions.verdict == Verdict::Blocked && positions.detail.contains("NaN"), "{}", run.stderr);
}

#[test]
fn a_name_that_matches_nothing_gets_the_nearest() {
    let run = park("0").watch(&["--why-draw", "bnech"]);
    assert!(run.stderr.contains("the nearest are \"bench\""), "{}", run.stderr);
}
