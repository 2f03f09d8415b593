//! Uses the archive as its users do: unpacked elsewhere, through CMake and through pkg-config.

use crate::{dist, packages, shell};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::process::Command;

const EXAMPLE: &str = "share/doc/glwhy/examples/cpp-glfw";

pub fn run() -> Result<()> {
    packages::install(&[packages::DEMO, packages::TEST].concat())?;
    let archive = dist::run()?;
    let scratch = std::path::absolute(shell::target().join("dist-check"))?;
    let root = scratch.join("unpacked");
    dist::fresh_folder(&scratch)?;
    dist::fresh_folder(&root)?;
    shell::run(shell::command("tar").args(["--strip-components=1", "-xzf"]).arg(archive).arg("-C").arg(&root))?;
    ensure!(root.join("share/man/man1/glwhy.1").exists(), "the archive has no man page");

    let source = std::fs::read_to_string(root.join(EXAMPLE).join("main.cpp"))?;
    let line = source.lines().position(|line| line.contains("// The mistake")).context("the example has no mistake")?;
    let place = format!("main.cpp:{}:", line + 1);
    for target in ["glwhy::glwhy", "glwhy::static"] {
        let build = scratch.join(target.replace("::", "-"));
        let mut cmake = shell::command("cmake");
        cmake.args(["--log-level=WARNING", "-S"]).arg(root.join(EXAMPLE)).arg("-B").arg(&build);
        shell::run(
            cmake.arg(format!("-DCMAKE_PREFIX_PATH={}", root.display())).arg(format!("-DGLWHY_TARGET={target}")),
        )?;
        shell::run(shell::command("cmake").arg("--build").arg(&build))?;
        let program = build.join("triangle");
        reports_once(shell::command("xvfb-run").arg("-a").arg(&program), &place)?;
        reports_once(shell::command("xvfb-run").arg("-a").arg(root.join("bin/glwhy")).arg(&program), &place)?;
    }
    captures_through_pkg_config(&root, &scratch)?;
    println!("The archive works through CMake and pkg-config, shared and static.");
    Ok(())
}

fn reports_once(command: &mut Command, place: &str) -> Result<()> {
    let output = command.output()?;
    let said = String::from_utf8_lossy(&output.stderr);
    let findings = said.lines().filter(|line| line.starts_with("error[") || line.starts_with("warning[")).count();
    ensure!(
        output.status.success() && findings == 1 && said.contains(place),
        "{command:?} should succeed and show one finding, at {place}; it ended with {} and said:\n{said}",
        output.status
    );
    Ok(())
}

fn captures_through_pkg_config(root: &Path, scratch: &Path) -> Result<()> {
    let program = scratch.join("capture");
    for is_static in [false, true] {
        let mut query = shell::command("pkg-config");
        query.env("PKG_CONFIG_PATH", root.join("lib/pkgconfig")).args(["--cflags", "--libs", "glwhy"]);
        let flags = shell::read(query.args(is_static.then_some("--static")))?;
        let flags = if is_static { flags.replace("-lglwhy", "-l:libglwhy.a") } else { flags };
        let mut cc = shell::command("cc");
        cc.args(["-g", "-O2", "crates/glwhy-c/tests/programs/capture.c", "-o"]).arg(&program);
        shell::run(cc.args(flags.split_whitespace()).arg("-lEGL"))?;
        let library_path = (!is_static).then(|| ("LD_LIBRARY_PATH", root.join("lib")));
        reports_once(shell::command(&program).envs(library_path.clone()), "capture.c:")?;
        reports_once(shell::command(root.join("bin/glwhy")).arg(&program).envs(library_path), "capture.c:")?;
    }
    Ok(())
}
