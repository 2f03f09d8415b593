//! `glwhy info`.
//!
//! It watches a copy of itself that makes each kind of context, so the strategies shown are the layer's real choices.

use crate::console::{self, Console, Display};
use crate::driver::Flavour;
use crate::outputs::{Form, Outputs};
use crate::policy::Policy;
use crate::system::contexts::{Contexts, WHICH_DRIVER};
use crate::targets::{self, TargetOption};
use crate::watch;
use anyhow::{Context, bail};
use glwhy_gl::debug::DebugApi;
use glwhy_gl::{Func, Gl};
use glwhy_protocol::settings::Settings;
use glwhy_report::ContextInfo;
use glwhy_report::text::printable;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

/// Say what this machine's driver offers, or what a target does
#[derive(clap::Args)]
#[command(after_help = WHICH_DRIVER, mut_arg("target", |it| it.help("Print what this target offers, with sources")))]
pub struct Arguments {
    #[command(flatten)]
    target: TargetOption,
    /// Record this machine's driver in a file, for --target
    #[arg(long, value_name = "FILE", conflicts_with = "target")]
    save: Option<PathBuf>,
    /// Be the watched copy, and write the survey to this file
    #[arg(long, hide = true)]
    survey: Option<PathBuf>,
}

/// For each kind of context, what it offers or why there is none.
type Survey = Result<Vec<Result<Offer, String>>, String>;

#[derive(Serialize, Deserialize)]
struct Offer {
    title: String,
    version: String,
    renderer: String,
    glsl: String,
    present: Vec<String>,
    missing: Vec<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    if let Some(file) = arguments.survey {
        fs::write(file, serde_json::to_vec(&survey())?)?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(choice) = arguments.target.target {
        return console::print(&targets::listing(&choice.load()?));
    }
    if arguments.save.is_some() {
        let form: Form<String> = |text, writer| writer.write_all(text.as_bytes());
        Outputs::open([(&arguments.save, form)], [])?.write(&targets::survey()?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let file = tempfile::NamedTempFile::new()?;
    let command = [std::env::current_exe()?.into(), "info".into(), "--survey".into(), file.path().into()];
    let mut console = Console::on_standard_error(Display::default());
    let job = watch::Job { command: &command, settings: Settings::default(), time_limit: None };
    let report = watch::run(&job, &mut console, Policy::default(), None)?;
    if let Some(signal) = report.exit.and_then(|exit| exit.signal) {
        bail!("the driver died of {signal} while it was being asked");
    }
    let survey: Survey = serde_json::from_slice(&fs::read(file.path())?).context("the driver gave no answer")?;
    let mut text = format!("glwhy {}\n", env!("CARGO_PKG_VERSION"));
    for offer in survey.map_err(anyhow::Error::msg)? {
        let lines = offer.map_or_else(|reason| vec![reason], |offer| describe(&offer, &report.contexts));
        text += &format!("\n{}\n", lines.iter().map(|line| printable(line)).collect::<Vec<_>>().join("\n"));
    }
    console::print(&text)
}

fn survey() -> Survey {
    let contexts = Contexts::open().map_err(|error| error.to_string())?;
    let flavours = [Flavour::Core, Flavour::Compatibility, Flavour::Es];
    Ok(flavours.map(|flavour| contexts.with_context(flavour, offer).map_err(|error| error.to_string())).into())
}

fn offer(gl: &Gl) -> Offer {
    let features = [
        ("debug output", gl.debug_api().is_some(), "findings lack the driver's own words"),
        ("labels and groups", gl.debug_api() == Some(DebugApi::Khr), "objects are known only by number"),
        ("reset status", gl.has(Func::GetGraphicsResetStatus), "a lost context may go unnoticed"),
        ("occlusion queries", gl.has(Func::BeginQuery), "experiments on invisible draws are more limited"),
        ("transform feedback", gl.has(Func::BeginTransformFeedback), "less is known of where vertices go"),
    ];
    let (present, missing): (Vec<_>, Vec<_>) = features.into_iter().partition(|(_, is_offered, _)| *is_offered);
    let profile = &gl.profile;
    Offer {
        title: profile.to_string(),
        version: profile.version_text.clone(),
        renderer: format!("{}, from {}", profile.renderer, profile.vendor),
        glsl: profile.glsl_version_text.clone(),
        present: present.into_iter().map(|(name, ..)| name.into()).collect(),
        missing: missing.into_iter().map(|(name, _, loss)| format!("{name}, so {loss}")).collect(),
    }
}

fn describe(offer: &Offer, watched: &[ContextInfo]) -> Vec<String> {
    let strategy = match watched.iter().find(|context| context.version == offer.version).map(|found| &*found.strategy) {
        Some("callback") => "callback: the driver reports each error as it happens",
        Some("log") => "log: glwhy reads the driver's message log",
        Some("poll") => "poll: glwhy calls glGetError after each call",
        Some(other) => other,
        None => "none: glwhy could not watch this context",
    };
    let present = offer.present.join(", ");
    let rows =
        [("version", &*offer.version), ("renderer", &offer.renderer), ("GLSL", &offer.glsl), ("strategy", strategy)];
    let rows =
        rows.into_iter().chain([("offers", &*present)]).chain(offer.missing.iter().map(|loss| ("missing", &**loss)));
    let rows = rows.filter(|(_, value)| !value.is_empty()).map(|(name, value)| format!("  {name:9} {value}"));
    [offer.title.clone()].into_iter().chain(rows).collect()
}
