//! glwhy follows the processes that the program starts.

use crate::kit::{assert_whole_count, path_of, program};
use crate::support::Program;

#[test]
fn through_each_way_to_create_a_process() {
    for way in ["wide", "narrow", "suspended", "no-environment"] {
        let run = program("launcher", &[way, "--", &path_of("endings"), "fail"]).watch(&[]);
        assert_whole_count(&run);
        assert_eq!(run.status, 5, "{way}: {}", run.stderr);
    }
}

#[test]
fn through_cmd_and_a_batch_file() {
    let folder = Program::command(&[]);
    folder.write("play.bat", format!("@\"{}\" %1\r\n@exit /b %errorlevel%\r\n", path_of("endings")));
    for words in [&["cmd", "/c", "play.bat", "fail"][..], &[r".\play.bat", "fail"]] {
        let run = folder.started_by(words).watch(&[]);
        assert_whole_count(&run);
        assert_eq!((run.status, &*run.stdout), (5, "started"), "{words:?}");
    }
}

#[test]
fn a_launcher_may_exit_before_its_child_makes_a_gl_call() {
    let run = program("launcher", &["leave", "--", &path_of("endings"), "late"]).watch(&[]);
    assert_whole_count(&run);
    assert_eq!(run.status, 0);
}

#[test]
fn a_child_gets_its_command_line_as_it_was_given() {
    let run = program("launcher", &["wide", "--", &path_of("echo"), "two words", "世界"]).watch_unchanged(&[]);
    assert!(run.stdout.ends_with("\ntwo words\n世界\n"), "{}", run.stdout);
}

#[test]
fn a_child_that_leaves_the_job_is_waited_for() {
    assert_whole_count(&program("launcher", &["break-away", "--", &path_of("endings"), "pause"]).watch(&[]));
}
