//! What it costs to ask about a pixel, to capture a frame, and to compare two.

use super::{Bench, PAIRS_OF_LONGEST_RUNS, row};
use anyhow::Result;
use std::fs;

impl Bench {
    /// The seconds that `options` add to a run under glwhy.
    fn added_by(&self, before: &str, options: &str, program: &str) -> Result<f64> {
        let command = |options: &str| format!("{before} {} {options} -- {program}", self.glwhy);
        let pairs = self.pairs(&command(""), &command(options), PAIRS_OF_LONGEST_RUNS)?;
        Ok(pairs.median(|unasked, asked| asked.wall_seconds - unasked.wall_seconds))
    }

    pub(super) fn questions(&self) -> Result<()> {
        let folder = &self.folder;
        if let Some(engine) = self.build_engine()? {
            let before = "FRAMES=5 MESA_SHADER_CACHE_DISABLE=true xvfb-run -a";
            let added = self.added_by(before, "--why-pixel 128,98@5", &format!("{engine}/engine"))?;
            row("`--why-pixel` in the engine, without Mesa's shader cache", format!("{added:+.1} s"));
        }
        self.compile("crowd", &[])?;
        for draws in [2000, 20_000] {
            let program = format!("{folder}/crowd {draws}");
            let pixel = self.added_by("", "--why-pixel 900,500@3", &program)?;
            let capture = self.added_by("", &format!("--capture 3 --json {folder}/good.json"), &program)?;
            super::measure::run(&format!(
                "{} --capture 3 --json {folder}/bad.json -- {program} {}",
                self.glwhy,
                draws - 9
            ))?;
            let mut diff = crate::shell::command(self.glwhy.trim_end_matches(" run"));
            let start = std::time::Instant::now();
            let status =
                diff.args(["diff", &format!("{folder}/good.json"), &format!("{folder}/bad.json")]).output()?.status;
            let (compared, size) =
                (start.elapsed().as_secs_f64(), fs::metadata(format!("{folder}/good.json"))?.len() as f64 / 1e6);
            anyhow::ensure!(status.code() == Some(1), "the stray draw was not found");
            row(
                &format!("a 1080p frame of {draws} draws"),
                format!(
                    "`--why-pixel` {pixel:+.1} s; `--capture` {capture:+.1} s and {size:.1} MB; `diff` {compared:.2} s"
                ),
            );
        }
        let calls = |options: &str| format!("{} {} {options} -- {folder}/calls plain 100", super::NO_OP, self.glwhy);
        let waiting =
            self.pairs(&calls(""), &calls("--why-pixel 1,1@1000 --why-draw sky@1000 --capture 1000"), super::PAIRS)?;
        row(
            "`calls`, no-op driver, before the frame that is asked about",
            format!("{:.2}x of a run with no question", waiting.cpu_ratio()),
        );
        Ok(())
    }
}
