//! A whole run, as the JSON report stores it.

use crate::capture::Capture;
use crate::pixel::Pixel;
use crate::{Finding, Severity};
use serde::{Deserialize, Serialize};

/// Rises only when a field is removed or changes its meaning.
pub const REPORT_VERSION: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub version: u32,
    /// The version of glwhy that wrote the report.
    pub glwhy: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The title of the platform that the program was judged against.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
    /// How the program ended, where that is known.
    pub exit: Option<Exit>,
    pub calls: u64,
    pub frames: u64,
    pub contexts: Vec<ContextInfo>,
    /// In order of first sight.
    pub findings: Vec<Finding>,
    /// The answers to `--why-pixel`, in the order of the questions.
    pub pixels: Vec<Pixel>,
    pub captures: Vec<Capture>,
    /// How many findings the user's settings left out.
    pub suppressed: u64,
    /// What was left out or not examined because it passed a limit.
    pub cuts: Vec<String>,
    /// The cuts that may have cost findings.
    pub losses: Vec<Loss>,
    /// Facts about the run as a whole, such as why no GL call was seen.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exit {
    /// As a shell gives it: on Linux, 128 + n for signal n.
    pub status: u32,
    /// The name of the signal, or of the exception, that killed the program.
    pub signal: Option<String>,
}

/// Findings that were made, or may have been, and are not in the report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Loss {
    /// As it stands in the cuts.
    pub what: String,
    /// The rule of the lost findings, where that is known.
    pub rule: Option<String>,
    /// The gravest that they can be.
    pub severity: Severity,
}

impl Loss {
    pub fn of_anything(what: String) -> Self {
        Self { what, rule: None, severity: Severity::Error }
    }
}

impl Report {
    /// Records a loss, which is a cut too.
    pub fn lose(&mut self, loss: Loss) {
        if !self.cuts.contains(&loss.what) {
            self.cuts.push(loss.what.clone());
        }
        self.losses.push(loss);
    }

    pub fn new() -> Self {
        Self { version: REPORT_VERSION, glwhy: env!("CARGO_PKG_VERSION").into(), ..Self::default() }
    }
}

/// A context as it was granted.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct ContextInfo {
    pub version: String,
    pub vendor: String,
    pub renderer: String,
    pub debug: bool,
    /// How errors are heard: `callback`, `log` or `poll`.
    pub strategy: String,
}
