//! Uses each product as its users do: installed in a clean folder, on a program with a known mistake.

mod findings;
mod linux;
mod python;
mod windows;

use super::{Platform, Products, files};
use crate::shell;
use anyhow::Result;
use std::path::Path;
use std::process::Command;

pub(super) fn run(platform: Platform, products: &Products) -> Result<()> {
    let scratch = std::path::absolute(shell::target().join("dist-check").join(platform.target()))?;
    files::fresh_folder(&scratch)?;
    match platform {
        Platform::Linux => linux::run(products, &scratch),
        Platform::Windows => windows::run(products, &scratch),
    }
}

/// The command that configures a CMake project against the glwhy under `prefix`.
fn cmake_configure(source: &Path, build: &Path, prefix: &Path) -> Command {
    let mut cmake = shell::command("cmake");
    cmake.args(["--log-level=WARNING", "-DCMAKE_BUILD_TYPE=Debug", "-S"]).arg(source).arg("-B").arg(build);
    cmake.arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()));
    cmake
}

fn cmake_build(build: &Path) -> Result<()> {
    shell::run(shell::command("cmake").arg("--build").arg(build).args(["--config", "Debug"]))
}
