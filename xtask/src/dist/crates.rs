//! The crates that glwhy is made of.

use super::Platform;
use crate::shell;
use anyhow::Result;
use std::collections::BTreeSet;

/// The crates that `packages` are built from, as name and version.
pub fn crates_under(packages: &[&str], platform: Platform) -> Result<BTreeSet<(String, String)>> {
    let mut tree = shell::cargo();
    tree.args(["tree", "--locked", "--edges", "normal,no-proc-macro", "--prefix", "none"]);
    tree.args(["--target", platform.target()]);
    let listed = shell::read(tree.args(packages.iter().map(|package| format!("--package={package}"))))?;
    let pair = |line: &str| {
        let (name, rest) = line.split_once(" v")?;
        Some((name.to_owned(), rest.split(' ').next()?.to_owned()))
    };
    Ok(listed.lines().filter_map(pair).collect())
}

/// Packages the `glwhy` crate with the crates under it, and builds each from its package.
pub fn package_crates() -> Result<()> {
    let own = crates_under(&["glwhy"], Platform::Linux)?.into_iter().filter(|(name, _)| name.starts_with("glwhy"));
    // Cargo takes a version that it has unpacked from one folder never to change, and would build against the old code.
    let folder = tempfile::tempdir_in(shell::target())?;
    let mut cargo = shell::cargo();
    cargo.env("CARGO_TARGET_DIR", folder.path());
    cargo.args(["package", "--locked", "--allow-dirty"]).args(own.map(|(name, _)| format!("--package={name}")));
    shell::run(&mut cargo)
}
