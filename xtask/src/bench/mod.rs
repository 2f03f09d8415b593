//! Measures what glwhy costs, beside apitrace and RenderDoc. `docs/performance.md` has the figures and the method.

mod measure;
mod questions;
mod shaders;
mod windows;

use crate::{dist, packages, shell};
use anyhow::{Context, Result, bail};
use measure::Pairs;
use std::fs;

const PAIRS: usize = 11;
const PAIRS_OF_LONG_RUNS: usize = 5;
const PAIRS_OF_LONGEST_RUNS: usize = 3;
const CALLS_A_FRAME: f64 = 20_483.0;
/// What `calls plain 100` makes.
const CALLS: f64 = 100.0 * CALLS_A_FRAME;
/// Five seconds of a program at 60 frames a second.
const QUEUE_FRAMES: u32 = 300;
const NO_OP: &str = "GALLIUM_NOOP=1";
/// Each driver's name, and the variable that selects it.
const DRIVERS: [(&str, &str); 2] = [("llvmpipe", ""), ("no-op driver", NO_OP)];

type Part = fn(&Bench) -> Result<()>;
const PARTS: &[(&str, Part)] = &[
    ("calls", Bench::calls),
    ("target", Bench::target),
    ("instructions", Bench::instructions),
    ("queue", |bench| bench.queue(2000, PAIRS_OF_LONG_RUNS)),
    ("long-queue", |bench| bench.queue(20_000, PAIRS_OF_LONGEST_RUNS)),
    ("black", Bench::black),
    ("strategies", Bench::strategies),
    ("peers", Bench::peers),
    ("startup", Bench::startup),
    ("errors", Bench::errors),
    ("growth", Bench::growth),
    ("programs", Bench::programs),
    ("engine", Bench::engine),
    ("questions", Bench::questions),
    ("glmark2", Bench::glmark2),
    ("windows", Bench::windows),
];

struct Bench {
    folder: String,
    glwhy: String,
    /// In place of each row's own number of pairs.
    pairs: Option<usize>,
}

