//! What fails a run: `--fail-on`, baselines and suppressions.

use crate::support::Program;
use std::fs;
use std::time::{Duration, SystemTime};

fn program(statements: &str, status: u8) -> Program {
    let source =
        format!("#include \"example.h\"\nint main(void) {{\nstart(CORE_33);\n{statements}\nreturn {status};\n}}");
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

#[test]
fn fail_on_changes_only_a_status_of_zero() {
    for (statements, own, expected) in [("glEnable(1);", 0, 1), ("glEnable(1);", 3, 3), ("glFlush();", 0, 0)] {
        assert_eq!(program(statements, own).watch(&["--fail-on", "error"]).status, expected);
    }
}

#[test]
fn a_baseline_survives_moved_lines_and_fails_on_new_findings() {
    let first = program("glEnable(1);", 0);
    first.watch(&[]);
    let baseline = first.path("report.json");
    let options = ["--baseline", baseline.to_str().unwrap()];

    let moved = program("glFlush();\n\n\n    glEnable( 1 );", 0).watch(&options);
    assert_eq!(moved.status, 0);
    assert!(
        moved.stderr.starts_with("glwhy: no new errors or warnings") && moved.stderr.contains("; 1 in the baseline")
    );

    for statements in ["glEnable(1);\nglEnable(1);", "glEnable(2);\nglEnable(1);"] {
        let run = program(statements, 0).watch(&options);
        let known = run.faults().iter().filter(|finding| finding.known).count();
        assert_eq!((run.status, known, run.stderr.matches("error[").count()), (1, 1, 1), "{}", run.stderr);
    }
}

#[test]
fn a_baseline_holds_where_the_source_is_newer_than_the_build_or_missing() {
    let program = program("glEnable(1);", 0);
    program.watch(&[]);
    fs::rename(program.path("report.json"), program.path("known.json")).unwrap();
    let status = || program.watch(&["--baseline", "known.json"]).status;
    let source = fs::File::options().write(true).open(program.path("main.c")).unwrap();
    source.set_modified(SystemTime::now() + Duration::from_secs(60)).unwrap();
    assert_eq!(status(), 0);
    program.shell_out(&["sh", "-c", "sleep 0.1; sed -i '1i //' main.c"]);
    assert_eq!(status(), 0);
    fs::remove_file(program.path("main.c")).unwrap();
    assert_eq!(status(), 0);
}

#[test]
fn a_suppressed_caller_hides_no_other_caller_of_the_same_helper() {
    let source = r#"#include "example.h"
        static void helper(void) { glEnable(0x1234); }
        static void old_code(void) { helper(); }
        static void new_code(void) { helper(); }
        int main(void) { start(CORE_33); old_code(); new_code(); }"#;
    let program = Program::from_source("main.c", source, &["-lEGL", "-lOpenGL"]);
    for (hidden, shown) in [("old_code", "new_code"), ("new_code", "old_code")] {
        program.write("glwhy.toml", format!("[[suppress]]\nfunction = '{hidden}'"));
        let run = program.watch(&["--fail-on", "error"]);
        assert_eq!((run.status, run.report.suppressed, run.faults()[0].count), (1, 1, 1), "{}", run.stderr);
        assert!(run.stderr.contains(shown), "{}", run.stderr);
    }
    program.write("glwhy.toml", format!("[[suppress]]\nfile = '{}'", program.path("main.c").display()));
    assert_eq!(program.watch(&["--fail-on", "error"]).status, 0);
}
