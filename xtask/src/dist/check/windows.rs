//! The archive and the wheel for Windows, there or under Wine.

use super::findings::Mistakes;
use super::{cmake_build, cmake_configure, python};
use crate::dist::tree::DOCS;
use crate::dist::{Platform, Products};
use crate::{packages, shell, wine};
use anyhow::{Context, Result};
use std::fs::File;
use std::path::{Path, PathBuf};

const PROJECT: &str = "crates/glwhy-c/package/check";
const MISTAKE: &[&str] = &["/* The mistake"];

pub(super) fn run(products: &Products, scratch: &Path) -> Result<()> {
    let prefix = unpack(&products.archive, &scratch.join("Program Files"))?;
    let programs = build_programs(&prefix, &scratch.join("build"))?;
    let session = wine::Session::start()?;
    let in_triangle = Mistakes::at(&prefix.join(DOCS).join("examples/triangle-wgl.c"), MISTAKE)?;
    let command_works = |bin: &Path| {
        in_triangle.are_found_by(session.command(bin.join("glwhy.exe")).arg(programs.join("triangle.exe")))
    };

    command_works(&prefix.join("bin"))?;
    let in_wrapped = Mistakes::at(&Path::new(PROJECT).join("wrapped.c"), MISTAKE)?;
    for name in ["shared.exe", "static.exe"] {
        in_wrapped.are_found_by(&mut session.command(programs.join(name)))?;
    }
    println!("The archive works: the command, and both libraries through CMake.");

    let start = |program: &_| session.command(program);
    let (interpreter, environment) = (interpreter()?, scratch.join("venv"));
    command_works(&python::install(&products.wheel, interpreter.as_ref(), &environment, Platform::Windows, start)?)?;
    println!("The wheel works.");
    Ok(())
}

/// Returns the archive's top folder.
fn unpack(archive: &Path, folder: &Path) -> Result<PathBuf> {
    zip::ZipArchive::new(File::open(archive)?)?.extract(folder)?;
    Ok(folder.join(archive.file_stem().context("the archive has no name")?))
}

/// Returns the folder that holds them.
fn build_programs(prefix: &Path, build: &Path) -> Result<PathBuf> {
    let mut cmake = cmake_configure(Path::new(PROJECT), build, prefix);
    if !cfg!(windows) {
        packages::install(&["cmake", "make"])?;
        cmake.arg("--toolchain").arg(shell::root().join(PROJECT).join("from-linux.cmake"));
    }
    shell::run(&mut cmake)?;
    cmake_build(build)?;
    Ok(build.join("bin"))
}

/// A Python for Windows: the system's own, or conda-forge's.
fn interpreter() -> Result<PathBuf> {
    if cfg!(windows) {
        return Ok("python".into());
    }
    let folder = std::path::absolute(shell::target().join("wine/python"))?;
    if !folder.join("python.exe").exists() {
        shell::run(packages::conda(&folder).args(["--platform", "win-64", "python=3.11"]))?;
    }
    Ok(folder.join("python.exe"))
}
