//! The archive, the Debian package and the wheel for Linux.

use super::findings::Mistakes;
use super::{cmake_build, cmake_configure, python};
use crate::dist::tree::DOCS;
use crate::dist::{Platform, Products, files};
use crate::{packages, shell};
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};

const TRIANGLE: &str = "examples/triangle.c";
const CAPTURE: &str = "crates/glwhy-c/tests/programs/capture.c";

pub(super) fn run(products: &Products, scratch: &Path) -> Result<()> {
    packages::install(&[packages::DEMO, packages::TEST, packages::VENV].concat())?;

    let prefix = unpack_archive(&products.archive, &scratch.join("archive"))?;
    has_files(&prefix, &["share/man/man1/glwhy.1", "share/zsh/site-functions/_glwhy"])?;
    command_works(&prefix.join("bin"), &prefix.join(DOCS).join(TRIANGLE), scratch)?;
    for target in ["glwhy::glwhy", "glwhy::static"] {
        links_through_cmake(&prefix, target, &scratch.join(target.replace("::", "-")))?;
    }
    links_through_pkg_config(&prefix, scratch)?;
    println!("The archive works: the command, and both libraries through CMake and pkg-config.");

    let prefix = unpack_deb(products.deb.as_ref().context("this check needs dpkg")?, &scratch.join("deb"))?;
    has_files(&prefix, &["share/man/man1/glwhy.1.gz", "share/zsh/vendor-completions/_glwhy"])?;
    command_works(&prefix.join("bin"), &prefix.join(DOCS).join(TRIANGLE), scratch)?;
    links_through_pkg_config(&prefix, scratch)?;
    println!("The Debian package works: the command, and both libraries through pkg-config.");

    let start = |program: &_| shell::command(program);
    let bin = python::install(&products.wheel, "python3".as_ref(), &scratch.join("venv"), Platform::Linux, start)?;
    command_works(&bin, Path::new(TRIANGLE), scratch)?;
    println!("The wheel works.");
    Ok(())
}

fn unpack_archive(archive: &Path, folder: &Path) -> Result<PathBuf> {
    files::fresh_folder(folder)?;
    shell::run(shell::command("tar").args(["--strip-components=1", "-xzf"]).arg(archive).arg("-C").arg(folder))?;
    Ok(folder.into())
}

/// The system is left as it is: apt only says whether it could meet the package's dependencies.
fn unpack_deb(deb: &Path, folder: &Path) -> Result<PathBuf> {
    let mut apt = shell::command("apt-get");
    shell::read(apt.args(["--simulate", "--no-install-recommends", "install"]).arg(std::path::absolute(deb)?))?;
    shell::run(shell::command("dpkg-deb").arg("--extract").args([deb, folder]))?;
    Ok(folder.join("usr"))
}

fn has_files(prefix: &Path, names: &[&str]) -> Result<()> {
    for name in names {
        ensure!(prefix.join(name).is_file(), "{} lacks {name}", prefix.display());
    }
    Ok(())
}

fn command_works(bin: &Path, triangle: &Path, scratch: &Path) -> Result<()> {
    let program = scratch.join("triangle");
    shell::run(shell::command("cc").arg("-g").arg(triangle).arg("-o").arg(&program).args(["-lEGL", "-lOpenGL"]))?;
    Mistakes::at(triangle, &["glUniform1i(", "glDrawArrays("])?
        .are_found_by(shell::command(bin.join("glwhy")).arg(program))
}

fn links_through_cmake(prefix: &Path, target: &str, build: &Path) -> Result<()> {
    let example = prefix.join(DOCS).join("examples/cpp-glfw");
    shell::run(cmake_configure(&example, build, prefix).arg(format!("-DGLWHY_TARGET={target}")))?;
    cmake_build(build)?;
    let (program, mistakes) = (build.join("triangle"), Mistakes::at(&example.join("main.cpp"), &["// The mistake"])?);
    mistakes.are_found_by(shell::command("xvfb-run").arg("-a").arg(&program))?;
    mistakes.are_found_by(shell::command("xvfb-run").arg("-a").arg(prefix.join("bin/glwhy")).arg(&program))
}

fn links_through_pkg_config(prefix: &Path, scratch: &Path) -> Result<()> {
    let (program, mistakes) = (scratch.join("capture"), Mistakes::at(Path::new(CAPTURE), &["enable(GL_TRIANGLES)"])?);
    for is_static in [false, true] {
        let mut query = shell::command("pkg-config");
        query.env("PKG_CONFIG_PATH", prefix.join("lib/pkgconfig")).args(["--cflags", "--libs", "glwhy"]);
        let flags = shell::read(query.args(is_static.then_some("--static")))?;
        let flags = if is_static { flags.replace("-lglwhy", "-l:libglwhy.a") } else { flags };
        let mut cc = shell::command("cc");
        cc.args(["-g", "-O2", CAPTURE, "-o"]).arg(&program);
        shell::run(cc.args(flags.split_whitespace()).arg("-lEGL"))?;
        let library_path = (!is_static).then(|| ("LD_LIBRARY_PATH", prefix.join("lib")));
        mistakes.are_found_by(shell::command(&program).envs(library_path.clone()))?;
        mistakes.are_found_by(shell::command(prefix.join("bin/glwhy")).arg(&program).envs(library_path))?;
    }
    Ok(())
}
