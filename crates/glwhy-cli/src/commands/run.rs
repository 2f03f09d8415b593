//! `glwhy run`.

use crate::console::{Console, Display};
use crate::outputs::OutputFiles;
use crate::watch;
use clap::ValueEnum;
use glwhy_report::settings::{self, Settings};
use std::ffi::OsString;
use std::process::ExitCode;

/// Run a program and report its OpenGL mistakes
#[derive(clap::Args)]
pub struct Arguments {
    /// The program and its arguments
    #[arg(required = true, trailing_var_arg = true, value_name = "PROGRAM", value_hint = clap::ValueHint::CommandWithArguments)]
    command: Vec<OsString>,
    /// How to hear of GL errors
    #[arg(long, value_enum, default_value_t = Strategy::Auto)]
    strategy: Strategy,
    /// Which draws to experiment on, to learn why they leave no mark
    #[arg(long, value_enum, default_value_t = Probe::Auto)]
    probe: Probe,
    #[command(flatten)]
    display: Display,
    #[command(flatten)]
    files: OutputFiles,
}

#[derive(Clone, Copy, ValueEnum)]
enum Strategy {
    /// The best that each context offers
    Auto,
    /// A synchronous debug callback
    Callback,
    /// The debug message log
    Log,
    /// glGetError after each call
    Poll,
}

#[derive(Clone, Copy, ValueEnum)]
enum Probe {
    /// Those that seem to leave no mark
    Auto,
    /// Every draw, which is slow
    All,
    /// None
    Off,
}

pub fn run(arguments: Arguments) -> anyhow::Result<ExitCode> {
    let settings = arguments.settings();
    let files = arguments.files.open()?;
    let mut console = Console::on_standard_error(arguments.display);
    let report = watch::run(&arguments.command, &settings, &mut console, &mut |finding| Some(finding))?;
    let written = files.write(&report);
    console.close(&report);
    written?;
    Ok(report.exit.map_or(0, |exit| exit.status).into())
}

impl Arguments {
    fn settings(&self) -> Settings {
        Settings {
            strategy: match self.strategy {
                Strategy::Auto => settings::Strategy::Auto,
                Strategy::Callback => settings::Strategy::Callback,
                Strategy::Log => settings::Strategy::Log,
                Strategy::Poll => settings::Strategy::Poll,
            },
            probe: match self.probe {
                Probe::Auto => settings::Probing::Auto,
                Probe::All => settings::Probing::All,
                Probe::Off => settings::Probing::Off,
            },
            ..Settings::default()
        }
    }
}
