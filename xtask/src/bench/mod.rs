//! Measures what glwhy costs, beside apitrace and RenderDoc. `docs/performance.md` has the figures and the method.

mod measure;

use crate::{dist, packages, shell};
use anyhow::{Context, Result, ensure};
use measure::Pairs;
use std::fs;

const PACKAGES: &[&str] = &["apitrace", "glmark2-x11", "renderdoc", "xauth", "xvfb"];
const PAIRS: usize = 11;
const PAIRS_OF_LONG_RUNS: usize = 5;
/// What `calls plain 100` makes.
const CALLS: f64 = 100.0 * 20_483.0;

type Part = fn(&Bench) -> Result<()>;
const PARTS: &[(&str, Part)] = &[
    ("calls", Bench::calls),
    ("strategies", Bench::strategies),
    ("peers", Bench::peers),
    ("startup", Bench::startup),
    ("errors", Bench::errors),
    ("growth", Bench::growth),
    ("glmark2", Bench::glmark2),
];

struct Bench {
    folder: String,
    glwhy: String,
}

/// Runs the named parts, or all.
pub fn run(wanted: &[&str]) -> Result<()> {
    let names: Vec<&str> = PARTS.iter().map(|part| part.0).collect();
    ensure!(wanted.iter().all(|name| names.contains(name)), "the parts are: {}", names.join(", "));
    packages::install(&[packages::DEMO, PACKAGES].concat())?;
    shell::run(shell::cargo().args(["build", "--release", "--locked", "--package", "glwhy-cli"]))?;
    let target = shell::target().display().to_string();
    let bench = Bench { folder: format!("{target}/bench"), glwhy: format!("{target}/release/glwhy run") };
    dist::fresh_folder(bench.folder.as_ref())?;
    bench.compile("calls", &[])?;
    bench.compile("load", &[])?;
    println!("| Measure | Result |\n|---|---|");
    PARTS.iter().filter(|part| wanted.is_empty() || wanted.contains(&part.0)).try_for_each(|part| part.1(&bench))
}

fn row(measure: &str, result: String) {
    println!("| {measure} | {result} |");
}

impl Bench {
    fn compile(&self, name: &str, flags: &[&str]) -> Result<()> {
        let (source, program) = (format!("benches/programs/{name}.c"), format!("{}/{name}", self.folder));
        shell::run(
            shell::command("cc").args(["-O2", "-g", &source, "-o", &program]).args(flags).args(["-lEGL", "-lGL"]),
        )
    }

    /// One row for each driver, with `command` in the place of the benchmark alone.
    fn against_calls(&self, name: &str, command: &str) -> Result<()> {
        for (driver, variable) in [("llvmpipe", ""), ("no-op driver", "GALLIUM_NOOP=1")] {
            let (alone, other) =
                (format!("{variable} {}/calls plain 100", self.folder), format!("{variable} {command} plain 100"));
            let pairs = Pairs::run(&alone, &other, if variable.is_empty() { PAIRS_OF_LONG_RUNS } else { PAIRS })?;
            if !pairs.all_finished() {
                row(&format!("`calls`, {driver}, {name}"), "the program did not finish".to_owned());
                continue;
            }
            let added = pairs.median(|alone, other| (other.cpu_seconds - alone.cpu_seconds) * 1e9 / CALLS);
            row(&format!("`calls`, {driver}, {name}"), format!("{:.2}x, {added:+.0} ns a call", pairs.cpu_ratio()));
        }
        Ok(())
    }

    fn calls(&self) -> Result<()> {
        self.against_calls("glwhy (synchronous callback)", &format!("{} -- {}/calls", self.glwhy, self.folder))
    }

    fn strategies(&self) -> Result<()> {
        for strategy in ["poll", "log"] {
            let command = format!("{} --strategy {strategy} -- {}/calls", self.glwhy, self.folder);
            self.against_calls(&format!("glwhy `--strategy {strategy}`"), &command)?;
        }
        let archive = dist::run()?;
        shell::run(shell::command("tar").arg("-xf").arg(archive).args(["--strip-components=1", "-C", &self.folder]))?;
        let folder = &self.folder;
        self.compile(
            "async_output",
            &[&format!("-I{folder}/include"), &format!("-L{folder}/lib"), "-lglwhy", "-Wl,-rpath,$ORIGIN/lib"],
        )?;
        self.against_calls("the library's asynchronous output", &format!("{folder}/async_output"))
    }

    fn peers(&self) -> Result<()> {
        let folder = &self.folder;
        self.against_calls("apitrace", &format!("apitrace trace --api egl -o {folder}/calls.trace {folder}/calls"))?;
        self.against_calls("RenderDoc, idle", &format!("renderdoccmd capture --wait-for-exit {folder}/calls"))
    }

    fn load(&self, arguments: &str, count: usize) -> Result<Pairs> {
        let alone = format!("{}/load {arguments}", self.folder);
        Pairs::run(&alone, &format!("{} --json {}/report.json -- {alone}", self.glwhy, self.folder), count)
    }

    fn startup(&self) -> Result<()> {
        let added = self.load("startup", 3 * PAIRS)?.median(|alone, watched| watched.wall_seconds - alone.wall_seconds);
        row("start-up and exit, one frame, no finding", format!("{:+.1} ms", added * 1e3));
        Ok(())
    }

    fn errors(&self) -> Result<()> {
        let (few, many) =
            (self.load("errors 100000", PAIRS_OF_LONG_RUNS)?, self.load("errors 1000000", PAIRS_OF_LONG_RUNS)?);
        let report: serde_json::Value = serde_json::from_slice(&fs::read(format!("{}/report.json", self.folder))?)?;
        let mut findings = report["findings"].as_array().into_iter().flatten();
        let count = &findings.find(|finding| finding["severity"] == "error").context("no error was reported")?["count"];
        let each = many.median(|_, watched| watched.printed[0]);
        let growth = added_memory(&many) - added_memory(&few);
        row(
            "one error a million times",
            format!("{each:.2} µs each in all, count {count}, {growth:+.0} KiB over 100,000 times"),
        );
        Ok(())
    }

    fn growth(&self) -> Result<()> {
        for (load, count) in [("frames", 3000), ("objects", 10_000), ("programs", 100), ("sites", 2000)] {
            let added = |count: u32| -> Result<String> {
                let pairs = self.load(&format!("{load} {count}"), PAIRS_OF_LONG_RUNS)?;
                let time = pairs.median(|alone, watched| watched.printed[0] - alone.printed[0]);
                Ok(format!("{:+.0} ms, {:+.1} MiB", time * 1e3, added_memory(&pairs) / 1024.0))
            };
            row(
                &format!("{count} {load}, then ten times as many"),
                format!("{}; then {}", added(count)?, added(10 * count)?),
            );
        }
        Ok(())
    }

    fn glmark2(&self) -> Result<()> {
        // A scene ends at its frame count or its duration, whichever comes first.
        let glmark2 = "glmark2 --size 320x240 -b :nframes=200:duration=1000";
        let (alone, watched) = (format!("xvfb-run -a {glmark2}"), format!("xvfb-run -a {} -- {glmark2}", self.glwhy));
        row("glmark2, 200 frames a scene", format!("{:.2}x", Pairs::run(&alone, &watched, 3)?.cpu_ratio()));
        Ok(())
    }
}

/// In KiB.
fn added_memory(pairs: &Pairs) -> f64 {
    pairs.median(|alone, watched| watched.printed[1] - alone.printed[1])
}
