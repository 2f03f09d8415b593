//! The header, and C programs that use the library on Mesa.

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
fn the_toolkit_works_from_c() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(succeed(&mut compile("tests/programs/toolkit.c", folder.path())), ["done\n", ""]);
}

#[test]
fn the_benchmark_runs_and_hears_no_error() {
    let folder = tempfile::tempdir().unwrap();
    let [out, _] = succeed(compile("../../benches/programs/async_output.c", folder.path()).args(["plain", "1"]));
    assert!(out.contains("errors 0") && out.contains("centre "), "{out}");
}
