//! What the search for undefined results costs.

use super::{Bench, PAIRS_OF_LONGEST_RUNS, added_memory, row};
use crate::packages::ENGINE_FOLDER;
use crate::{packages, shell};
use anyhow::Result;

const COLD: &str = "MESA_SHADER_CACHE_DISABLE=true";

impl Bench {
    pub(super) fn programs(&self) -> Result<()> {
        self.compile("programs", &[])?;
        for (count, kind) in [(500, "safe"), (50, "risky"), (500, "risky")] {
            let alone = format!("{}/programs {count} 300 {kind}", self.folder);
            let pairs =
                self.pairs(&alone, &format!("{} {alone}", self.glwhy_on_correct_program()), PAIRS_OF_LONGEST_RUNS)?;
            let (ratio, memory) = (pairs.cpu_ratio(), added_memory(&pairs) / 1024.0);
            let (worst, usual) = (pairs.median(|_, it| it.printed[0]), pairs.median(|it, _| it.printed[0]));
            let compiles = pairs.median(|_, it| it.printed[2]);
            row(
                &format!("{count} {kind} programs, 300 frames"),
                format!(
                    "{ratio:.2}x, {memory:+.1} MiB; worst frame {worst:.0} ms, against {usual:.0} alone; at most {compiles} compiled in a frame"
                ),
            );
        }
        Ok(())
    }

    /// Gives its folder. `None` where it is not there.
    pub(super) fn build_engine(&self) -> Result<Option<String>> {
        if !std::path::Path::new(ENGINE_FOLDER).is_dir() {
            row("the engine", format!("{ENGINE_FOLDER} is not there"));
            return Ok(None);
        }
        packages::install(packages::ENGINE)?;
        let folder = format!("{}/engine", self.folder);
        shell::run(
            shell::command("cmake").args(["-S", ENGINE_FOLDER, "-B", &folder]).stdout(std::process::Stdio::null()),
        )?;
        shell::run(shell::command("cmake").args(["--build", &folder, "-j2"]).stdout(std::process::Stdio::null()))?;
        Ok(Some(folder))
    }

    pub(super) fn engine(&self) -> Result<()> {
        let Some(folder) = self.build_engine()? else { return Ok(()) };
        for (cache, variable) in [("with", ""), ("without", COLD)] {
            let command = |launcher: &str| format!("FRAMES=1000 {variable} xvfb-run -a {launcher} {folder}/engine");
            let pairs = self.pairs(&command(""), &command(&self.glwhy_on_correct_program()), PAIRS_OF_LONGEST_RUNS)?;
            row(
                &format!("the engine, 1,000 frames, {cache} Mesa's shader cache"),
                format!("{:.2}x", pairs.cpu_ratio()),
            );
        }
        Ok(())
    }
}
