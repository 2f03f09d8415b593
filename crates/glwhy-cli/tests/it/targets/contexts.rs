//! Requests for contexts that a target would refuse.

use super::cases::{MACOS, assert_nothing_about_target};
use crate::support::Program;

fn asking(statements: &str) -> Program {
    let source = format!(
        r#"#include "example.h"
        EGLContext ask(int version) {{
            const EGLint wanted[] = {{EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10, EGL_NONE}};
            EGLContext made = eglCreateContext(display, config, EGL_NO_CONTEXT, wanted);
            if (made) printf("%d ", version), eglMakeCurrent(display, surface, surface, made), glClear(GL_COLOR_BUFFER_BIT);
            return made;
        }}
        int main(void) {{ start(COMPAT_45); glGetString(GL_VERSION);
        {statements} }}"#
    );
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

#[test]
fn a_refused_context_is_the_first_finding_and_the_run_goes_on() {
    let program = asking("ask(45); glLineWidth(2);");
    let run = program.watch_unchanged(MACOS);
    let rules: Vec<_> = run.faults().iter().map(|it| &it.rule).collect();
    assert_eq!(rules, ["context-not-on-target", "call-forbidden-on-target"], "{}", run.stderr);
    assert_eq!(run.faults()[0].location.as_ref().unwrap().line, program.line_with("eglCreateContext"));
}

#[test]
fn a_context_that_is_only_asked_about_is_no_fault() {
    assert_nothing_about_target(&asking("ask(33);").watch_unchanged(MACOS));
}

#[test]
fn a_program_that_goes_down_a_list_gets_the_targets_version() {
    let run = asking("ask(47) || ask(45) || ask(43) || ask(41) || ask(33);").watch(MACOS);
    assert_eq!(run.stdout, "41 ");
    assert_nothing_about_target(&run);
    let short = asking("ask(47) || ask(45) || ask(43);").watch(MACOS);
    assert!(short.only("context-not-on-target").message.contains("OpenGL 4.3 core"), "{}", short.stderr);
}

#[test]
fn desktop_opengl_is_not_on_a_phone() {
    let run = Program::drawing("COMPAT_21", "glBegin(GL_POINTS); glEnd();").watch(&["--target", "es3.2"]);
    assert_eq!(run.only("context-not-on-target").help.as_deref(), Some("ask for an OpenGL ES context there"));
}
