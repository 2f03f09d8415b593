//! `glwhy shader`.

mod compiler;
mod text;

pub use text::{joined, read_at_most, read_file};

use crate::config::Format;
use crate::console::{Console, Display, print};
use crate::driver::NoDriver;
use crate::system::files;
use crate::targets::{Choice, TargetOption};
use anyhow::{Context, ensure};
use compiler::{Compiler, Outcome};
use glwhy_glsl::{ShaderStage, Source};
use glwhy_report::{Finding, Report, Severity, ShaderLine};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, SystemTime};
use text::Assembler;

const POLL_INTERVAL: Duration = Duration::from_millis(200);

const EXAMPLES: &str = "\
Examples:
  glwhy shader sky.frag                          Compile one shader
  glwhy shader sky.vert sky.frag                 Compile both and link them
  glwhy shader -D LIGHTS=4 -I lib lit.frag       Define a macro, and follow #include
  glwhy shader --prelude common.glsl lit.frag    Put an engine's header in front
  glwhy shader --target webgl2 sky.frag          Also judge it against another platform
  glwhy shader --watch --stage frag effect.glsl  Check again on every save

Exits 1 if a shader does not compile or the program does not link, here or on the target.";

/// Compile and link shader files on this machine's driver, with no window
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Shaders, named like a.vert, a.frag, a.geom, a.tesc, a.tese or a.comp
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// vert, frag, geom, tesc, tese or comp: once for each file, or once for all whose names do not tell
    #[arg(long, value_parser = stage_named)]
    stage: Vec<ShaderStage>,
    /// Define a macro, after the #version line
    #[arg(short = 'D', value_name = "NAME[=VALUE]", value_parser = text::define_line)]
    defines: Vec<String>,
    /// Put this file in front of each shader, as an engine does with its header; either may have the #version line
    #[arg(long, value_name = "FILE")]
    prelude: Vec<PathBuf>,
    /// Look here for #include files, after the including file's folder
    #[arg(short = 'I', value_name = "FOLDER")]
    include_folders: Vec<PathBuf>,
    /// Use OpenGL ES even if no #version asks for it
    #[arg(long)]
    es: bool,
    #[command(flatten)]
    target: TargetOption,
    /// Check again whenever a file is saved
    #[arg(long)]
    watch: bool,
    /// Print a JSON report; with --watch, one line for each check
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    display: ShaderDisplay,
}

/// As for a run, but a compiler's remarks are always shown.
#[derive(clap::Args)]
#[command(next_help_heading = "Display")]
pub struct ShaderDisplay {
    /// How to print findings [default: full]
    #[arg(long, value_enum)]
    format: Option<Format>,
    /// When to use colour; `auto` follows the terminal and NO_COLOR
    #[arg(long, value_enum, value_name = "WHEN", default_value_t, alias = "colour")]
    color: clap::ColorChoice,
}

impl ShaderDisplay {
    pub fn show(&self, findings: &[Finding], closing: Option<&str>) {
        let mut console = Console::on_standard_output(Display { format: self.format, color: self.color, notes: true });
        findings.iter().for_each(|finding| console.show(finding));
        closing.into_iter().for_each(|remark| console.say(remark));
    }
}

pub fn run(mut arguments: Arguments) -> anyhow::Result<ExitCode> {
    arguments.files = files::expand_wildcards(arguments.files)?;
    let stages = stages(&arguments)?;
    let target = arguments.target.target.as_ref().map(Choice::load).transpose()?;
    let mut compiler = Compiler::new(target.map(|it| it.target));
    loop {
        let mut assembler = Assembler::new(&arguments.prelude, &arguments.defines, &arguments.include_folders);
        let checked = check(&arguments, &stages, &mut assembler, &mut compiler);
        if !arguments.watch {
            return checked;
        }
        if let Err(error) = checked {
            if error.is::<NoDriver>() {
                return Err(error);
            }
            crate::failure::explain(&error);
        }
        while assembler.consulted.iter().all(|(path, then)| stamp(path) == *then) {
            std::thread::sleep(POLL_INTERVAL);
        }
        // An editor may still be writing.
        std::thread::sleep(POLL_INTERVAL / 2);
    }
}

