use std::process::Command;

fn stderr_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn the_planted_mistake_is_shown_once_at_its_line() {
    let line = include_str!("../src/main.rs").lines().position(|line| line.contains("// The mistake")).unwrap() + 1;
    let said = stderr_of(&mut Command::new(env!("CARGO_BIN_EXE_triangle")));
    assert!(said.contains(&format!("--> src/main.rs:{line}:")), "{said}");
    assert!(said.ends_with("glwhy: 1 error (60 times) in 60 frames\n"), "{said}");
}

#[test]
fn it_is_silent_when_switched_off() {
    assert_eq!(stderr_of(Command::new(env!("CARGO_BIN_EXE_triangle")).env("GLWHY", "off")), "");
}
