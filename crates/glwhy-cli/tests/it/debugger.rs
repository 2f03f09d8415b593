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

#[test]
fn a_named_rule_stops_at_its_draw_before_the_verdict_is_sure() {
    let source =
        "#include \"example.h\"\nint main(void) { start(CORE_33); use_plain(); triangle(); glViewport(0, 0, 0, 0);
        glDrawArrays(GL_TRIANGLES, 0, 3); // here
        present(); }";
    let program = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]);
    let run = program.started_by(&GDB).args(&["./app"]).watch(&["--break", "viewport-misses-draw"]);
    assert!(run.stdout.contains(&format!("main () at main.c:{}", program.line_with("// here"))), "{}", run.stdout);
}

#[test]
fn a_missing_debugger_is_named_unless_the_rule_is_allowed() {
    let program = Program::compile("located.c");
    let run = program.watch(&["--break", "error"]);
    assert!(run.status == 0 && run.stderr.contains("needs a debugger"), "{}", run.stderr);
    let run = program.watch(&["--break", "error", "--allow", &run.faults()[0].rule]);
    assert!(!run.stderr.contains("needs a debugger"), "{}", run.stderr);
}
