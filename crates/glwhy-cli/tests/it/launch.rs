//! How the command starts a program and ends.

use crate::support::Program;

#[test]
fn keeps_the_programs_output_and_status() {
    for (script, status) in [("echo out; exit 3", 3), ("kill -KILL $$", 137), ("true", 0)] {
        let run = Program::command(&["sh", "-c", script]).watch_unchanged(&[]);
        assert_eq!((run.status, run.report.exit.unwrap().status.into()), (status, status));
    }
}

#[test]
fn never_calls_a_run_without_gl_clean() {
    let run = Program::command(&[]).glwhy(&["true", "--json"]);
    assert!(run.stderr.contains("no GL call was seen") && run.stderr.contains("Vulkan"), "{}", run.stderr);
    assert!(!run.stderr.contains("no errors"));
}
