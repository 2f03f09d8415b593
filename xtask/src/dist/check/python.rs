//! Installs a wheel in a new virtual environment.

use crate::shell;
use anyhow::Result;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Returns the folder that activating the environment puts on the PATH, whose name is `scripts`.
/// `start` gives the command that runs a program of the wheel's system.
pub fn install(
    wheel: &Path,
    python: &OsStr,
    environment: &Path,
    scripts: &str,
    start: impl Fn(&OsStr) -> Command,
) -> Result<PathBuf> {
    shell::run(start(python).args(["-m", "venv"]).arg(environment))?;
    let scripts = environment.join(scripts);
    let mut pip = start(scripts.join("python").as_os_str());
    pip.args(["-m", "pip", "--isolated", "--disable-pip-version-check", "install", "--quiet", "--no-index"]);
    shell::run(pip.arg(wheel))?;
    Ok(scripts)
}
