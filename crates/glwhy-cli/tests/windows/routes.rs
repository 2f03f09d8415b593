//! Every way in which a program reaches OpenGL is seen, and gets its line from each form of debug information.

use crate::kit::{assert_faults, marked, program};
use crate::support::Program;
use glwhy_cli_testkit::{built_with, debug_forms};

fn in_each_form(name: &str) -> impl Iterator<Item = Program> {
    debug_forms().map(move |form| Program::command(&[built_with(form, name).to_str().unwrap()]))
}

#[test]
fn imports_look_ups_and_a_plug_in_that_is_loaded_twice() {
    for program in in_each_form("routes.exe") {
        let run = program.watch_unchanged(&[]);
        let own = ["import", "GetProcAddress", "wglGetProcAddress"].map(|route| (marked("routes.c", route), 1));
        assert_faults(&run, &[&own[..], &[(marked("plug_in.c", "plug-in"), 2)]].concat());
        assert_eq!(run.stdout.matches("unloaded 1").count(), 2);
        let first = run.faults()[0];
        assert_eq!(first.stack.iter().find(|frame| frame.user).unwrap().function.as_deref(), Some("main"));
        assert!(run.stderr.contains("glEnable(1); // import"), "{}", run.stderr);
    }
}

#[test]
fn a_program_that_loads_opengl_itself() {
    for program in in_each_form("loader.exe") {
        let run = program.watch(&[]);
        assert_faults(&run, &["GetProcAddress", "wglGetProcAddress"].map(|route| (marked("loader.c", route), 1)));
        assert_eq!((run.status, run.report.frames), (0, 1));
    }
}

#[test]
fn an_egl_library_is_watched_and_the_wgl_below_it_is_not() {
    let run = program("egl_user", &[]).watch_unchanged(&[]);
    assert_faults(&run, &["import", "eglGetProcAddress"].map(|route| (marked("egl_user.c", route), 1)));
    let versions: Vec<_> = run.report.contexts.iter().map(|context| &*context.version).collect();
    assert_eq!((run.status, run.report.frames, versions), (0, 5, vec!["OpenGL ES 2.0 (over WGL)"]));
}
