//! Installs a wheel in a new virtual environment.

use super::Platform;
use anyhow::{Context, Result, ensure};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns the folder that activating the environment puts on the PATH. `start` runs a program of `platform`.
pub fn install(
    wheel: &Path,
    python: &OsStr,
    environment: &Path,
    platform: Platform,
    start: impl Fn(&OsStr) -> Command,
) -> Result<PathBuf> {
    run(start(python).args(["-m", "venv"]).arg(environment))?;
    let (scripts, python) = match platform {
        Platform::Linux => (environment.join("bin"), "python"),
        Platform::Windows => (environment.join("Scripts"), "python.exe"),
    };
    let mut pip = start(scripts.join(python).as_os_str());
    run(pip.args(["-m", "pip", "--isolated", "--disable-pip-version-check", "install", "--no-index"]).arg(wheel))?;
    Ok(scripts)
}

/// Under Wine, Python does not start if its output goes to a file, as a log's does.
fn run(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}
