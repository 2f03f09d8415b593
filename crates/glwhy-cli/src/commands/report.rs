//! `glwhy report`.

use crate::config::ConfigChoice;
use crate::console::{Console, Display};
use crate::outputs::OutputFiles;
use crate::policy::{Policy, PolicyOptions};
use crate::stored;
use anyhow::Context;
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  glwhy report run.json --notes                  Print the findings, with the notes
  glwhy report run.json --html run.html          Make a page of them
  glwhy report run.json --baseline known.json    Exit 1 if any is new";

/// Print a saved run, or write it in another form
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file from `glwhy run --json`
    #[arg(value_name = "REPORT.json")]
    report: PathBuf,
    #[command(flatten)]
    files: OutputFiles,
    #[command(flatten)]
    policy: PolicyOptions,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    config: ConfigChoice,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let config = arguments.config.load()?;
    let policy = Policy::new(&arguments.policy, &config)?;
    let path = &arguments.report;
    let mut report = stored::report(path).with_context(|| format!("cannot read {}", path.display()))?;
    report.findings.iter_mut().for_each(|finding| policy.move_to_unsuppressed_line(finding));
    policy.apply(&mut report);

    let inputs = arguments.policy.inputs(&config).into_iter().chain([("the report to be read", path.clone())]);
    let files = arguments.files.open(inputs)?;
    if files.is_empty() {
        let mut console = Console::on_standard_output(arguments.display.or(&config));
        let (answers, others): (Vec<_>, Vec<_>) =
            report.findings.iter().partition(|finding| finding.rule == "why-draw");
        answers.into_iter().for_each(|finding| console.show(finding));
        report.pixels.iter().for_each(|pixel| console.show_pixel(pixel));
        others.into_iter().for_each(|finding| console.show(finding));
        report.captures.iter().for_each(|capture| console.show_capture(capture));
        console.close(&report);
    }
    files.write(&report)?;
    if let Some(doubt) = policy.doubt(&report) {
        // Nothing more can be done if standard error is closed.
        let _ = writeln!(std::io::stderr(), "glwhy: {doubt}");
    }
    Ok(u8::from(policy.fails(&report)).into())
}
