//! The program cannot tell that it is watched, and cannot trip the layer up.

use crate::support::{Program, Run};

const STRATEGIES: [&str; 3] = ["callback", "log", "poll"];

/// How often GL errors were found at the line that holds `marker`.
fn errors_at(run: &Run, program: &Program, marker: &str) -> u64 {
    let line = Some(program.line_with(marker));
    let errors = run.report.findings.iter().filter(|finding| finding.gl_error.is_some());
    errors
        .filter(|finding| finding.location.as_ref().map(|place| place.line) == line)
        .map(|finding| finding.count)
        .sum()
}

#[test]
fn its_own_errors_callback_filters_log_and_groups_are_as_alone() {
    let program = Program::compile("own_debugging.c");
    for strategy in STRATEGIES {
        let run = program.watch_unchanged(&["--strategy", strategy, "--probe", "all"]);
        assert_eq!(run.report.contexts[0].strategy, strategy);
        let markers =
            ["while output is off", "into the log", "into the callback", "after switching off", "behind a filter"];
        assert_eq!(
            markers.map(|marker| errors_at(&run, &program, marker)),
            [1, 12, 1, 1, 1],
            "{strategy}: {}",
            run.stderr
        );
        assert!(!run.stderr.contains("my own"), "an inserted message is no error:\n{}", run.stderr);
        assert!(run.report.findings.iter().any(|finding| finding.groups == ["shadows"]));
    }
}

#[test]
fn nothing_is_asked_between_begin_and_end() {
    let program = Program::compile("begin_end.c");
    for strategy in STRATEGIES {
        program.args(&["correct"]).watch_unchanged(&["--strategy", strategy]).assert_quiet();
        for mistake in ["inside", "mode", "listed"] {
            let run = program.args(&[mistake]).watch_unchanged(&["--strategy", strategy]);
            assert_eq!(errors_at(&run, &program, &format!("// {mistake}")), 1, "{strategy}: {}", run.stderr);
        }
    }
}

#[test]
fn errors_belong_to_their_context_on_any_thread() {
    let program = Program::compile("threads.c");
    for (strategy, threaded) in [("auto", "false"), ("poll", "false"), ("auto", "true")] {
        let run = program.env("mesa_glthread", threaded).watch_unchanged(&["--strategy", strategy]);
        let counts =
            ["in each worker", "before the move", "left unread"].map(|marker| errors_at(&run, &program, marker));
        assert_eq!((counts, run.faults().len()), ([8 * 200, 1, 20], 3), "{}", run.stderr);
    }
}

#[test]
fn a_no_error_context_is_checked_and_still_looks_like_one() {
    let program = Program::compile("awkward.c").args(&["no-error"]);
    let run = program.watch_unchanged(&[]);
    assert_eq!(errors_at(&run, &program, "without errors"), 1, "{}", run.stderr);
}

#[test]
fn bad_pointers_that_the_driver_never_reads_do_no_harm() {
    let run = Program::compile("awkward.c").args(&["pointers"]).watch_unchanged(&[]);
    assert_eq!(run.status, 0);
    assert!(run.report.findings.iter().all(|finding| finding.rule != "internal-error"), "{}", run.stderr);
    assert!(run.faults().len() >= 8, "{}", run.stderr);
}

#[test]
fn a_callback_may_jump_abort_or_throw() {
    let jumping = Program::compile("awkward.c").args(&["longjmp"]);
    let run = jumping.watch_unchanged(&[]);
    assert_eq!((errors_at(&run, &jumping, "after the jump"), run.faults().len()), (1, 1), "{}", run.stderr);

    let aborting = jumping.started_by(&["./app", "abort"]);
    let run = aborting.watch_unchanged(&[]);
    assert_eq!((run.status, errors_at(&run, &aborting, "// fatal"), run.faults().len()), (134, 1, 1), "{}", run.stderr);

    let throwing = Program::compile_with("throwing.cpp", &["-lEGL", "-lOpenGL", "-lstdc++"]);
    for strategy in STRATEGIES {
        let run = throwing.watch_unchanged(&["--strategy", strategy]);
        assert!(run.stdout.starts_with("caught GL_INVALID_ENUM"), "{}", run.stdout);
        assert_eq!(
            ["// thrown", "// afterwards"].map(|at| errors_at(&run, &throwing, at)),
            [1, 1],
            "{strategy}: {}",
            run.stderr
        );
    }
}

#[test]
fn repeats_through_a_helper_are_counted_exactly() {
    let program = Program::compile("awkward.c").args(&["helper"]);
    let run = program.watch_unchanged(&[]);
    let [finding] = run.faults()[..] else { panic!("expected one finding:\n{}", run.stderr) };
    assert_eq!(finding.count, 125_000);
    assert_eq!(finding.stack[1].line, Some(program.line_with("// every round")));
}

#[test]
fn a_gl_call_leaves_a_waiting_egl_error_alone() {
    let run = Program::compile("awkward.c").args(&["egl-error"]).watch_unchanged(&[]);
    assert!(run.stdout.starts_with("egl 0x3006"), "{}", run.stdout);
}

#[test]
fn a_second_cause_at_one_line_is_not_counted_as_the_first() {
    for strategy in STRATEGIES {
        let run = Program::compile("awkward.c").args(&["causes"]).watch_unchanged(&["--strategy", strategy]);
        assert_eq!(run.faults().iter().map(|finding| finding.count).collect::<Vec<_>>(), [10, 2], "{}", run.stderr);
    }
}

#[test]
fn an_error_of_the_window_systems_own_making_reaches_only_the_program() {
    let program = Program::compile_with("x_font.c", &["-lGL", "-lX11"]);
    program.started_by(&["xvfb-run", "-a", "./app"]).watch_unchanged(&[]).assert_quiet();
}

#[test]
fn a_second_texture_unit_is_examined_in_a_context_that_raises_no_errors() {
    let statements = r##"texture_2d(4, 4);
        glActiveTexture(GL_TEXTURE1);
        use(VERTEX, "#version 330\n uniform sampler2D picture; in vec2 uv; out vec4 colour;"
                    "void main() { colour = texture(picture, uv); }");
        glDrawArrays(GL_TRIANGLES, 0, 3);
        return finish();"##;
    let run = Program::drawing("CORE_33", statements).env("MESA_NO_ERROR", "1").watch_unchanged(&[]);
    run.assert_quiet();
    assert!(run.report.findings.iter().all(|it| it.rule != "internal-error"), "{}", run.stderr);
}
