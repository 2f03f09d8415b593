//! A panic in the preload library never reaches the program, and the program's own exceptions still pass through it.

use crate::support::{Program, Run};

fn egl_program() -> Program {
    Program::compile_with("panics/egl.c", &["-rdynamic", "-lEGL", "-lOpenGL"])
}

/// Insists that the panic is all that was found.
fn assert_reports_only(run: &Run, fail_point: &str) {
    let finding = run.only("internal-error");
    assert_eq!(finding.notes, [format!("fail point {fail_point}")]);
    assert!(run.faults().iter().all(|fault| fault.rule == "internal-error"), "{}", run.stderr);
    assert!(!run.stderr.contains("panicked"), "{}", run.stderr);
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "a release build has no fail points")]
fn after_a_panic_each_call_still_reaches_egl() {
    let program = egl_program();
    program.args(&["none"]).watch_unchanged(&[]).assert_quiet();
    for fail_point in ["attributes", "wrap", "frame", "fork", "sibling"] {
        let run = program.args(&[fail_point]).watch_unchanged(&[]);
        assert!(run.stdout.contains("buffer 1 1\n") && run.stdout.ends_with("terminate 1\n"), "{}", run.stdout);
        assert_reports_only(&run, fail_point);
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "a release build has no fail points")]
fn after_a_panic_the_program_has_its_context_display_and_x_error_handler() {
    let program = Program::compile_with("panics/glx.c", &["-lGL", "-lX11"]).started_by(&["xvfb-run", "-a", "./app"]);
    for fail_point in ["attributes", "sibling", "x-request"] {
        let run = program.env("GLWHY_FAIL_POINT", fail_point).watch_unchanged(&[]);
        assert_eq!(run.stdout, "switch 1\nflags 0\nown handler 1\n");
        assert_reports_only(&run, fail_point);
    }
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "a release build has no fail points")]
fn a_process_that_the_layer_fails_to_start_in_runs_unwatched_and_the_report_says_so() {
    let run = egl_program().env("GLWHY_FAIL_POINT", "install").watch_unchanged(&[]);
    assert_eq!((run.status, run.report.calls), (0, 0));
    assert!(run.report.cuts.iter().any(|cut| cut.contains("failed to start")), "{}", run.stderr);
}

#[test]
fn a_clock_that_fails_at_start_up_or_in_a_forked_child_does_no_harm() {
    let program = egl_program();
    for failure in ["clock-at-start", "clock-in-child"] {
        let run = program.args(&[failure]).watch_unchanged(&[]);
        assert!(run.stdout.contains("child 0x700\n") && !run.stderr.contains("panicked"), "{}", run.stderr);
    }
}

#[test]
fn an_exception_from_the_real_function_reaches_the_program() {
    let library = Program::compile_with("panics/throwing.cpp", &["-DLIBRARY", "-shared", "-fPIC", "-lstdc++"]);
    let program = Program::compile_with("panics/throwing.cpp", &[library.path("app").to_str().unwrap(), "-lstdc++"]);
    assert_eq!(program.watch_unchanged(&[]).stdout, "create switch swap destroy lookup ");
}
