//! The `glwhy` command.

mod commands;
mod comparison;
mod config;
mod console;
mod driver;
mod failure;
mod inspect;
mod json;
mod launch;
mod outputs;
mod policy;
mod questions;
mod rules;
mod sarif;
mod stored;
mod suppression;
mod system;
mod watch;

use std::process::ExitCode;

fn main() -> ExitCode {
    if launch::witness::is_this_process() {
        return launch::witness::serve();
    }
    launch::signals::ignore_file_size_limit();
    commands::run(std::env::args_os().collect()).unwrap_or_else(|error| failure::explain(&error))
}
