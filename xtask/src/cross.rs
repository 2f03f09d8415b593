//! Checks that the libraries compile for the platforms that no test runs on.

use crate::{packages, shell};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const TARGETS: [&str; 2] = ["x86_64-pc-windows-msvc", "aarch64-apple-darwin"];
/// A release that conda-forge has for both targets.
const CONDA_RUST: &str = "1.96.0";

pub fn run() -> Result<()> {
    let own = shell::read(shell::command("rustc").args(["--print", "sysroot"]))?;
    let toolchain = if has_targets(Path::new(own.trim())) { own.trim().into() } else { conda_toolchain()? };
    let mut cargo = shell::command(toolchain.join("bin/cargo"));
    cargo.env("RUSTC", toolchain.join("bin/rustc")).env("CARGO_TARGET_DIR", shell::target().join("cross"));
    cargo.args(["check", "--locked", "--all-features", "--package", "glwhy", "--package", "glwhy-c"]);
    shell::run(cargo.env("RUSTFLAGS", "-D warnings").args(TARGETS.map(|target| format!("--target={target}"))))
}

fn has_targets(toolchain: &Path) -> bool {
    TARGETS.iter().all(|target| toolchain.join("lib/rustlib").join(target).exists())
}

fn conda_toolchain() -> Result<PathBuf> {
    let folder = std::path::absolute(shell::target().join("cross-toolchain"))?;
    if !has_targets(&folder) {
        let mut micromamba = packages::conda(&folder);
        micromamba
            .arg(format!("rust={CONDA_RUST}"))
            .args(TARGETS.map(|target| format!("rust-std-{target}={CONDA_RUST}")));
        shell::run(&mut micromamba)
            .with_context(|| format!("install micromamba, or run `rustup target add {}`", TARGETS.join(" ")))?;
    }
    Ok(folder)
}
