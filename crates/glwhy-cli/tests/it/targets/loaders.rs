//! Loaders that believe what they are shown.

use super::cases::{MACOS, assert_nothing_about_target};
use crate::support::Program;

/// Like glad and GLEW, it loads only what the version promises.
fn loading(statements: &str) -> Program {
    let source = format!(
        r#"#include "example.h"
        #include <signal.h>
        static PFNGLCREATEBUFFERSPROC loaded;
        #define glCreateBuffers loaded
        int main(void) {{
            GLint minor; GLuint made = 0;
            start(CORE_33), glGetIntegerv(GL_MINOR_VERSION, &minor);
            if (minor >= 5) loaded = (PFNGLCREATEBUFFERSPROC)eglGetProcAddress("glCreateBuffers");
            {statements}
            printf("%d", glIsBuffer(made));
        }}"#
    );
    Program::from_source("main.c", &source, &["-lEGL", "-lOpenGL"])
}

#[test]
fn a_function_that_a_loader_left_null_still_runs() {
    let program = loading("for (int i = 0; i < 3; i++) glCreateBuffers(1, &made);");
    let run = program.watch_unchanged(MACOS);
    let found = run.only("function-not-on-target");
    assert!(found.message.contains("lacks glCreateBuffers"), "{}", run.stderr);
    assert_eq!(found.location.as_ref().unwrap().line, program.line_with("&made"));
}

#[test]
fn a_null_call_that_has_no_name_is_reported_at_its_line() {
    let program = loading("loaded(1, &made);");
    let run = program.watch(MACOS);
    assert_eq!(run.status, 128 + libc::SIGSEGV);
    assert_eq!(run.only("function-not-on-target").location.as_ref().unwrap().line, program.line_with("&made"));
}

#[test]
fn other_faults_end_the_program_as_they_do_alone() {
    for fault in ["*(volatile int *)0 = 1;", "raise(SIGSEGV);", "signal(SIGSEGV, _Exit); *(volatile int *)0 = 1;"] {
        assert_nothing_about_target(&loading(fault).watch_unchanged(MACOS));
    }
}

#[test]
fn a_jump_at_the_end_of_a_helper_is_not_taken_for_its_callers_call() {
    let helper = r#"static PFNGLMEMORYBARRIERPROC volatile barrier;
        __attribute__((noinline, optimize("O2"))) void helper(void) { barrier(1); }"#;
    let run = loading(&format!("{helper}\nhelper(); glCreateBuffers(1, &made);")).watch(MACOS);
    assert!(run.only("function-not-on-target").message.contains("at the end of a function"), "{}", run.stderr);
    assert!(run.stderr.contains("if it ends well without --target"), "{}", run.stderr);
}

/// In a window of GLFW's, with the loader that `header` and `library` name.
fn windowed(header: &str, library: &str, statements: &str) -> Program {
    let source = format!(
        "#include <{header}>\n#include <GLFW/glfw3.h>\n#include <stdio.h>
        int main(int count, char **words) {{
            GLuint made = 0;
            glfwInit();
            if (count > 1) glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3), glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3),
                glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
            glfwMakeContextCurrent(glfwCreateWindow(64, 64, \"\", NULL, NULL));
            {statements}
            printf(\"%u\", made);
        }}"
    );
    Program::from_source("main.c", &source, &[library, "-lglfw", "-lGL"]).started_by(&["xvfb-run", "-a", "./app"])
}

#[test]
fn glew_believes_the_target_even_when_it_is_experimental() {
    let statements = "glewExperimental = GL_TRUE, glewInit();
        if (GLEW_VERSION_4_5 || GLEW_ARB_direct_state_access) glCreateBuffers(1, &made); else glGenFramebuffers(1, &made);
        if (count > 2) glMemoryBarrier(0);";
    let program = windowed("GL/glew.h", "-lGLEW", statements);
    assert_nothing_about_target(&program.args(&["core"]).watch_unchanged(MACOS));
    let run = program.args(&["core", "unguarded"]).watch_unchanged(MACOS);
    assert!(run.only("function-not-on-target").message.contains("lacks glMemoryBarrier"), "{}", run.stderr);
    // A desktop program keeps its own version and functions, since the web has none to show it.
    program.watch_unchanged(&["--target", "webgl2"]).only("context-not-on-target");
}

#[test]
fn epoxy_goes_on_where_it_would_abort() {
    let program = windowed("epoxy/gl.h", "-lepoxy", "glCreateBuffers(1, &made);").args(&["core"]);
    let run = program.watch_unchanged(MACOS);
    assert_eq!(run.only("function-not-on-target").location.as_ref().unwrap().line, program.line_with("&made"));
}
