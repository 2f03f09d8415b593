//! `glwhy log`.

use super::shader::{self, ShaderDisplay};
use crate::console::print;
use crate::system::files;
use anyhow::Context;
use glwhy_glsl::{Entry, ShaderStage, Source, bare_log, explain_pasted, parse_log, sign_of_utf16};
use glwhy_report::Finding;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

const LARGEST_LOG: u64 = 16 << 20;

const EXAMPLES: &str = "\
Examples:
  glwhy log report.txt                             List what a driver's log says
  glwhy log report.txt --source sky.frag           Show it on the shader's lines
  glwhy log link.txt --source sky.vert sky.frag    Explain a failed link
  xclip -o | glwhy log --json -                    Parse a log from any vendor";

/// Explain a shader info log from any vendor's driver
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The log, or - for standard input
    #[arg(value_name = "FILE")]
    log: PathBuf,
    /// The shader's text. Files of one stage are its source strings, in order
    #[arg(long, value_name = "FILE", num_args = 1..)]
    source: Vec<PathBuf>,
    /// The stage of the sources, where their names do not tell
    #[arg(long, value_parser = shader::stage_named, requires = "source")]
    stage: Option<ShaderStage>,
    /// Print the entries as JSON, and with --source the findings too
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    display: ShaderDisplay,
}

#[derive(serde::Serialize)]
struct Answer<'a> {
    entries: &'a [Entry],
    #[serde(skip_serializing_if = "Option::is_none")]
    findings: Option<Vec<Finding>>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let log = read_log(&arguments.log)?;
    let shaders = shaders(&files::expand_wildcards(arguments.source)?, arguments.stage)?;
    let shaders: Vec<_> = shaders.iter().map(|(label, source)| (label.as_str(), source)).collect();
    if arguments.json {
        let findings = (!shaders.is_empty()).then(|| explain_pasted(&log, &shaders));
        return print(&crate::json::pretty(&Answer { entries: &parse_log(&log).entries, findings }));
    }
    let findings = explain_pasted(&log, &shaders);
    let closing = match findings.is_empty() {
        true => Some("the log holds no error or warning"),
        false => shaders.is_empty().then_some("add --source FILE to see the lines and the likely cause"),
    };
    arguments.display.show(&findings, closing);
    Ok(ExitCode::SUCCESS)
}

fn read_log(path: &Path) -> anyhow::Result<Vec<u8>> {
    let log = match path == Path::new("-") {
        true => shader::read_at_most(std::io::stdin(), LARGEST_LOG).context("cannot read standard input")?,
        false => shader::read_file(path, LARGEST_LOG)?,
    };
    anyhow::ensure!(sign_of_utf16(&log).is_none(), "the log is encoded as UTF-16; save it as UTF-8");
    let text = bare_log(&String::from_utf8_lossy(&log));
    Ok(anstream::adapter::strip_str(&text).to_string().into_bytes())
}

/// A file whose name tells no stage, such as a shared header, is a string of every shader.
fn shaders(paths: &[PathBuf], stage: Option<ShaderStage>) -> anyhow::Result<Vec<(String, Source)>> {
    let stage_of = |path: &PathBuf| shader::stage_of(path);
    let mut stages: Vec<_> = paths.iter().map(stage_of).filter(Option::is_some).collect();
    stages.sort();
    stages.dedup();
    if stages.is_empty() && !paths.is_empty() {
        stages.push(stage);
    }
    let shader = |stage| {
        let own: Vec<_> = paths.iter().filter(|path| stage_of(path).is_none_or(|named| Some(named) == stage)).collect();
        let main = own.iter().rfind(|path| stage_of(path).is_some()).or(own.last());
        Ok((main.map(|path| path.display().to_string()).unwrap_or_default(), shader::joined(stage, &own)?))
    };
    stages.into_iter().map(shader).collect()
}
