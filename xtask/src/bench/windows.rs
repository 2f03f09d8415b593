//! What `glwhy.exe` costs under Wine.

use super::{Bench, DRIVERS, PAIRS, row};
use crate::{shell, wine};
use anyhow::Result;

/// Keeps glibc from handing back llvmpipe's memory at every frame, as `calls` itself does on Linux.
const STEADY_HEAP: &str = "MALLOC_TRIM_THRESHOLD_=1073741824";

impl Bench {
    pub(super) fn windows(&self) -> Result<()> {
        shell::run(&mut wine::cargo(&["build", "--release", "--locked"])?)?;
        let (program, glwhy) = (format!("{}/calls.exe", self.folder), wine::release_folder().join("glwhy.exe"));
        let mut compiler = shell::command(wine::GCC);
        compiler.args(["-O2", "-g", "benches/programs/calls.c", "-o", &program]);
        shell::run(compiler.args(["-static", "-lopengl32", "-lgdi32", "-lpthread"]))?;
        let session = wine::Session::start()?;
        let pairs = |variable: &str, frames: u32| {
            let wine = format!("{} {STEADY_HEAP} {variable} wine", session.assignments());
            let watched = format!("{wine} {} --fail-on warning {program} plain {frames}", glwhy.display());
            self.pairs(&format!("{wine} {program} plain {frames}"), &watched, PAIRS)
        };
        for (driver, variable) in DRIVERS {
            let ratio =
                pairs(variable, 100)?.median(|alone, watched| watched.machine_cpu_seconds / alone.machine_cpu_seconds);
            row(&format!("`calls` under Wine, {driver}"), format!("{ratio:.2}x"));
        }
        let added = pairs("", 1)?.median(|alone, watched| watched.wall_seconds - alone.wall_seconds);
        row("start-up and exit under Wine, one frame", format!("{:+.0} ms", added * 1e3));
        Ok(())
    }
}
