//! `glwhy run`.

use crate::config::{Config, ConfigChoice, Probe, Seconds, Strategy};
use crate::console::{Console, Display};
use crate::inspect::Inspector;
use crate::outputs::{Input, OutputFiles};
use crate::policy::{Policy, PolicyOptions};
use crate::questions::{self, Questions};
use crate::rules::Rule;
use crate::system::{files, launch, signals};
use crate::targets::{self, Choice, TargetOption};
use crate::watch::{self, Job};
use clap::ValueHint;
use glwhy_protocol::settings::{self, Settings};
use glwhy_report::text;
use glwhy_target::Target;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZeroU64;
use std::path::PathBuf;

const EXAMPLES: &str = "\
Examples:
  glwhy run --frames 100 --fail-on error -- ./game    Gate a program that never ends
  glwhy run --seconds 5 --fail-on error -- ./editor   The same, if it draws only on demand
  glwhy run --baseline known.json -- ./tests          Fail only on new findings
  glwhy run --target macos -- ./game                  What will fail on a Mac
  glwhy run --html report.html -- ./game              A page with pictures
  glwhy run --inspect -- ./game                       Hold a frame, and click on what looks wrong
  glwhy run --why-pixel 320,200 -- ./game             Why a pixel has its colour
  glwhy run --why-draw main.c:97 -- ./game            Follow one draw through the pipeline
  glwhy run --break error -- gdb --args ./game        Stop at the guilty call

The exit status is the program's, or on Linux 128 + n if signal n killed it. glwhy's own failures exit 125, a program that cannot \
be run 126, and one that is not found 127.";

/// Run a program and report its OpenGL mistakes
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM", value_hint = ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    /// End the program with success once it has shown this many frames
    #[arg(long, value_name = "N")]
    frames: Option<NonZeroU64>,
    /// End the program with success once it has run for this long
    #[arg(long, value_name = "N")]
    seconds: Option<Seconds>,
    /// Stop in the debugger, or hold the frame for --inspect, at findings of this rule or at every error
    #[arg(long = "break", value_name = "RULE|error", value_delimiter = ',', value_parser = break_point)]
    break_on: Vec<String>,
    /// How to hear of GL errors [default: auto]
    #[arg(long, value_enum)]
    strategy: Option<Strategy>,
    /// Which draws to experiment on, to find why they leave no mark and where their results are undefined [default: auto]
    #[arg(long, value_enum)]
    probe: Option<Probe>,
    #[command(flatten)]
    target: TargetOption,
    /// Keep pictures of invisible draws in the JSON report, as --html does
    #[arg(long)]
    pictures: bool,
    #[command(flatten)]
    questions: Questions,
    #[command(flatten)]
    files: OutputFiles,
    #[command(flatten)]
    policy: PolicyOptions,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    config: ConfigChoice,
}

/// Gives the exit status.
pub fn run(arguments: Arguments) -> anyhow::Result<u32> {
    let config = arguments.config.load()?;
    let policy = Policy::new(&arguments.policy, &config)?;
    let choice = arguments.target.target.as_ref().or(config.target.as_ref());
    let target = choice.map(Choice::load).transpose()?.map(|it| it.target);
    let target_file = choice.and_then(Choice::file).map(|path| ("the target", path.to_owned()));
    let inputs = arguments.policy.inputs(&config).into_iter().chain(arguments.program_files()).chain(target_file);
    let mut files = arguments.files.open(inputs)?;
    let mut console = Console::on_standard_error(arguments.display.or(&config));

    let job = Job {
        command: &arguments.command,
        settings: arguments.settings(&config, &policy, target),
        time_limit: arguments.seconds.or(config.seconds).map(|Seconds(time)| time),
    };
    if let Some(reason) = questions::past_the_end(&job.settings) {
        anyhow::bail!(reason);
    }
    let title = job.command.join(" ".as_ref()).to_string_lossy().into_owned();
    let open = || Inspector::open(title, !arguments.questions.no_browser, job.settings.holds.clone());
    let mut inspector = job.settings.inspect.then(open).transpose()?;
    let mut report = watch::run(&job, &mut console, policy.clone(), inspector.as_mut())?;
    report.target = job.settings.target.as_ref().map(|target| target.title.clone());
    report.remarks.extend(targets::remark_on_failure(&report));
    policy.apply(&mut report);
    inspector.iter_mut().for_each(|it| it.end(&mut report));

    // The files first. Readers may be slow to take the rest, and Ctrl-C ends the wait for them.
    let has_files = !files.is_empty();
    let streams = files.take_streams();
    let written = files.write(&report);
    signals::unblock();
    let written = written.and(streams.write(&report));
    if let Err(error) = &written {
        console.say(&format!("{error:#}"));
    }
    report.remarks.extend(policy.doubt(&report).map(str::to_owned));
    for capture in &report.captures {
        match has_files {
            true => console.say(&format!("captured frame {}: {}", capture.frame, text::tally(&capture.events))),
            false => console.show_capture(capture),
        }
    }
    console.close(&report);
    inspector.into_iter().for_each(Inspector::linger);
    Ok(match report.exit.as_ref().map_or(0, |exit| exit.status) {
        _ if written.is_err() => crate::failure::OWN_FAILURE.into(),
        0 => policy.fails(&report).into(),
        status => status,
    })
}

impl Arguments {
    /// The real program may be an argument, as in `python3 game.py`.
    fn program_files(&self) -> impl Iterator<Item = Input> {
        let program = launch::locate(&self.command[0]).map(|path| ("the program", path));
        let arguments = self.command[1..].iter().map(PathBuf::from).filter(|path| files::is_file(path));
        program.into_iter().chain(arguments.map(|path| ("named in the program's command line", path)))
    }

    fn settings(&self, config: &Config, policy: &Policy, target: Option<Target>) -> Settings {
        Settings {
            target,
            strategy: match self.strategy.or(config.strategy) {
                None | Some(Strategy::Auto) => settings::Strategy::Auto,
                Some(Strategy::Callback) => settings::Strategy::Callback,
                Some(Strategy::Log) => settings::Strategy::Log,
                Some(Strategy::Poll) => settings::Strategy::Poll,
            },
            probe: match self.probe.or(config.probe) {
                None | Some(Probe::Auto) => settings::Probing::Auto,
                Some(Probe::All) => settings::Probing::All,
                Some(Probe::Off) => settings::Probing::Off,
            },
            pictures: self.pictures || self.files.html.is_some() || self.questions.inspect,
            frames: self.frames.or(config.frames).map(NonZeroU64::get),
            break_on: self.break_on.clone(),
            allowed: policy.allowed(),
            raised: policy.raised(),
            suppressed_groups: policy.suppressed_groups(),
            why_draw: self.questions.why_draw.clone(),
            why_pixel: self.questions.why_pixel.clone(),
            captures: BTreeSet::from_iter(self.questions.capture.iter().copied()).into_iter().collect(),
            inspect: self.questions.inspect,
            holds: self.questions.hold.clone(),
        }
    }
}

fn break_point(text: &str) -> Result<String, String> {
    if text == "error" { Ok(text.into()) } else { text.parse().map(|Rule(rule)| rule.name.into()) }
}
