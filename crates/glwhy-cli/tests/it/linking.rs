//! However a program and its libraries are linked and loaded, they get the symbols that they get alone, and are watched.

use crate::support::{Program, Run};

/// A shared library, which lasts as long as this does.
struct Library {
    _folder: Program,
    path: String,
}

fn library(name: &str, flags: &[&str]) -> Library {
    let folder = Program::compile_with(&format!("linking/{name}"), &[&["-shared", "-fPIC"], flags].concat());
    Library { path: folder.path("app").to_str().unwrap().into(), _folder: folder }
}

/// The functions that GL refused, in order.
fn refused(run: &Run) -> Vec<&str> {
    assert_eq!(run.status, 0, "{}", run.stderr);
    run.faults().iter().map(|finding| finding.function.as_deref().unwrap()).collect()
}

#[test]
fn a_variable_with_a_functions_name_stays_a_variable() {
    let loader = library("variables.c", &["-DLIBRARY"]);
    let run = Program::compile_with("linking/variables.c", &[&loader.path, "-lEGL", "-lOpenGL"]).watch_unchanged(&[]);
    assert_eq!((refused(&run), &*run.stdout), (vec!["glHint"], "variable 1\n"));
}

#[test]
fn a_function_that_no_library_has_is_missing() {
    let needs_gl = library("plug_in.c", &["-DNO_CONSTRUCTOR"]);
    for (flags, printed) in
        [(&[][..], "weak 0 0 0 0\nloads 0\n"), (&["-Wl,--no-as-needed", "-lGLESv2"], "weak 1 0 0 0\nloads 1\n")]
    {
        assert_eq!(
            Program::compile_with("linking/weak.c", flags).args(&[&needs_gl.path]).watch_unchanged(&[]).stdout,
            printed
        );
    }
}

#[test]
fn each_plug_in_reaches_its_own_gl_library() {
    let libraries = ["-DNAME=\"one\"", "-DNAME=\"other\""].map(|name| library("two_libraries.c", &[name]));
    let [one, other] = libraries.each_ref().map(|gl| library("two_libraries.c", &["-DPLUG_IN", &gl.path]));
    let run =
        Program::compile_with("linking/two_libraries.c", &[]).args(&[&one.path, &other.path]).watch_unchanged(&[]);
    assert_eq!(run.stdout, "one flush\none swap\none flush\nother flush\nother swap\nother flush\n");
    assert_eq!(run.report.frames, 2);
}

#[test]
fn a_plug_in_is_watched_however_it_is_loaded() {
    let host = Program::compile_with("linking/host.c", &["-lEGL"]);
    for flags in [&["-lOpenGL"][..], &["-lOpenGL", "-fno-plt", "-Wl,-z,now,--hash-style=sysv"]] {
        let plug_in = library("plug_in.c", flags);
        for how in ["lazy", "now", "lazy deep", "now deep"] {
            let run = host.args(&[&plug_in.path, how]).watch_unchanged(&[]);
            assert_eq!(refused(&run), ["glCullFace", "glEnable", "glDisable"], "{flags:?} {how}");
        }
    }
}

#[test]
fn a_plug_in_is_watched_though_nothing_tells_of_its_loading_or_its_library_comes_later() {
    for (host_flags, flags, how) in [
        (&["-lEGL", "-pg"][..], &["-lOpenGL"][..], "lazy"),
        (&["-lEGL", "-Wl,--no-as-needed", "-lOpenGL"], &["-nostartfiles"], "now"),
        (&["-lEGL"], &[], "global"),
    ] {
        let plug_in = library("plug_in.c", &[&["-DNO_CONSTRUCTOR"], flags].concat());
        let run = Program::compile_with("linking/host.c", host_flags).args(&[&plug_in.path, how]).watch_unchanged(&[]);
        assert_eq!(refused(&run), ["glEnable", "glDisable"], "{host_flags:?} {flags:?}");
    }
}

#[test]
fn addresses_of_functions_are_watched_and_equal() {
    let tables = library("tables.c", &["-DLIBRARY", "-lOpenGL"]);
    for flags in [&[][..], &["-no-pie", "-fno-pic"], &["-fno-plt", "-Wl,-z,now"], &["-pg"], &["-fsanitize=address"]] {
        let program =
            Program::compile_with("linking/tables.c", &[&[&tables.path, "-lEGL", "-lOpenGL"], flags].concat());
        let run = program.env("ASAN_OPTIONS", "detect_leaks=0").watch_unchanged(&[]);
        assert_eq!(
            (refused(&run), &*run.stdout),
            (vec!["glEnable", "glEnable", "glFrontFace"], "same 1\n"),
            "{flags:?}"
        );
    }
}

#[test]
fn a_gl_library_may_be_unloaded_and_loaded_again() {
    let run = Program::compile_with("linking/reloading.c", &[]).watch_unchanged(&[]);
    assert_eq!((refused(&run), run.faults()[0].count), (vec!["glEnable"], 12));
}

#[test]
fn unread_errors_of_the_loader_and_of_egl_are_as_alone() {
    let run = Program::compile("linking/unread_errors.c").watch_unchanged(&[]);
    for line in ["before a context: 1", "in a frame: 1", "own callback 1", "kept 0x3004", "after a linked call 0x3000"]
    {
        assert!(run.stdout.lines().any(|printed| printed == line), "{line}:\n{}", run.stdout);
    }
}
