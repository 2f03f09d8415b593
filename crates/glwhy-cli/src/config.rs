//! `glwhy.toml`: the command line's settings, kept with a project.

use crate::rules::{self, Rule};
use crate::stored;
use crate::suppression::Suppression;
use anyhow::{Context, anyhow, ensure};
use clap::ValueEnum;
use serde::Deserialize;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

const FILE_NAME: &str = "glwhy.toml";
const VERSION: i64 = 1;
const LARGEST_MIB: u64 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Config {
    version: Option<i64>,
    pub strategy: Option<Strategy>,
    pub probe: Option<Probe>,
    pub frames: Option<NonZeroU64>,
    pub format: Option<Format>,
    pub notes: bool,
    pub fail_on: Option<FailOn>,
    pub baseline: Option<PathBuf>,
    pub allow: Vec<Rule>,
    pub warn: Vec<Rule>,
    pub deny: Vec<Rule>,
    pub suppress: Vec<Suppression>,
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
    /// Those that seem to leave no mark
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
        let Some(path) = self.config.clone().or_else(nearest).filter(|_| !self.no_config) else {
            return Ok(Config::default());
        };
        let text = stored::text(&path, LARGEST_MIB);
        let mut config =
            text.and_then(|text| parse(&text)).with_context(|| format!("cannot use {}", path.display()))?;
        config.baseline = config.baseline.map(|baseline| path.parent().unwrap_or(Path::new("")).join(baseline));
        Ok(config)
    }
}

fn nearest() -> Option<PathBuf> {
    if Path::new(FILE_NAME).is_file() {
        return Some(FILE_NAME.into());
    }
    std::env::current_dir().ok()?.ancestors().map(|folder| folder.join(FILE_NAME)).find(|path| path.is_file())
}

fn parse(text: &str) -> anyhow::Result<Config> {
    // First, since a later version may have keys that this one does not.
    let table: toml::Table = toml::from_str(text).map_err(|error| explain(text, &error))?;
    let version = table.get("version").and_then(toml::Value::as_integer).unwrap_or(VERSION);
    ensure!(version == VERSION, "it has version {version}, and this glwhy reads version {VERSION}");
    toml::from_str(text).map_err(|error| explain(text, &error))
}

fn explain(text: &str, error: &toml::de::Error) -> anyhow::Error {
    let message =
        error.message().trim().replace("unknown field", "unknown key").replace("unknown variant", "unknown value");
    // serde's form: unknown field `typed`, expected one of `first`, `second`
    let mut quoted = message.split('`').skip(1).step_by(2);
    let advice =
        quoted.next().filter(|_| message.starts_with("unknown ")).and_then(|typed| rules::did_you_mean(typed, quoted));
    let message = match (advice, message.split_once(", expected")) {
        (Some(advice), Some((problem, _))) => format!("{problem}; {advice}"),
        _ => message.clone(),
    };
    match error.span().and_then(|span| text.get(..span.start)) {
        Some(before) => anyhow!("line {}: {message}", before.matches('\n').count() + 1),
        None => anyhow!(message),
    }
}
