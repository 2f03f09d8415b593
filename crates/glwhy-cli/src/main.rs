//! The `glwhy` command.

mod commands;
mod comparison;
mod config;
mod console;
mod driver;
mod failure;
mod inspect;
mod json;
mod outputs;
mod policy;
mod preload;
mod questions;
mod rules;
mod sarif;
mod stored;
mod suppression;
mod system;
mod targets;
mod watch;

use std::process::ExitCode;

fn main() -> ExitCode {
    if let Some(code) = system::launch::before_main() {
        return code;
    }
    commands::run(std::env::args_os().collect()).unwrap_or_else(|error| failure::explain(&error))
}
