//! Reads the files that users keep: reports, baselines and `glwhy.toml`.

use anyhow::{Context, bail, ensure};
use glwhy_report::{REPORT_VERSION, Report};
use serde::Deserialize;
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
