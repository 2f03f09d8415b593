//! The crates that glwhy is made of.

use super::Platform;
use crate::shell;
use anyhow::Result;
use std::collections::BTreeSet;
use std::fs;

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

/// Packages the `glwhy` crate with the crates under it, and checks that they compile from their packages alone.
///
/// Cargo's own verification would compile the rules once for each crate above them.
pub fn package_crates() -> Result<()> {
    let own: Vec<_> =
        crates_under(&["glwhy"], Platform::Linux)?.into_iter().filter(|it| it.0.starts_with("glwhy")).collect();
    let mut package = shell::cargo();
    package.args(["package", "--locked", "--allow-dirty", "--no-verify"]);
    shell::run(package.args(own.iter().map(|(name, _)| format!("--package={name}"))))?;

    // Outside the workspace, whose files must not help.
    let folder = tempfile::tempdir()?;
    let mut manifest = "[workspace]\nresolver = \"3\"\nmembers = [\"glwhy-*\"]\n[patch.crates-io]\n".to_owned();
    for (name, version) in &own {
        let archive = shell::target().join(format!("package/{name}-{version}.crate"));
        shell::run(shell::command("tar").arg("-xf").arg(archive).arg("-C").arg(folder.path()))?;
        manifest += &format!("{name}.path = \"{name}-{version}\"\n");
    }
    fs::write(folder.path().join("Cargo.toml"), manifest)?;
    fs::copy("Cargo.lock", folder.path().join("Cargo.lock"))?;
    shell::run(shell::cargo().args(["check", "--workspace"]).env_remove("CARGO_TARGET_DIR").current_dir(&folder))
}
