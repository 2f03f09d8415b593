//! Every usual route to GL ends at the same finding, at the user's line.

use crate::support::{Program, Run};

fn under_x(program: &Program, arguments: &[&str]) -> Program {
    program.started_by(&["xvfb-run", "-a", "-s", "-screen 0 320x240x24 -noreset", "./app"]).args(arguments)
}

fn assert_finds_the_mistake(program: &Program) -> Run {
    let run = program.watch_unchanged(&[]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(run.stdout.contains("error 0x500"), "{}", run.stdout);
    let [finding] = run.faults()[..] else { panic!("expected one finding:\n{}", run.stderr) };
    assert_eq!(finding.gl_error.as_deref(), Some("GL_INVALID_ENUM"));
    assert_eq!(finding.call.as_deref(), Some("glEnable(cap: GL_TEXTURE_MIN_FILTER)"));
    assert_eq!(finding.location.as_ref().map(|place| place.line), Some(program.line_with("MISTAKE();")));
    run
}

#[test]
fn linked_directly() {
    assert_finds_the_mistake(&Program::compile("routes/linked.c"));
    assert_finds_the_mistake(&Program::compile_with("routes/linked.c", &["-O2", "-no-pie", "-lEGL", "-lGL"]));
    assert_finds_the_mistake(&Program::compile_with("routes/linked.c", &["-lEGL", "-lGLESv2"]).args(&["4"]));
}

#[test]
fn glfw_with_glad_on_each_window_system() {
    let glad = Program::command(&[]);
    let generate = ["--api=gl:core=3.3", "--extensions=", "--reproducible", "--out-path=.", "c", "--debug"];
    glad.shell_out(&[&["/usr/bin/python3", "-m", "glad"], &generate[..]].concat());
    let (headers, source) = (glad.path("include"), glad.path("src/gl.c"));
    let flags = ["-I", headers.to_str().unwrap(), source.to_str().unwrap(), "-lglfw"];
    let program = Program::compile_with("routes/glfw_glad.c", &flags);
    for system in ["glx", "egl", "osmesa"] {
        // glad's debug wrappers read the error themselves.
        let run = under_x(&program, &[system]).watch_unchanged(&[]);
        assert_eq!(run.status, 0, "{system}: {}", run.stderr);
        let [finding] = run.faults()[..] else { panic!("{system}: expected one finding:\n{}", run.stderr) };
        assert_eq!((finding.count, finding.location.as_ref().unwrap().line), (2, program.line_with("MISTAKE();")));
        // GLFW swaps once itself when it makes a window, which is no frame of the program's.
        assert_eq!((run.report.frames, finding.frame), (if system == "osmesa" { 0 } else { 2 }, Some(1)));
        assert_eq!(under_x(&program, &[system]).watch(&["--frames", "1"]).faults().len(), 1, "{system}");
    }
}

#[test]
fn sdl_with_glew() {
    assert_finds_the_mistake(&under_x(&Program::compile_with("routes/sdl_glew.c", &["-lSDL2", "-lGLEW", "-lGL"]), &[]));
}

#[test]
fn freeglut() {
    assert_finds_the_mistake(&under_x(&Program::compile_with("routes/freeglut.c", &["-lglut", "-lGL"]), &[]));
}

#[test]
fn epoxy() {
    assert_finds_the_mistake(&Program::compile_with("routes/epoxy.c", &["-lepoxy"]));
}

#[test]
fn osmesa() {
    assert_finds_the_mistake(&Program::compile_with("routes/osmesa.c", &["-lOSMesa"]));
}

#[test]
fn each_context_gets_the_best_strategy_that_it_has() {
    let program = Program::compile("routes/linked.c");
    let (core, old, es) = (program.args(&["0"]), program.args(&["2"]), program.args(&["4"]));
    let (old, es) = (old.env("MESA_GL_VERSION_OVERRIDE", "2.1"), es.env("MESA_GLES_VERSION_OVERRIDE", "2.0"));
    let without_debug = |program: &Program| program.env("MESA_EXTENSION_OVERRIDE", "-GL_KHR_debug");
    let contexts = [
        ("4.5", core.clone(), "callback"),
        ("3.3 with no debug extension", without_debug(&core.env("MESA_GL_VERSION_OVERRIDE", "3.3")), "poll"),
        ("ARB_debug_output alone", old.env("MESA_EXTENSION_MAX_YEAR", "2011"), "callback"),
        ("2.1 with no debug extension", old.env("MESA_EXTENSION_MAX_YEAR", "2008"), "poll"),
        ("ES 2.0", es.clone(), "callback"),
        ("ES 2.0 with no debug extension", without_debug(&es), "poll"),
        ("a threaded driver", core.env("mesa_glthread", "true"), "callback"),
    ];
    for (name, program, strategy) in contexts {
        let run = assert_finds_the_mistake(&program);
        assert_eq!(run.report.contexts[0].strategy, strategy, "{name}");
        assert_eq!(run.faults()[0].driver_message.is_some(), strategy == "callback", "{name}");
    }
}

#[test]
fn another_preloaded_library_still_sees_its_calls() {
    let overlay = Program::compile_with("routes/overlay.c", &["-shared", "-fPIC"]);
    let program = Program::compile("routes/linked.c").env("LD_PRELOAD", overlay.path("app").to_str().unwrap());
    assert!(assert_finds_the_mistake(&program).stdout.contains("overlay saw glEnable(0x2801)"));
}

#[test]
fn symbol_lookups_give_what_they_give_alone() {
    let run = Program::compile_with("routes/lookups.c", &[]).watch_unchanged(&[]);
    assert!(run.stdout.contains("default glClear: 0, error 1") && run.stdout.contains("library glClear: 1, error 0"));
}

#[test]
fn glxgears_is_quiet() {
    let run = Program::command(&["xvfb-run", "-a", "glxgears"]).watch(&["--frames", "20"]);
    run.assert_quiet();
    assert_eq!(run.report.frames, 20);
}
