//! A gate passes only what was checked, and nothing that a program does to itself loses a finding.

use crate::support::{GLWHY, Program, Run};
use glwhy_protocol::events::{Event, SEEN_FUNCTION, Seen};
use glwhy_report::{Loss, Report, Severity};
use std::fs;

const GATE: [&str; 2] = ["--fail-on", "error"];

fn hardships() -> Program {
    let program = Program::compile("hardships.c");
    fs::create_dir(program.path("tmp")).unwrap();
    let folder = program.path("tmp");
    program.env("TMPDIR", folder.to_str().unwrap()).env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
}

fn with_main(statements: &str) -> Program {
    let source = format!(
        "#include \"example.h\"\n#include <sys/wait.h>\n#include <unistd.h>\nint main(void) {{\nstart(CORE_33);\n{statements}\n}}"
    );
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

fn assert_all_five_seen(program: &Program, run: &Run, case: &str) {
    let found: Vec<_> = run.faults().iter().map(|it| (it.count, it.location.as_ref().map(|at| at.line))).collect();
    let expected = vec![(5, Some(program.line_with("// the mistake")))];
    assert_eq!((run.status, found, run.report.cuts.len()), (1, expected, 0), "{case}: {}", run.stderr);
}

/// Says so if the test cannot be made on this machine.
fn may_unshare(options: &[&str]) -> bool {
    let may = Program::command(&["unshare"]).args(options).args(&["true"]).alone().status == 0;
    if !may {
        eprintln!("skipped: `unshare {}` is not allowed here", options.join(" "));
    }
    may
}

#[test]
fn nothing_is_lost_whatever_the_program_takes_away() {
    let program = hardships();
    // SAFETY: `geteuid` has no preconditions.
    let privileges = (unsafe { libc::geteuid() } == 0).then_some("privileges");
    for hardship in ["descriptors", "file-size", "emptied", "environment"].into_iter().chain(privileges) {
        // The driver itself needs files and descriptors to start.
        let early = (!["descriptors", "file-size"].contains(&hardship)).then_some("early");
        for when in ["late", "child"].into_iter().chain(early) {
            assert_all_five_seen(
                &program,
                &program.args(&[hardship, when]).watch(&GATE),
                &format!("{hardship} {when}"),
            );
        }
    }
}

#[test]
fn nothing_is_lost_without_a_temporary_folder() {
    let program = hardships();
    let late_child = program.started_by(&["sh", "-c", "rm -rf tmp/*; ./app none late"]);
    assert_all_five_seen(&program, &late_child.watch(&GATE), "emptied before the program starts");
    assert_all_five_seen(&program, &program.args(&["none", "late"]).env("TMPDIR", "/no/such").watch(&GATE), "missing");
}

#[test]
fn nothing_is_lost_on_a_full_disk() {
    if may_unshare(&["-rm"]) {
        let program = hardships();
        let script =
            "mount -t tmpfs -o size=1m none tmp && \"$0\" --fail-on error --json report.json ./app filled late";
        let run = program.started_by(&["unshare", "-rm", "sh", "-c", script, GLWHY]).alone();
        assert_all_five_seen(&program, &Run { report: program.report(), ..run }, "full");
    }
}

#[test]
fn a_limit_on_file_size_that_glwhy_inherits_kills_nothing() {
    let program = hardships().env("MESA_SHADER_CACHE_DISABLE", "true");
    program.args(&["none", "late"]).watch(&[]);
    let limited = |options: &str| {
        program.started_by(&["sh", "-c", &format!("ulimit -f 0; \"$0\" {options} ./app none late"), GLWHY]).alone()
    };
    let run = limited("--fail-on error --json -");
    assert_all_five_seen(&program, &Run { report: serde_json::from_str(&run.stdout).unwrap(), ..run }, "ulimit");

    let (before, run) = (program.report(), limited("--json report.json"));
    assert!(run.status == 125 && run.stderr.contains("cannot write a report to report.json"), "{run:?}");
    assert_eq!(program.report(), before, "half a report replaced a whole one");
}

#[test]
fn a_sandbox_with_namespaces_of_its_own_is_followed() {
    let sandbox = ["-r", "--ipc", "--pid", "--fork", "--mount-proc"];
    if may_unshare(&sandbox) {
        let program = hardships();
        let run = program.started_by(&["unshare"]).args(&sandbox).args(&["./app", "none", "child"]).watch(&GATE);
        assert_all_five_seen(&program, &run, "sandbox");
    }
}

#[test]
fn a_gate_fails_where_no_gl_call_was_seen() {
    let program = Program::command(&["true"]);
    assert_eq!(program.watch(&[]).status, 0);
    fs::rename(program.path("report.json"), program.path("known.json")).unwrap();
    for (options, status) in [(GATE, 1), (["--baseline", "known.json"], 1), (["--fail-on", "never"], 0)] {
        let run = program.watch(&options);
        assert_eq!((run.status, run.stderr.contains("the run fails")), (status, status == 1), "{}", run.stderr);
        assert_eq!(program.glwhy(&[&["report", "report.json"], &options[..]].concat()).status, status);
    }
}

#[test]
fn processes_that_find_no_room_are_told_of_and_fail_a_gate() {
    // Each child keeps its place until all have made their call.
    let program = with_main(&format!(
        "int called[2], release[2]; char byte; pipe(called); pipe(release);
        for (int i = 0; i < {}; i++) {{
            if (!fork()) close(release[1]), glGetError(), write(called[1], \"\", 1), read(release[0], &byte, 1), _exit(0);
            read(called[0], &byte, 1);
        }}
        close(release[1]);
        while (wait(NULL) > 0) {{}}",
        glwhy_protocol::channel::SLOTS + 1
    ));
    let run = program.watch(&GATE);
    assert_eq!((run.status, run.report.losses.len()), (1, 1), "{}", run.stderr);
    assert!(run.stderr.contains("left out: all GL calls of 2 of the processes"), "{}", run.stderr);
}

#[test]
fn any_number_of_children_may_come_and_go() {
    let count = glwhy_protocol::channel::SLOTS as u64 + 100;
    let run =
        with_main(&format!("for (int i = 0; i < {count}; i++) if (fork()) wait(NULL); else glEnable(1), _exit(0);"))
            .watch(&[]);
    assert_eq!((run.faults()[0].count, run.report.cuts.len()), (count, 0), "{}", run.stderr);
}

#[test]
fn children_that_make_no_gl_call_take_no_room() {
    let program = with_main(&format!(
        "int release[2]; char byte; pipe(release);
        for (int i = 0; i < {}; i++) if (!fork()) close(release[1]), read(release[0], &byte, 1), _exit(0);
        if (!fork()) glEnable(1), _exit(0);
        wait(NULL), close(release[1]);
        while (wait(NULL) > 0) {{}}",
        glwhy_protocol::channel::SLOTS + 1
    ));
    let run = program.watch(&[]);
    assert_eq!((run.faults().len(), run.report.cuts.len()), (1, 0), "{}", run.stderr);
}

#[test]
fn thousands_of_excused_findings_push_out_no_new_one() {
    let many = "glViewport(0, 0, -1, 1);\n".repeat(glwhy_protocol::counters::COUNTED_IN_PLACE + 10);
    let program = with_main(&format!("{many}for (int i = 0; i < 3 && getenv(\"NEW\"); i++) glEnable(0x1234);"));
    program.watch(&["--format", "short"]);
    fs::rename(program.path("report.json"), program.path("known.json")).unwrap();
    program.write("suppressing.toml", "[[suppress]]\nfunction = 'glViewport'");
    for excuse in [["--allow", "negative-size"], ["--config", "suppressing.toml"], ["--baseline", "known.json"]] {
        let run = program.env("NEW", "1").watch(&[excuse, GATE].concat());
        let new: Vec<_> = run.faults().iter().filter(|it| !it.known).map(|it| (&*it.rule, it.count)).collect();
        assert_eq!((run.status, new, run.report.cuts.len()), (1, vec![("wrong-enum", 3)], 0), "{excuse:?}");
    }
}

#[test]
fn dropped_findings_fail_a_gate_only_if_they_could_have() {
    let dropped = |severity| Loss { what: "too many".into(), rule: Some("negative-size".into()), severity };
    let cases: [(_, &[&str], _); 6] = [
        (dropped(Severity::Error), &[], 1),
        (dropped(Severity::Error), &["--allow", "negative-size"], 0),
        (dropped(Severity::Warning), &[], 0),
        (dropped(Severity::Note), &[], 0),
        (dropped(Severity::Note), &["--deny", "negative-size"], 1),
        (Loss::of_anything("a message".into()), &["--allow", "negative-size"], 1),
    ];
    let folder = Program::command(&[]);
    for (loss, options, status) in cases {
        let mut report = Report { calls: 1, ..Report::new() };
        report.lose(loss.clone());
        folder.write("report.json", serde_json::to_vec(&report).unwrap());
        let run = folder.glwhy(&[&["report", "report.json"], &GATE[..], options].concat());
        assert_eq!(run.status, status, "{loss:?} {options:?}");
        assert!(run.stdout.contains(&format!("left out: {}", loss.what)), "{}", run.stdout);
    }
}

#[test]
fn a_suppressed_group_hides_nothing_outside_it() {
    let program = with_main(
        r#"for (int i = 0; i < 2; i++) {
            glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, i ? "scene" : "overlay");
            glEnable(0x1234);
            glPopDebugGroup();
        }"#,
    );
    program.write("glwhy.toml", "[[suppress]]\ngroup = 'over*'");
    let run = program.watch(&GATE);
    assert_eq!((run.status, run.report.suppressed, &run.faults()[0].groups), (1, 1, &vec!["scene".to_owned()]));
}

