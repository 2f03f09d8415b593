//! Runs a test in a process of its own: Mesa reads its variables once, and the layer is one per process.

use std::process::Command;

const CASE_VARIABLE: &str = "GLWHY_TEST_CASE";

/// Runs the calling test again in a new process with these variables, and there calls `body`. A test may do so several
/// times, from different lines or with different variables.
#[track_caller]
pub fn alone(variables: &[(&str, &str)], body: impl FnOnce()) {
    alone_output(variables, body);
}

/// As [`alone`], and returns what the process wrote to standard error; in that process itself, `None`.
#[track_caller]
pub fn alone_output(variables: &[(&str, &str)], body: impl FnOnce()) -> Option<String> {
    const FINISHED: &str = "the body finished";
    let case = format!("{} {variables:?}", std::panic::Location::caller());
    if let Ok(running) = std::env::var(CASE_VARIABLE) {
        if running == case {
            body();
            println!("{FINISHED}");
        }
        return None;
    }
    let test = std::thread::current().name().expect("a test's thread bears its name").to_owned();
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args([&test, "--exact", "--nocapture"]).env(CASE_VARIABLE, &case).envs(variables.iter().copied());
    let output = command.output().unwrap();
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes).into_owned());
    assert!(output.status.success() && stdout.contains(FINISHED), "{case}: {}\n{stderr}", output.status);
    Some(stderr)
}