fn check(
    arguments: &Arguments,
    stages: &[ShaderStage],
    assembler: &mut Assembler,
    compiler: &mut Compiler,
) -> anyhow::Result<ExitCode> {
    let assemble = |(path, &stage): (&PathBuf, _)| Ok((path.display().to_string(), assembler.assemble(stage, path)?));
    let shaders: Vec<(String, Source)> =
        arguments.files.iter().zip(stages).map(assemble).collect::<anyhow::Result<_>>()?;
    let Outcome { findings, context, summary } = compiler.check(&shaders, arguments.es)?;
    let findings = without_repeats(findings);
    let failed = findings.iter().any(|finding| finding.severity == Severity::Error);
    if arguments.json {
        let report = Report { findings, contexts: vec![context], remarks: vec![summary], ..Report::new() };
        let report = Report { target: compiler.target.as_ref().map(|target| target.title.clone()), ..report };
        let text = if arguments.watch { serde_json::to_string(&report)? + "\n" } else { crate::json::pretty(&report) };
        print(&text)?;
    } else {
        arguments.display.show(&findings, Some(&format!("{summary} ({}, {})", context.version, context.renderer)));
    }
    Ok(u8::from(failed).into())
}

/// A mistake in a file that several shaders share is one finding, and so is one that a compile notes and the link proves.
fn without_repeats(findings: Vec<Finding>) -> Vec<Finding> {
    let is_same = |one: &ShaderLine, other: &ShaderLine| {
        (&one.file, one.line, one.column) == (&other.file, other.line, other.column)
    };
    let is_repeat = |(at, finding): &(usize, &Finding)| {
        let Some(first) = finding.shader.first().filter(|_| finding.severity != Severity::Error) else { return false };
        let is_twin = |other: &Finding| {
            (&other.rule, other.severity) == (&finding.rule, finding.severity)
                && other.shader.first().is_some_and(|it| is_same(it, first) && it.message == first.message)
        };
        let is_proof =
            |other: &Finding| other.severity == Severity::Warning && other.shader.iter().any(|it| is_same(it, first));
        findings[..*at].iter().any(is_twin) || finding.severity == Severity::Note && findings.iter().any(is_proof)
    };
    findings.iter().enumerate().filter(|it| !is_repeat(it)).map(|(_, finding)| finding.clone()).collect()
}

/// What changes when a file is saved, made or removed.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let file = std::fs::metadata(path).ok()?;
    Some((file.modified().ok()?, file.len()))
}

fn stages(arguments: &Arguments) -> anyhow::Result<Vec<ShaderStage>> {
    let (files, given) = (&arguments.files, &arguments.stage);
    if given.len() == files.len() {
        return Ok(given.clone());
    }
    ensure!(
        given.len() <= 1,
        "--stage is given {} times for {} files; give it once, or once for each",
        given.len(),
        files.len()
    );
    let stage = |path: &PathBuf| {
        stage_of(path).or(given.first().copied()).with_context(|| match path.exists() {
            true => {
                format!("cannot tell the stage of {}; name it like a.vert or a.frag, or pass --stage", path.display())
            }
            false => format!("cannot read {}: there is no such file", path.display()),
        })
    };
    files.iter().map(stage).collect()
}

/// From names such as `sky.frag`, `sky.frag.glsl`, `sky_fs.glsl` and `fragment_shader.txt`.
pub fn stage_of(path: &Path) -> Option<ShaderStage> {
    path.file_name()?.to_string_lossy().rsplit(['.', '_', '-']).find_map(ShaderStage::from_word)
}

pub fn stage_named(word: &str) -> Result<ShaderStage, &'static str> {
    ShaderStage::from_word(word).ok_or("the stages are vert, frag, geom, tesc, tese and comp")
}
