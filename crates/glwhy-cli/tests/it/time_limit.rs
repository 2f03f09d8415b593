//! `--seconds`, and how long glwhy waits for what the program leaves running.

use crate::support::{GLWHY, Program};

fn with_main(statements: &str) -> Program {
    let source = format!(
        "#include \"example.h\"\n#include <signal.h>\n#include <unistd.h>\nint main(void) {{\nstart(CORE_33);\n{statements}\n}}"
    );
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

/// Long enough for a busy machine to make a context.
const SECONDS: [&str; 2] = ["--seconds", "4"];

#[test]
fn a_program_that_uses_gl_ends_with_success_and_all_of_its_output() {
    for work in ["glFlush()", "present()"] {
        let run =
            with_main(&format!("printf(\"started\"); glEnable(1); for (;;) {work}, usleep(1000);")).watch(&SECONDS);
        assert_eq!((run.status, &*run.stdout, run.faults().len()), (0, "started", 1), "{}", run.stderr);
    }
}

#[test]
fn an_idle_program_is_ended_with_all_that_it_has_started() {
    let program = with_main("glFlush(); signal(SIGTERM, SIG_IGN); for (;;) pause();");
    program.write("glwhy.toml", "seconds = 4\nfail-on = 'warning'");
    // The test ends only when all that hold its pipes have.
    let run = program.started_by(&["sh", "-c", "setsid sleep 600 & ./app; exit 3"]).watch(&[]);
    assert_eq!((run.status, run.report.exit.clone().unwrap().signal), (0, None), "{}", run.stderr);
    run.assert_quiet();
}

#[test]
fn the_gate_and_an_earlier_end_still_decide_the_status() {
    assert_eq!(
        with_main("glEnable(1); for (;;) pause();").watch(&[SECONDS, ["--fail-on", "error"]].concat()).status,
        1
    );
    assert_eq!(Program::command(&["sh", "-c", "exit 3"]).watch(&["--seconds", "600"]).status, 3);
    for bad in ["0", "-1", "soon", "inf"] {
        assert_eq!(Program::command(&[]).glwhy(&[&format!("--seconds={bad}"), "true"]).status, 125);
    }
}

#[test]
fn a_child_that_glwhy_only_inherited_is_not_ended() {
    let script = "(sleep 3; echo spared) & exec \"$0\" --seconds 0.1 sleep 600";
    let run = Program::command(&["sh", "-c", script, GLWHY]).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).alone();
    assert_eq!((run.status, &*run.stdout), (0, "spared\n"), "{}", run.stderr);
}

#[test]
fn a_child_may_take_its_time_over_its_first_gl_call() {
    let program = with_main("glEnable(1);");
    let launcher = program.started_by(&["sh", "-c", "setsid sh -c 'sleep 3; ./app' >/dev/null 2>&1 &"]);
    let after_another = program.started_by(&["sh", "-c", "./app; (sleep 3; ./app) &"]);
    let forked = with_main("glEnable(2); if (!fork()) sleep(3), glEnable(1), _exit(0);");
    for (program, times) in [(launcher, 1), (after_another, 2), (forked, 2)] {
        let run = program.watch(&[]);
        assert_eq!(run.faults().iter().map(|finding| finding.count).sum::<u64>(), times, "{}", run.stderr);
        assert!(run.stderr.contains("waiting for process"), "{}", run.stderr);
    }
}
