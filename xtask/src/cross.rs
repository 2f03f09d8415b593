//! Checks that the libraries compile for macOS, which no test runs on.

use crate::{packages, shell};
use anyhow::{Context, Result};
use std::path::{Path, PathBuf};

const TARGET: &str = "aarch64-apple-darwin";
/// A release that conda-forge has for that target.
const CONDA_RUST: &str = "1.96.0";

pub fn run() -> Result<()> {
    let own = shell::read(shell::command("rustc").args(["--print", "sysroot"]))?;
    let toolchain = if has_target(Path::new(own.trim())) { own.trim().into() } else { conda_toolchain()? };
    let mut cargo = shell::command(toolchain.join("bin/cargo"));
    cargo.env("RUSTC", toolchain.join("bin/rustc")).env("CARGO_TARGET_DIR", shell::target().join("cross"));
    cargo.args(["check", "--locked", "--all-features", "--package", "glwhy", "--package", "glwhy-c"]);
    shell::run(cargo.env("RUSTFLAGS", "-D warnings").args(["--target", TARGET]))
}

fn has_target(toolchain: &Path) -> bool {
    toolchain.join("lib/rustlib").join(TARGET).exists()
}

fn conda_toolchain() -> Result<PathBuf> {
    let folder = std::path::absolute(shell::target().join("cross-toolchain"))?;
    if !has_target(&folder) {
        let mut micromamba = packages::conda(&folder);
        micromamba.arg(format!("rust={CONDA_RUST}")).arg(format!("rust-std-{TARGET}={CONDA_RUST}"));
        shell::run(&mut micromamba)
            .with_context(|| format!("install micromamba, or run `rustup target add {TARGET}`"))?;
    }
    Ok(folder)
}
