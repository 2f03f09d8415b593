//! `--break`, with gdb inside glwhy and outside it.

use crate::support::{GLWHY, Program};

const GDB: [&str; 12] = [
    "gdb",
    "-nx",
    "-batch",
    "-iex",
    "set debuginfod enabled off",
    "-ex",
    "run",
    "-ex",
    "backtrace",
    "-ex",
    "continue",
    "--args",
];

fn assert_stopped_at_the_mistake(program: &Program, gdb_output: &str) {
    let frame = format!("set_up () at located.c:{}", program.line_with("// the mistake"));
    assert!(["SIGTRAP", &frame, "exited normally"].iter().all(|part| gdb_output.contains(part)), "{gdb_output}");
}

#[test]
fn gdb_under_glwhy_stops_at_the_guilty_call() {
    let program = Program::compile("located.c");
    let run = program.started_by(&GDB).args(&["./app"]).watch(&["--break", "error"]);
    assert_stopped_at_the_mistake(&program, &run.stdout);
    assert_eq!(run.faults().len(), 1);
}

#[test]
fn glwhy_under_gdb_stops_at_the_guilty_call() {
    let program = Program::compile("located.c").env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    let run =
        program.started_by(&GDB).args(&[GLWHY, "run", "--break", "error", "--json", "report.json", "./app"]).alone();
    assert_stopped_at_the_mistake(&program, &run.stdout);
    assert!(run.stderr.contains("glwhy: 1 error"), "{}", run.stderr);
    assert_eq!(program.report().findings[0].function.as_deref(), Some("glEnable"));
}

#[test]
fn another_rule_does_not_stop_the_program() {
    assert_eq!(Program::compile("located.c").watch(&["--break", "out-of-memory"]).status, 0);
}
