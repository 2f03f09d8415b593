//! The program starts as it would alone, or glwhy says why it cannot.

use crate::kit::{assert_whole_count, path_of, program};
use crate::support::{Program, Run};
use glwhy_cli_testkit::built;
use std::fs::{self, File};
use std::os::windows::process::CommandExt;

#[test]
fn arguments_arrive_whole() {
    let words =
        ["two words", "", r#"say "hi""#, r"C:\a folder\", r#"\\""#, "*.*", "%PATH%", "a&b|c", "привет 世界 🎮", "--"];
    let run = program("echo", &words).watch(&[]);
    assert_eq!(run.stdout.lines().skip(1).collect::<Vec<_>>(), words, "{}", run.stderr);
}

#[test]
fn the_raw_command_line_is_kept_for_a_program_that_splits_it_itself() {
    let raw = r#"/name:"a b"   "plain" 'c d' e\"f"#;
    let run = Run::of(program("echo", &[]).watch_command(&[]).raw_arg(raw));
    assert!(run.stdout.lines().next().unwrap().ends_with(&format!(" {raw}")), "{}", run.stdout);
}

#[test]
fn the_standard_streams_are_the_programs() {
    let (program, input) = (program("echo", &[]), "one\r\ntwo\n\u{1a}три\0");
    program.write("input", input);
    let run = Run::of(program.watch_command(&[]).stdin(File::open(program.path("input")).unwrap()));
    assert_eq!(run.stdout.split_once('\n').unwrap().1, input);
    assert!(run.stderr.contains("echo's own complaint"), "{}", run.stderr);
}

#[test]
fn all_32_bits_of_the_exit_code_are_passed_on() {
    for code in [3, 256, 259, 0x1234_5678, u32::MAX] {
        let run = program("echo", &[]).env("EXIT_CODE", &code.to_string()).watch(&[]);
        assert_eq!(run.status as u32, code, "{}", run.stderr);
    }
}

#[test]
fn paths_may_have_spaces_and_any_script() {
    let (folder, home) = (Program::command(&[]), "мои игры 游戏");
    fs::create_dir(folder.path(home)).unwrap();
    let copy = |from: &std::path::Path, name| fs::copy(from, folder.path(home).join(name));
    copy(&built("endings.exe"), "игра 1.exe").unwrap();
    if built("endings.pdb").exists() {
        copy(&built("endings.pdb"), "endings.pdb").unwrap();
    }
    copy(crate::support::GLWHY.as_ref(), "glwhy.exe").unwrap();
    let report = format!(r"{home}\отчёт 1.json");
    // The library that goes into the program is unpacked in one of these.
    let own_folders = ["LOCALAPPDATA", "TEMP", "TMP"].map(|name| (name, folder.path(home)));
    let mut glwhy = folder.in_folder(std::process::Command::new(folder.path(home).join("glwhy.exe")));
    let run = Run::of(glwhy.envs(own_folders).args(["--json", &report, &format!(r"{home}\игра 1")]));
    let report = fs::read(folder.path(&report)).unwrap_or_else(|_| panic!("{}", run.stderr));
    let run = Run { report: serde_json::from_slice(&report).unwrap(), ..run };
    assert_whole_count(&run);
    let module = run.faults()[0].stack.iter().find_map(|frame| frame.module.as_deref().filter(|_| frame.user));
    assert!(module.unwrap().ends_with("игра 1.exe"), "{module:?}");
}

#[test]
fn a_32_bit_program_gets_the_reason() {
    let run = Program::command(&[]).glwhy(&[&path_of("old_32_bit")]);
    assert!(run.stderr.contains("is a 32-bit program"), "{}", run.stderr);
}

#[test]
fn what_cannot_be_run_gets_the_reason_and_its_status() {
    let folder = Program::command(&[]);
    folder.write("notes.exe", "no program");
    for (word, status) in [("no-such-game", 127), (r"no such folder\game.exe", 127), (r".\notes.exe", 126)] {
        let run = folder.glwhy(&[word]);
        assert!(run.status == status && run.stderr.contains(word), "{word}: {} {}", run.status, run.stderr);
    }
    assert!(folder.glwhy(&["shadr"]).stderr.contains("did you mean `shader`?"));
}
