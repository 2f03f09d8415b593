//! A C program that uses the DLL, with each form of debug info.
#![cfg(windows)]

use glwhy_cli_testkit::{built, built_with, debug_forms, line_ending};
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns standard output and standard error.
fn run(program: PathBuf, loaded_first: Option<&Path>) -> [String; 2] {
    let library = std::env::current_exe().unwrap().with_file_name("glwhy_c.dll");
    let mut command = Command::new(program);
    let output = command.args(loaded_first).arg(library).current_dir("../glwhy-cli/testkit").output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{}\n{out}{err}", output.status);
    [out, err]
}

#[test]
fn findings_quote_their_lines_even_after_the_dll_is_freed() {
    for form in debug_forms() {
        let [out, err] = run(built_with(form, "library_user.exe"), None);
        for (said, mark) in [(&out, "// compiled"), (&err, "// wrapped")] {
            let place = format!("--> programs/library_user.c:{}", line_ending("library_user.c", mark));
            assert!(said.contains(&place) && said.contains(mark), "{form}: {said}");
        }
        assert!(!err.contains("= from:"), "the C runtime's start-up is not the user's code:\n{err}");
        assert!(err.lines().last().unwrap().starts_with("glwhy: 1 error"), "the summary comes at exit:\n{err}");
    }
}

#[test]
fn under_the_command_it_stands_back_and_asks_the_commands_layer() {
    let folder = tempfile::tempdir().unwrap();
    let preload = folder.path().join("glwhy_preload.dll");
    std::fs::copy(built("preload_mock.dll"), &preload).unwrap();
    let [out, err] = run(built("library_user.exe"), Some(&preload));
    assert!(out.contains("the command was asked") && err.is_empty(), "{out}{err}");
}
