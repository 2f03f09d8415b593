//! Where reports go, and the gates on them.

use crate::kit::{marked, program};
use crate::support::{FIXTURES, Program, Run};
use glwhy_report::Report;
use serde_json::Value;
use std::fs::{self, File};
use std::io::Read;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::FromRawHandle;
use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::Storage::FileSystem::{FILE_SHARE_READ, PIPE_ACCESS_INBOUND};
use windows_sys::Win32::System::Pipes::CreateNamedPipeA;

fn stored() -> Program {
    let folder = Program::command(&[]);
    folder.write("known.json", fs::read(format!("{FIXTURES}/version-1/report.json")).unwrap());
    folder
}

fn convert(folder: &Program, options: &[&str]) -> Run {
    folder.glwhy(&[&["report", "known.json"], options].concat())
}

fn findings_in(json: &str) -> usize {
    serde_json::from_str::<Report>(json).unwrap().findings.len()
}

#[test]
fn a_run_writes_each_form_and_is_gated() {
    let program = program("scene", &["culled"]);
    let run = program.watch(&["--html", "page.html", "--sarif", "log.sarif", "--fail-on", "warning"]);
    assert_eq!(run.status, 1, "{}", run.stderr);
    assert!(!run.only("all-faces-culled").pictures.is_empty());
    assert!(fs::read_to_string(program.path("page.html")).unwrap().contains("all-faces-culled"));

    let log: Value = serde_json::from_slice(&fs::read(program.path("log.sarif")).unwrap()).unwrap();
    let result = log["runs"][0]["results"].as_array().unwrap().iter().find(|it| it["ruleId"] == "all-faces-culled");
    let at = &result.unwrap()["locations"][0]["physicalLocation"];
    let uri = at["artifactLocation"]["uri"].as_str().unwrap();
    assert!(uri.starts_with("file:///") && uri.ends_with("/programs/scene.c") && !uri.contains("%3A"), "{uri}");
    assert_eq!(at["region"]["startLine"], marked("scene.c", "draw").1);

    fs::rename(program.path("report.json"), program.path("known.json")).unwrap();
    let again = program.watch(&["--baseline", "known.json", "--fail-on", "warning"]);
    assert!(again.status == 0 && again.only("all-faces-culled").known, "{}", again.stderr);
    program.write("glwhy.toml", r"suppress = [{ file = 'Programs\SCENE.C' }]");
    let judged = program.glwhy(&["report", "known.json", "--fail-on", "warning"]);
    assert!(judged.status == 0 && judged.stdout.contains("1 suppressed"), "{}", judged.stdout);
}

#[test]
fn two_names_of_one_file_are_noticed() {
    let folder = stored();
    folder.write("old.json", "old");
    fs::hard_link(folder.path("old.json"), folder.path("link.json")).unwrap();
    for (one, other) in [("new.json", r".\NEW.JSON"), ("new.json", "new.json."), ("old.json", "link.json"), ("-", "-")]
    {
        let run = convert(&folder, &["--json", one, "--sarif", other]);
        assert!(run.status == 125 && run.stderr.contains("two reports cannot"), "{other}: {}", run.stderr);
    }
    assert!(!folder.path("new.json").exists() && fs::read(folder.path("old.json")).unwrap() == b"old");
    fs::copy(glwhy_cli_testkit::built("echo.exe"), folder.path("game.exe")).unwrap();
    let run = folder.glwhy(&["--json", "GAME.EXE", r".\game"]);
    assert!(run.status == 125 && run.stderr.contains("it is the program"), "{}", run.stderr);
}

#[test]
fn a_file_gets_the_whole_report_or_stays_as_it_was() {
    let folder = stored();
    folder.write("old.json", "old");
    let reader = File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.path("old.json")).unwrap();
    assert_eq!(convert(&folder, &["--json", "old.json"]).status, 125);
    drop(reader);
    assert_eq!(fs::read(folder.path("old.json")).unwrap(), b"old");

    folder.write("old.json", " ".repeat(100_000) + "old");
    assert_eq!(convert(&folder, &["--json", "old.json"]).status, 0);
    assert_eq!(findings_in(&fs::read_to_string(folder.path("old.json")).unwrap()), 4);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2);
}

/// A pipe that takes one client only, and its name.
fn named_pipe(purpose: &str) -> (File, String) {
    let name = format!(r"\\.\pipe\glwhy-test-{}-{purpose}", std::process::id());
    // SAFETY: the name is terminated, and nothing else owns the new handle.
    unsafe {
        let pipe =
            CreateNamedPipeA(format!("{name}\0").as_ptr(), PIPE_ACCESS_INBOUND, 0, 1, 0, 1 << 20, 0, std::ptr::null());
        assert_ne!(pipe, INVALID_HANDLE_VALUE);
        (File::from_raw_handle(pipe), name)
    }
}

#[test]
fn standard_output_nul_and_a_named_pipe_take_reports() {
    let folder = stored();
    let run = convert(&folder, &["--json", "-", "--sarif", "NUL", "--html", "nul"]);
    assert_eq!((run.status, findings_in(&run.stdout)), (0, 4), "{}", run.stderr);

    let ((mut pipe, name), mut text) = (named_pipe("report"), String::new());
    let run = convert(&folder, &["--json", &name]);
    assert_eq!(run.status, 0, "{}", run.stderr);
    pipe.read_to_string(&mut text).unwrap();
    assert_eq!(findings_in(&text), 4);
}

#[test]
fn a_pipe_among_the_arguments_is_left_for_the_program() {
    let (_pipe, name) = named_pipe("argument");
    assert_eq!(program("echo", &[&name]).watch(&[]).status, 0);
    File::options().write(true).open(&name).expect("glwhy took the pipe's one connection");
}
