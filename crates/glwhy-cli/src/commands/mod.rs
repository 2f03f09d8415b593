//! The command line. Each subcommand has a file here, a variant in [`Command`] and an arm in [`run`].

mod diff;
mod explain;
mod generate;
mod info;
mod log;
mod report;
mod run;
mod shader;

use crate::failure::{Failure, OWN_FAILURE};
use clap::{CommandFactory, Parser, Subcommand};
use std::ffi::OsString;
use std::process::ExitCode;

const EXAMPLES: &str = "\
Examples:
  glwhy ./game                               Show what is wrong as it happens
  glwhy python3 game.py                      The same, for any language
  glwhy --inspect ./game                     Hold a frame, and click on what looks wrong
  glwhy --html report.html ./game            Write a page with pictures
  glwhy --frames 100 --fail-on error ./game  Gate a program in CI
  glwhy --why-pixel 320,200 ./game           Say why a pixel has its colour
  glwhy --target macos ./game                Say what will fail on a Mac
  glwhy diff good.json bad.json              Say what changed between two captures
  glwhy shader sky.vert sky.frag             Compile and link shaders, with no window
  glwhy explain 1282                         Look up an error code or a rule

`glwhy run --help` lists the options for running a program.";

/// Tells the author of an OpenGL program what is wrong, at which line, and why.
#[derive(Parser)]
#[command(name = "glwhy", version, arg_required_else_help = true, max_term_width = 110, after_help = EXAMPLES)]
#[command(override_usage = "glwhy [OPTIONS OF RUN] PROGRAM [ARGS]...\n       glwhy COMMAND [ARGS]...")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Arguments>),
    Report(Box<report::Arguments>),
    Diff(diff::Arguments),
    Shader(shader::Arguments),
    Log(log::Arguments),
    Explain(explain::Arguments),
    Info(info::Arguments),
    Generate(generate::Arguments),
}

pub fn run(arguments: Vec<OsString>) -> anyhow::Result<ExitCode> {
    match Arguments::try_parse_from(with_default_command(arguments)) {
        Ok(Arguments { command }) => match command {
            Command::Run(arguments) => run::run(*arguments).map(exit_code).map_err(suggest_command),
            Command::Report(arguments) => report::run(*arguments),
            Command::Diff(arguments) => diff::run(arguments),
            Command::Shader(arguments) => shader::run(arguments),
            Command::Log(arguments) => log::run(arguments),
            Command::Explain(arguments) => explain::run(arguments),
            Command::Info(arguments) => info::run(arguments),
            Command::Generate(arguments) => generate::run(arguments, Arguments::command()),
        },
        Err(message) => {
            // A closed pipe is no reason to change the exit code.
            let _ = message.print();
            Ok(if message.use_stderr() { OWN_FAILURE.into() } else { ExitCode::SUCCESS })
        }
    }
}

/// A Windows program's status has 32 bits, and `main` can return only 8.
fn exit_code(status: u32) -> ExitCode {
    u8::try_from(status).map_or_else(|_| std::process::exit(status as i32), ExitCode::from)
}

/// A word that is no program may be a mistyped command.
fn suggest_command(mut error: anyhow::Error) -> anyhow::Error {
    let all = Arguments::command();
    if let Some(Failure { message, unknown_program: Some(word), .. }) = error.downcast_mut()
        && !word.contains(std::path::is_separator)
        && let Some(advice) = crate::rules::did_you_mean(word, all.get_subcommands().map(clap::Command::get_name))
    {
        *message += &format!("; {advice}");
    }
    error
}

/// `glwhy PROGRAM` means `glwhy run PROGRAM`.
fn with_default_command(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let is_own = |word: &OsString| {
        ["help", "-h", "--help", "-V", "--version"].iter().any(|own| word == own)
            || Arguments::command().find_subcommand(word).is_some()
    };
    if arguments.get(1).is_some_and(|first| !is_own(first)) {
        arguments.insert(1, "run".into());
    }
    arguments
}
