//! The files that a report is written to.

use crate::{json, rules, sarif};
use anyhow::{Context, bail};
use glwhy_report::{Report, html};
use std::fs::{self, File};
use std::io::Write;
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(next_help_heading = "Report files")]
pub struct OutputFiles {
    /// Write the whole report as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write one self-contained page, with pictures of invisible draws
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write SARIF 2.1.0, for code scanning services and editors
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
}

type Form = fn(&Report) -> String;

/// Files that are known to be writable. They keep what they hold until there is a report.
pub struct Outputs(Vec<(Destination, Form)>);

struct Destination {
    path: PathBuf,
    /// A pipe or a device such as `/dev/stdout`, which must be opened only once.
    stream: Option<File>,
}

impl OutputFiles {
    pub fn open(&self) -> anyhow::Result<Outputs> {
        let wanted: [(_, Form); 3] = [
            (&self.json, json::pretty),
            (&self.html, |report| html::page(report, &rules::all())),
            (&self.sarif, |report| sarif::log(report, &rules::all())),
        ];
        let mut outputs: Vec<(Destination, Form)> = Vec::new();
        for (path, form) in wanted {
            let Some(path) = path else { continue };
            if outputs.iter().any(|(other, _)| other.path == *path && other.stream.is_none()) {
                bail!("two reports cannot both be written to {}", path.display());
            }
            outputs.push((Destination::open(path).with_context(|| cannot_write(path))?, form));
        }
        Ok(Outputs(outputs))
    }
}

impl Outputs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Tries every file before it returns the first error.
    pub fn write(self, report: &Report) -> anyhow::Result<()> {
        let results = self.0.into_iter().map(|(destination, form)| {
            destination.write(form(report).as_bytes()).with_context(|| cannot_write(&destination.path))
        });
        results.collect::<Vec<_>>().into_iter().collect()
    }
}

impl Destination {
    fn open(path: &Path) -> std::io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self {
                path: path.to_owned(),
                stream: Some(std::io::stdout().as_fd().try_clone_to_owned()?.into()),
            });
        }
        let is_new = fs::symlink_metadata(path).is_err();
        let file = File::options().append(true).create(true).open(path)?;
        let is_stream = !file.metadata()?.is_file() || path.parent() == Some(Path::new("/dev"));
        if is_new {
            fs::remove_file(path)?;
        }
        Ok(Self { path: path.to_owned(), stream: is_stream.then_some(file) })
    }

    fn write(&self, bytes: &[u8]) -> std::io::Result<()> {
        match self.stream.as_ref() {
            Some(mut stream) => stream.write_all(bytes),
            None => fs::write(&self.path, bytes),
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write a report to {}", path.display())
}
