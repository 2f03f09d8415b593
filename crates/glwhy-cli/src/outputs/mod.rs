//! The files that a report is written to.

mod destination;

use crate::{json, rules, sarif};
use anyhow::{Context, bail};
use destination::{Destination, Identity};
use glwhy_report::Report;
use std::io::{self, Write};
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

pub type Form<T> = fn(&T, &mut dyn Write) -> io::Result<()>;

/// A file that no report may overwrite, and what it is to the command.
pub type Input = (&'static str, PathBuf);

/// Places that are known to be writable. They keep what they hold until there is a report.
pub struct Outputs<T>(Vec<Output<T>>);

struct Output<T> {
    path: PathBuf,
    destination: Destination,
    form: Form<T>,
}

impl OutputFiles {
    pub fn open(&self, inputs: impl IntoIterator<Item = Input>) -> anyhow::Result<Outputs<Report>> {
        let wanted: [(_, Form<Report>); 3] = [
            (&self.json, |report, writer| json::write_pretty(writer, report)),
            (&self.html, |report, writer| writer.write_all(glwhy_page::report(report, &rules::all()).as_bytes())),
            (&self.sarif, |report, writer| sarif::write(writer, report, &rules::all())),
        ];
        Outputs::open(wanted, inputs)
    }
}

impl<T> Outputs<T> {
    pub fn open<'p>(
        wanted: impl IntoIterator<Item = (&'p Option<PathBuf>, Form<T>)>,
        inputs: impl IntoIterator<Item = Input>,
    ) -> anyhow::Result<Self> {
        let identified = |(role, path): Input| Some((role, Identity::of(&path)?));
        let inputs: Vec<_> = inputs.into_iter().filter_map(identified).collect();
        let mut outputs: Vec<Output<T>> = Vec::new();
        for (path, form) in wanted {
            let Some(path) = path else { continue };
            let destination = Destination::open(path).with_context(|| cannot_write(path))?;
            let identity = destination.identity(path);
            if let Some((role, _)) = inputs.iter().find(|(_, input)| Some(input) == identity.as_ref()) {
                bail!("{}: it is {role}; give the report another name", cannot_write(path));
            }
            if identity.is_some() && outputs.iter().any(|other| other.destination.identity(&other.path) == identity) {
                bail!("two reports cannot both be written to {}", path.display());
            }
            outputs.push(Output { path: path.clone(), destination, form });
        }
        Ok(Self(outputs))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes out the pipes and devices, whose readers may keep a writer waiting.
    pub fn take_streams(&mut self) -> Self {
        Self(self.0.extract_if(.., |output| matches!(output.destination, Destination::Stream(_))).collect())
    }

    /// Tries every one before it returns the first error.
    pub fn write(self, report: &T) -> anyhow::Result<()> {
        let results = self.0.into_iter().map(|Output { path, destination, form }| {
            destination.write(&|writer| form(report, writer)).with_context(|| cannot_write(&path))
        });
        results.collect::<Vec<_>>().into_iter().collect()
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write a report to {}", path.display())
}
