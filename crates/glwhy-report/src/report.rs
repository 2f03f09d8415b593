//! A whole run, as the JSON report stores it.

use crate::Finding;
use crate::events::ContextInfo;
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
    /// How the program ended, where that is known.
    pub exit: Option<Exit>,
    pub calls: u64,
    pub frames: u64,
    pub contexts: Vec<ContextInfo>,
    /// In order of first sight.
    pub findings: Vec<Finding>,
    /// How many findings the user's settings left out.
    pub suppressed: u64,
    /// What was left out or not examined because it passed a limit.
    pub cuts: Vec<String>,
    /// Facts about the run as a whole, such as why no GL call was seen.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Exit {
    /// As a shell gives it: 128 + n for signal n.
    pub status: u8,
    /// The name of the signal that killed the program.
    pub signal: Option<String>,
}

impl Report {
    pub fn new() -> Self {
        Self { version: REPORT_VERSION, glwhy: env!("CARGO_PKG_VERSION").into(), ..Self::default() }
    }
}
