//! Times commands in pairs, so that a noisy machine weighs on both sides alike.

use anyhow::{Context, Result, ensure};
use std::process::{Command, Stdio};
use std::time::Instant;

/// One run of a command, with all the processes that it waited for.
#[derive(Clone, Debug)]
pub struct Sample {
    pub cpu_seconds: f64,
    pub wall_seconds: f64,
    /// Of every process on the machine, which counts those that Wine starts apart.
    pub machine_cpu_seconds: f64,
    /// The numbers on the last line of its output.
    pub printed: Vec<f64>,
    output: String,
}

fn children_cpu_seconds() -> f64 {
    // SAFETY: all zeros is a valid `rusage`, and the call only fills it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    [usage.ru_utime, usage.ru_stime].iter().map(|time| time.tv_sec as f64 + time.tv_usec as f64 / 1e6).sum()
}

/// The line is `cpu USER NICE SYSTEM ...`, in hundredths of a second.
fn machine_cpu_seconds() -> Result<f64> {
    let ticks = std::fs::read_to_string("/proc/stat")?;
    Ok(ticks.split_whitespace().skip(1).take(3).map(str::parse::<f64>).sum::<Result<f64, _>>()? / 100.0)
}

/// Runs a command line, split at its spaces, through `env`.
pub fn run(line: &str) -> Result<Sample> {
    let (machine, cpu, wall) = (machine_cpu_seconds()?, children_cpu_seconds(), Instant::now());
    let output = Command::new("env").args(line.split_whitespace()).stdin(Stdio::null()).output();
    let output = output.with_context(|| format!("cannot start {line}"))?;
    let (cpu_seconds, wall_seconds) = (children_cpu_seconds() - cpu, wall.elapsed().as_secs_f64());
    let machine_cpu_seconds = machine_cpu_seconds()? - machine;
    ensure!(output.status.success(), "{line} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    let text = String::from_utf8_lossy(&output.stdout);
    let printed = text.lines().last().unwrap_or("").split(' ').filter_map(|word| word.parse().ok()).collect();
    Ok(Sample { cpu_seconds, wall_seconds, machine_cpu_seconds, printed, output: text.into_owned() })
}

pub struct Pairs(Vec<(Sample, Sample)>);

impl Pairs {
    /// Warms both up, then runs them `count` times.
    pub fn run(alone: &str, watched: &str, count: usize) -> Result<Self> {
        run(alone).and_then(|_| run(watched))?;
        Self::run_warm(alone, watched, count)
    }

    /// Runs both `count` times, each going first in turn.
    pub fn run_warm(alone: &str, watched: &str, count: usize) -> Result<Self> {
        let pair = |round: usize| match round % 2 {
            0 => Ok((run(alone)?, run(watched)?)),
            _ => run(watched).and_then(|second| Ok((run(alone)?, second))),
        };
        (0..count).map(pair).collect::<Result<_>>().map(Self)
    }

    /// The median, over the pairs, of a figure made from the run alone and the watched one.
    pub fn median(&self, figure: impl Fn(&Sample, &Sample) -> f64) -> f64 {
        let mut figures: Vec<f64> = self.0.iter().map(|(alone, watched)| figure(alone, watched)).collect();
        figures.sort_by(f64::total_cmp);
        figures[figures.len() / 2]
    }

    /// A launcher may report success for a program that crashed before it printed its result.
    pub fn all_finished(&self) -> bool {
        self.0.iter().all(|(alone, watched)| watched.output.contains(alone.output.lines().last().unwrap_or("")))
    }

    pub fn cpu_ratio(&self) -> f64 {
        self.median(|alone, watched| watched.cpu_seconds / alone.cpu_seconds)
    }
}