/// Runs the named parts, or all.
pub fn run(arguments: &[&str]) -> Result<()> {
    let names: Vec<&str> = PARTS.iter().map(|part| part.0).collect();
    let (mut wanted, mut binary, mut pairs) = (Vec::new(), None, None);
    let mut arguments = arguments.iter().copied();
    while let Some(argument) = arguments.next() {
        match argument {
            "--glwhy" => binary = Some(arguments.next().context("--glwhy needs a path")?.to_owned()),
            "--pairs" => {
                let count = arguments.next().and_then(|count| count.parse().ok()).filter(|&count| count > 0);
                pairs = Some(count.context("--pairs needs a number above 0")?);
            }
            name if names.contains(&name) => wanted.push(name),
            _ => bail!("the parts are: {}", names.join(", ")),
        }
    }
    packages::install(packages::DEMO)?;
    if binary.is_none() {
        shell::run(shell::cargo().args(["build", "--release", "--locked", "--package", "glwhy-cli"]))?;
    }
    let target = shell::target().display().to_string();
    let binary = binary.unwrap_or_else(|| format!("{target}/release/glwhy"));
    let bench = Bench { folder: format!("{target}/bench"), glwhy: format!("{binary} run"), pairs };
    dist::fresh_folder(bench.folder.as_ref())?;
    ["calls", "fade", "load", "queue"].iter().try_for_each(|name| bench.compile(name, &[]))?;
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

    fn pairs(&self, alone: &str, watched: &str, count: usize) -> Result<Pairs> {
        Pairs::run(alone, watched, self.pairs.unwrap_or(count))
    }

    /// One row for each driver, with `command` in the place of the benchmark alone.
    fn against_calls(&self, name: &str, command: &str) -> Result<()> {
        for (driver, variable) in DRIVERS {
            let (alone, other) =
                (format!("{variable} {}/calls plain 100", self.folder), format!("{variable} {command} plain 100"));
            let pairs = self.pairs(&alone, &other, if variable.is_empty() { PAIRS_OF_LONG_RUNS } else { PAIRS })?;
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

    fn target(&self) -> Result<()> {
        self.against_calls("glwhy `--target macos`", &format!("{} --target macos -- {}/calls", self.glwhy, self.folder))
    }

    /// The difference between two lengths of run leaves out start-up, and the one between two runs the driver.
    fn instructions(&self) -> Result<()> {
        packages::install(&["valgrind"])?;
        let (folder, few, many) = (&self.folder, 5, 25);
        let count = |launcher: &str, frames: u32| -> Result<f64> {
            let file = format!("{folder}/cachegrind.out");
            let valgrind = format!("valgrind --tool=cachegrind --cache-sim=no --cachegrind-out-file={file}");
            measure::run(&format!("{NO_OP} {launcher} {valgrind} {folder}/calls plain {frames}"))?;
            let counts = fs::read_to_string(&file)?;
            let total = counts.lines().find_map(|line| line.strip_prefix("summary:"));
            Ok(total.with_context(|| format!("{file} has no summary"))?.trim().parse()?)
        };
        let each_call = |launcher: &str| -> Result<f64> {
            Ok((count(launcher, many)? - count(launcher, few)?) / (f64::from(many - few) * CALLS_A_FRAME))
        };
        let (alone, watched) = (each_call("")?, each_call(&format!("{} --", self.glwhy))?);
        row("`calls`, no-op driver, instructions a call", format!("{:+.0}, beside {alone:.0} alone", watched - alone));
        Ok(())
    }

    /// The figures for each draw and each object stay the same for any number of objects if the cost is linear.
    fn queue(&self, objects: u32, pairs: usize) -> Result<()> {
        for (driver, variable) in DRIVERS {
            let command =
                |launcher: &str, frames: u32| format!("{variable} {launcher} {}/queue {objects} {frames}", self.folder);
            let glwhy = self.glwhy_on_correct_program();
            measure::run(&command(&glwhy, 1))?;
            let (alone, watched) = (command("", QUEUE_FRAMES), command(&glwhy, QUEUE_FRAMES));
            let pairs = Pairs::run_warm(&alone, &watched, self.pairs.unwrap_or(pairs))?;
            let time = pairs.median(|alone, watched| watched.cpu_seconds - alone.cpu_seconds);
            let (ratio, memory) = (pairs.cpu_ratio(), added_memory(&pairs));
            row(
                &format!("a queue of {objects} objects, {QUEUE_FRAMES} frames, {driver}"),
                format!(
                    "{ratio:.2}x, {:+.0} ns a draw; {:+.1} MiB, {:+.1} KiB an object",
                    time * 1e9 / f64::from(objects * QUEUE_FRAMES),
                    memory / 1024.0,
                    memory / f64::from(objects)
                ),
            );
        }
        Ok(())
    }

    /// A stall is felt by the clock. CPU time, summed over the driver's threads, is steadier on a busy machine.
    fn black(&self) -> Result<()> {
        let alone = format!("{}/fade", self.folder);
        let pairs = self.pairs(&alone, &format!("{} {alone}", self.glwhy_on_correct_program()), PAIRS_OF_LONG_RUNS)?;
        let worst = |at: usize| {
            let alone = pairs.median(|alone, _| alone.printed[at]);
            format!("{:.0} ms, against {alone:.0} alone", pairs.median(|_, watched| watched.printed[at]))
        };
        row("worst frame when a 1080p program fades to black", format!("{}; in CPU time {}", worst(0), worst(1)));
        Ok(())
    }

    /// A false alarm fails the run, whose time would be that of another path.
    fn glwhy_on_correct_program(&self) -> String {
        format!("{} --fail-on warning --", self.glwhy)
    }

    fn strategies(&self) -> Result<()> {
        for strategy in ["poll", "log"] {
            let command = format!("{} --strategy {strategy} -- {}/calls", self.glwhy, self.folder);
            self.against_calls(&format!("glwhy `--strategy {strategy}`"), &command)?;
        }
        let archive = dist::archive::write(&dist::Tree::build(dist::Platform::Linux)?)?;
        shell::run(shell::command("tar").arg("-xf").arg(archive).args(["--strip-components=1", "-C", &self.folder]))?;
        let folder = &self.folder;
        self.compile(
            "async_output",
            &[&format!("-I{folder}/include"), &format!("-L{folder}/lib"), "-lglwhy", "-Wl,-rpath,$ORIGIN/lib"],
        )?;
        self.against_calls("the library's asynchronous output", &format!("{folder}/async_output"))
    }

    fn peers(&self) -> Result<()> {
        packages::install(&["apitrace", "renderdoc"])?;
        let folder = &self.folder;
        self.against_calls("apitrace", &format!("apitrace trace --api egl -o {folder}/calls.trace {folder}/calls"))?;
        self.against_calls("RenderDoc, idle", &format!("renderdoccmd capture --wait-for-exit {folder}/calls"))
    }

    fn load(&self, arguments: &str, count: usize) -> Result<Pairs> {
        let alone = format!("{}/load {arguments}", self.folder);
        self.pairs(&alone, &format!("{} --json {}/report.json -- {alone}", self.glwhy, self.folder), count)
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
        packages::install(&["glmark2-x11", "xauth", "xvfb"])?;
        // A scene ends at its frame count or its duration, whichever comes first.
        let glmark2 = "glmark2 --size 320x240 -b :nframes=200:duration=1000";
        let (alone, watched) = (format!("xvfb-run -a {glmark2}"), format!("xvfb-run -a {} -- {glmark2}", self.glwhy));
        row(
            "glmark2, 200 frames a scene",
            format!("{:.2}x", self.pairs(&alone, &watched, PAIRS_OF_LONGEST_RUNS)?.cpu_ratio()),
        );
        Ok(())
    }
}

/// In KiB.
fn added_memory(pairs: &Pairs) -> f64 {
    pairs.median(|alone, watched| watched.printed[1] - alone.printed[1])
}
