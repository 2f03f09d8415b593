//! `glwhy.toml`: the command line's settings, kept with a project.

use crate::rules::Rule;
use crate::stored;
use crate::suppression::Suppression;
use crate::system::files;
use crate::targets::Choice;
use anyhow::Context;
use clap::ValueEnum;
use glwhy_report::text::printable;
use serde::Deserialize;
use std::io::Write;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

const FILE_NAME: &str = "glwhy.toml";
const VERSION: i64 = 1;
const LARGEST_MIB: u64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    /// The file that it was read from.
    #[serde(skip)]
    pub path: Option<PathBuf>,
    version: Option<i64>,
    pub strategy: Option<Strategy>,
    pub probe: Option<Probe>,
    pub target: Option<Choice>,
    pub frames: Option<NonZeroU64>,
    pub seconds: Option<Seconds>,
    pub format: Option<Format>,
    pub notes: bool,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub allow: Vec<Rule>,
    pub warn: Vec<Rule>,
    pub deny: Vec<Rule>,
    pub suppress: Vec<Suppression>,
}

/// A time above 0.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub Duration);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        let time = Duration::try_from_secs_f64(seconds).ok().filter(|time| !time.is_zero());
        time.map(Self).ok_or("give a number of seconds above 0, such as 5 or 0.5")
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Strategy {
    /// The best that each context offers
    Auto,
    /// A synchronous debug callback
    Callback,
    /// The debug message log
    Log,
    /// glGetError after each call
    Poll,
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Probe {
    /// Those that seem to leave no mark, and some of each shader whose result may be undefined
    Auto,
    /// Every draw, which is slow
    All,
    /// None
    Off,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    /// With source lines, facts and advice
    Full,
    /// One line each: `file:line:column: severity: message`
    Short,
}

#[derive(Clone, Copy, ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailOn {
    Error,
    Warning,
    Never,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Settings file")]
pub struct ConfigChoice {
    /// Read settings from this file, not from the nearest glwhy.toml
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Read no settings file
    #[arg(long, conflicts_with = "config")]
    no_config: bool,
}

impl ConfigChoice {
    pub fn load(&self) -> anyhow::Result<Config> {
        let Some(path) = self.config.clone().or_else(|| if self.no_config { None } else { nearest() }) else {
            return Ok(Config::default());
        };
        let text = stored::text(&path, LARGEST_MIB);
        let mut config = text
            .and_then(|text| stored::toml::<Config>(&text, VERSION))
            .with_context(|| format!("cannot use {}", path.display()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        config.baseline = config.baseline.map(|baseline| folder.join(baseline));
        config.target = config.target.map(|target| target.relative_to(folder));
        Ok(Config { path: Some(path), ..config })
    }
}

/// A file above the working folder is easily overlooked, and in a shared folder such as `/tmp` anyone may have put it.
fn nearest() -> Option<PathBuf> {
    if Path::new(FILE_NAME).is_file() {
        return Some(FILE_NAME.into());
    }
    // Nothing more can be done if standard error is closed.
    let say = |remark: String| drop(writeln!(std::io::stderr(), "glwhy: {}", printable(&remark)));
    let working_folder = std::env::current_dir().ok()?;
    for path in working_folder.ancestors().map(|folder| folder.join(FILE_NAME)).filter(|path| path.is_file()) {
        if files::is_own(&path) {
            say(format!("using the settings in {}", path.display()));
            return Some(path);
        }
        say(format!("ignoring {}, which another user owns; to use it, name it with --config", path.display()));
    }
    None
}
