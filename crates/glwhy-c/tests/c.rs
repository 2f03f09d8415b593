//! The header, and C programs that use the library on Mesa.
#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;

const HEADER: &str = "generated/glwhy.h";
const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-Igenerated"];

/// Returns standard output and standard error.
#[track_caller]
fn succeed(command: &mut Command) -> [String; 2] {
    let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?}: {}\n{out}{err}", output.status);
    [out, err]
}

fn built(file: &str) -> PathBuf {
    std::env::current_exe().unwrap().with_file_name(file)
}

/// Compiles a program against the shared library, which gets its installed name in `folder`.
fn compile(source: &str, folder: &Path) -> Command {
    let (library, program) = (folder.join("libglwhy.so.0"), folder.join("program"));
    std::os::unix::fs::symlink(built("libglwhy_c.so"), &library).unwrap();
    let mut cc = Command::new("cc");
    succeed(
        cc.args(["-std=gnu99", "-g", source]).args(STRICT).arg(library).args(["-lEGL", "-lOpenGL", "-o"]).arg(&program),
    );
    let mut command = Command::new(program);
    command.env("LD_LIBRARY_PATH", folder);
    command
}

#[test]
fn the_header_is_fresh() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut fresh = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src("src/lib.rs").generate().unwrap().write(&mut fresh);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(HEADER, &fresh).unwrap();
    }
    assert!(std::fs::read(HEADER).unwrap() == fresh, "run `UPDATE_HEADER=1 cargo test -p glwhy-c header_is_fresh`");
}

#[test]
fn the_library_exports_what_the_header_declares_and_nothing_else() {
    let header = std::fs::read_to_string(HEADER).unwrap();
    let code = header.lines().filter(|line| !line.starts_with([' ', '/']) && !line.starts_with("typedef"));
    let mut declared: Vec<_> = code.filter_map(|line| line.split_once('(')?.0.rsplit([' ', '*']).next()).collect();
    declared.sort_unstable();
    let [listed, _] = succeed(Command::new("nm").args(["-D", "--defined-only"]).arg(built("libglwhy_c.so")));
    let mut exported: Vec<_> = listed.lines().filter_map(|line| line.rsplit(' ').next()).collect();
    exported.sort_unstable();
    assert_eq!(exported, declared);
}

#[test]
fn the_header_compiles_as_c99_and_cpp11_beside_each_loader() {
    let folder = tempfile::tempdir().unwrap();
    let glad = ["--quiet", "--reproducible", "--api=gl:core=3.3", "--extensions=GL_KHR_debug", "--out-path"];
    succeed(Command::new("glad").args(glad).arg(folder.path()).arg("c"));
    // The last two take and give a loader with no cast.
    let others = [
        ("stddef.h", ""),
        ("GL/gl.h", ""),
        ("GL/glew.h", ""),
        ("GLES3/gl32.h", ""),
        ("epoxy/gl.h", ""),
        ("SDL2/SDL_opengl.h", ""),
        ("GLFW/glfw3.h", "glwhy_wrap_loader(glfwGetProcAddress);"),
        ("glad/gl.h", "gladLoadGL(glwhy_wrap_loader(NULL));"),
    ];
    for (at, (other, statement)) in others.into_iter().enumerate() {
        let includes = if at % 2 == 0 { [other, "glwhy.h", "glwhy.h"] } else { ["glwhy.h", other, "glwhy.h"] };
        let includes = includes.map(|header| format!("#include <{header}>\n")).concat();
        let source = folder.path().join("source");
        std::fs::write(&source, format!("{includes}int main(void) {{ {statement} return GLWHY_OK; }}\n")).unwrap();
        for language in [["-xc", "-std=c99"], ["-xc++", "-std=c++11"]] {
            let mut cc = Command::new("cc");
            cc.args(language).args(STRICT).args(["-fsyntax-only", "-isystem"]).arg(folder.path().join("include"));
            succeed(cc.arg(&source));
        }
    }
}

#[test]
fn the_toolkit_works_from_c() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(succeed(&mut compile("tests/programs/toolkit.c", folder.path())), ["done\n", ""]);
}

#[test]
fn a_wrapped_loader_works_from_c() {
    let folder = tempfile::tempdir().unwrap();
    let [out, err] = succeed(&mut compile("tests/programs/wrapped.c", folder.path()));
    let line = out.trim().strip_prefix("last mistake at line ").unwrap();
    assert!(err.contains(&format!("wrapped.c:{line}:")), "{err}");
    assert_eq!(err.matches("error[").count(), 1, "the others went to the callback and the capture:\n{err}");
    assert!(err.lines().last().unwrap().starts_with("glwhy: "), "the summary comes at exit:\n{err}");
}

#[test]
fn a_capture_gets_only_its_own_stretch_of_the_run() {
    let folder = tempfile::tempdir().unwrap();
    let [_, err] = succeed(&mut compile("tests/programs/capture.c", folder.path()));
    assert!(err.contains("glwhy: 1 error (4 times)"), "{err}");
}

#[test]
fn the_benchmark_runs_and_hears_no_error() {
    let folder = tempfile::tempdir().unwrap();
    let [out, _] = succeed(compile("../../benches/programs/async_output.c", folder.path()).args(["plain", "1"]));
    assert!(out.contains("errors 0") && out.contains("centre "), "{out}");
}
