//! Checks the GitHub workflows, which cannot be run before they are pushed.

use crate::{packages, shell};
use anyhow::{Context, Result};

const ACTIONLINT: &str = "1.7.12";

pub fn check() -> Result<()> {
    let folder = std::path::absolute(shell::target().join(format!("actionlint-{ACTIONLINT}")))?;
    let actionlint = folder.join("bin/actionlint");
    if !actionlint.exists() {
        shell::run(packages::conda(&folder).arg(format!("actionlint={ACTIONLINT}"))).context("install micromamba")?;
    }
    shell::run(&mut shell::command(actionlint))
}
