//! Runs the programs of `testkit`, and finds their marked lines.

use crate::support::{Program, Run};
use glwhy_cli_testkit::{built, line_ending};
use glwhy_report::{Finding, Location, file_name};
use std::os::windows::process::CommandExt;
use std::process::Command;
use windows_sys::Win32::System::Threading::CREATE_NO_WINDOW;

/// A file's name, without its folder, and a line.
pub type Place = (String, u32);

pub fn path_of(name: &str) -> String {
    built(&format!("{name}.exe")).into_os_string().into_string().unwrap()
}

/// `NAME.exe` with these arguments.
pub fn program(name: &str, arguments: &[&str]) -> Program {
    Program::command(&[&path_of(name)]).args(arguments)
}

/// The line of this source file that ends in this comment.
pub fn marked(file: &str, comment: &str) -> Place {
    (file.into(), line_ending(file, &format!("// {comment}")))
}

pub fn place(location: &Option<Location>) -> Place {
    location.as_ref().map(|it| (file_name(&it.file).into(), it.line)).unwrap_or_default()
}

/// Insists that the errors and warnings are at just these places, this many times each.
#[track_caller]
pub fn assert_faults(run: &Run, expected: &[(Place, u64)]) {
    let counted = |finding: &Finding| (place(&finding.location), finding.count);
    let (mut found, mut expected): (Vec<_>, _) = (run.faults().into_iter().map(counted).collect(), expected.to_vec());
    found.sort();
    expected.sort();
    assert_eq!(found, expected, "{}", run.stderr);
}

/// Insists on the mistake that `endings.exe` repeats, and no other.
#[track_caller]
pub fn assert_whole_count(run: &Run) {
    assert_faults(run, &[(marked("endings.c", "mistake"), 100)]);
}

/// Runs glwhy in the folder on a console of its own. `stdout` is what that console shows afterwards.
pub fn on_console(folder: &Program, action: &str, arguments: &[&str]) -> Run {
    let glwhy = crate::support::glwhy();
    let mut command = folder.in_folder(Command::new(path_of("console")));
    for (name, value) in glwhy.get_envs() {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    command.args([action, "--"]).arg(std::path::absolute(glwhy.get_program()).unwrap()).args(arguments);
    Run::of(command.env_remove("TERM").creation_flags(CREATE_NO_WINDOW))
}
