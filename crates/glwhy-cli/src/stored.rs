//! Reads the files that users keep: reports, baselines, targets and `glwhy.toml`.

use crate::rules;
use anyhow::{Context, anyhow, bail, ensure};
use glwhy_report::{REPORT_VERSION, Report};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const LARGEST_REPORT_MIB: u64 = 256;

pub fn text(path: &Path, largest_mib: u64) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?.take((largest_mib << 20) + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() as u64 <= largest_mib << 20, "it is larger than {largest_mib} MiB");
    let mut text =
        String::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).context("it is not saved as UTF-8")?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

pub fn report(path: &Path) -> anyhow::Result<Report> {
    #[derive(Deserialize)]
    struct Outline {
        version: u32,
        findings: Option<serde::de::IgnoredAny>,
    }
    let not_a_report = "it is not a report from `glwhy run --json`";
    let text = text(path, LARGEST_REPORT_MIB)?;
    match serde_json::from_str(&text).context(not_a_report)? {
        Outline { version: REPORT_VERSION, findings: Some(_) } => sound(serde_json::from_str(&text)?),
        Outline { version, .. } if version > REPORT_VERSION => {
            bail!("it has version {version}, and this glwhy reads version {REPORT_VERSION}; update glwhy")
        }
        _ => bail!(not_a_report),
    }
}

fn sound(report: Report) -> anyhow::Result<Report> {
    ensure!(
        report.pixels.iter().all(|it| it.is_sound()),
        "it is damaged: a pixel names an event or a value that it lacks"
    );
    match report.captures.iter().find_map(|it| Some((it.frame, it.flaw()?))) {
        Some((frame, what)) => bail!("it is damaged: the capture of frame {frame} names {what} that it lacks"),
        None => Ok(report),
    }
}

/// A file that names no version counts as one of version `wanted`.
pub fn toml<T: DeserializeOwned>(text: &str, wanted: i64) -> anyhow::Result<T> {
    // First, since a later version may have keys that this one does not.
    let table: toml::Table = toml::from_str(text).map_err(|error| explain(text, &error))?;
    let version = table.get("version").and_then(toml::Value::as_integer).unwrap_or(wanted);
    ensure!(version == wanted, "it has version {version}, and this glwhy reads version {wanted}");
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
    match error.span() {
        Some(span) => anyhow!("line {}: {message}", line_at(text, span.start)),
        None => anyhow!(message),
    }
}

/// Counted from 1.
pub fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|&byte| byte == b'\n').count() + 1
}
