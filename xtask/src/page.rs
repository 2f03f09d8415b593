//! The page's TypeScript: building, checking, testing and measuring it.

use crate::{packages, shell};
use anyhow::Result;
use std::fs;
use std::path::Path;

const FOLDER: &str = "crates/glwhy-page/web";

/// Installs Node where there is none, and the packages of the lock file unless they are there.
fn install() -> Result<()> {
    if shell::command("npm").arg("--version").output().is_err() {
        packages::install(&["nodejs", "npm"])?;
    }
    let (lock, stamp) = (fs::read(format!("{FOLDER}/package-lock.json"))?, format!("{FOLDER}/node_modules/.installed"));
    if fs::read(&stamp).ok().as_ref() != Some(&lock) {
        shell::run(shell::command("npm").args(["ci", "--ignore-scripts"]).current_dir(FOLDER))?;
        fs::write(stamp, lock)?;
    }
    Ok(())
}

/// Runs a script of `package.json`. Those that drive a browser get a release build of glwhy first.
pub fn run(script: &str) -> Result<()> {
    install()?;
    if matches!(script, "test" | "bench") {
        let engine = if Path::new(packages::ENGINE_FOLDER).is_dir() { packages::ENGINE } else { &[] };
        packages::install(&[packages::DEMO, &["chromium"], engine].concat())?;
        shell::run(shell::cargo().args(["build", "--release", "--locked", "--package", "glwhy-cli"]))?;
    }
    shell::run(shell::command("npm").args(["run", "--silent", script]).current_dir(FOLDER))
}
