//! glwhy's own failures, with the exit codes that `env` uses.

use glwhy_report::text::printable_lines;
use std::fmt;
use std::io::Write;
use std::process::ExitCode;

/// Bad arguments, or anything else that keeps glwhy from doing its job.
pub const OWN_FAILURE: u8 = 125;
pub const NOT_EXECUTABLE: u8 = 126;
pub const NOT_FOUND: u8 = 127;

/// A failure whose exit code is not [`OWN_FAILURE`].
#[derive(Debug)]
pub struct Failure {
    pub status: u8,
    pub message: String,
    /// The word that was to be run, if no program has that name.
    pub unknown_program: Option<String>,
}

impl fmt::Display for Failure {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Failure {}

/// Prints the error and gives its exit code.
pub fn explain(error: &anyhow::Error) -> ExitCode {
    // Nothing more can be done if standard error is closed.
    let _ = writeln!(std::io::stderr(), "glwhy: {}", printable_lines(&format!("{error:#}")));
    error.downcast_ref::<Failure>().map_or(OWN_FAILURE, |failure| failure.status).into()
}
