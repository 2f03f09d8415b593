//! The report is whole, however the program ends.

use crate::kit::{assert_whole_count, marked, on_console, path_of, place, program};
use crate::support::{Program, Run};
use windows_sys::Win32::Foundation::STATUS_ACCESS_VIOLATION;

#[test]
fn after_a_crash_or_a_sudden_end() {
    for (ending, status) in [("crash", STATUS_ACCESS_VIOLATION), ("terminate", 7)] {
        let run = program("endings", &[ending]).watch(&[]);
        assert_whole_count(&run);
        let is_crash = run.report.exit.as_ref().unwrap().signal.is_some();
        assert_eq!((run.status, is_crash), (status, ending == "crash"), "{}", run.stderr);
    }
}

#[test]
fn after_ctrl_c() {
    let folder = Program::command(&[]);
    let run = on_console(&folder, "ctrl-c", &["--json", "report.json", &path_of("endings"), "idle"]);
    assert!(run.status != 3 && run.stdout.contains("1 error (100 times)"), "{run:#?}");
    assert_whole_count(&Run { report: folder.report(), ..run });
}

#[test]
fn a_crash_inside_a_call_names_the_call() {
    let program = program("egl_user", &["crash"]);
    for program in [program.started_by(&[&path_of("launcher"), "wide", "--", &path_of("egl_user"), "crash"]), program] {
        let run = program.watch(&[]);
        let crash = run.only("crash-in-gl-call");
        assert_eq!((run.status, place(&crash.location)), (STATUS_ACCESS_VIOLATION, marked("egl_user.c", "the crash")));
        assert!(crash.message.ends_with("inside glBufferData"), "{}", crash.message);
    }
}

#[test]
fn frames_ends_the_program_with_success_and_all_of_its_output() {
    let run = program("endings", &["frames"]).watch(&["--frames", "7"]);
    assert_whole_count(&run);
    assert_eq!((run.status, run.report.frames, &*run.stdout), (0, 7, "started"));
}

#[test]
fn seconds_ends_a_drawing_program_and_an_idle_child() {
    // Long enough for a busy machine to make a context.
    let seconds = ["--seconds", "6"];
    let idle =
        std::thread::spawn(move || program("launcher", &["wide", "--", &path_of("endings"), "idle"]).watch(&seconds));
    let drawing = program("endings", &["frames"]).watch(&seconds);
    assert_eq!(drawing.stdout, "started");
    for run in [drawing, idle.join().unwrap()] {
        assert_whole_count(&run);
        assert_eq!((run.status, run.report.exit.unwrap().signal), (0, None), "{}", run.stderr);
    }
}