#[test]
fn the_library_in_a_watched_program_can_read_what_was_seen() {
    let source = format!(
        r#"#include "example.h"
        #include <dlfcn.h>
        static void print(void *stream, const char *json, size_t length) {{ fwrite(json, 1, length, stream); }}
        int main(void) {{
            start(CORE_33);
            for (int i = 0; i < 3; i++) glEnable(1);
            ((void (*)(void *, void *))dlsym(RTLD_DEFAULT, {SEEN_FUNCTION:?}))(print, stdout);
        }}"#
    );
    let run = Program::from_source("main.c", &source, &["-D_GNU_SOURCE", "-lEGL", "-lOpenGL"]).watch(&[]);
    let seen: Seen = serde_json::from_str(&run.stdout).unwrap();
    let Some(Event::Report(id, observation)) = seen.events.last() else { panic!("{}", run.stdout) };
    assert_eq!((&observation.finding.rule, seen.counts[&id.0]), (&run.faults()[0].rule, 3));
}

#[test]
fn a_child_that_uses_gl_unwatched_is_named_and_fails_a_gate() {
    let program = with_main("glFlush(); if (getenv(\"LINGER\")) sleep(3);");
    let without_variables = "-u GLWHY_RUN_FOLDER -u GLWHY_RUN_MEMORY LINGER=1 ./app";
    for (other, status) in [
        ("-u LD_PRELOAD LINGER=1 ./app", 1),
        (without_variables, 1),
        ("-u GLWHY_RUN_FOLDER LINGER=1 ./app", 0),
        ("-u LD_PRELOAD sleep 1", 0),
    ] {
        let run = program.started_by(&["sh", "-c", &format!("./app; env {other}")]).watch(&GATE);
        assert_eq!((run.status, run.stderr.contains("all GL calls of `app`")), (status, status == 1), "{}", run.stderr);
    }
}

#[test]
fn a_gate_fails_where_a_bug_in_glwhy_switched_off_a_check() {
    let folder = Program::command(&[]);
    folder.write("report.json", r#"{"version": 1, "calls": 1, "findings": [{"rule": "internal-error"}]}"#);
    let status = |options: &[&str]| folder.glwhy(&[&["report", "report.json"], options].concat()).status;
    assert_eq!([status(&[]), status(&GATE), status(&[GATE, ["--allow", "internal-error"]].concat())], [0, 1, 0]);
}
