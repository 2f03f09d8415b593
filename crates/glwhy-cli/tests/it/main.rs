//! Tests of the `glwhy` command, on real programs and the real driver.

mod endings;
mod gate;
mod launch;
mod shader_commands;
mod saved_reports;
pub mod support;
