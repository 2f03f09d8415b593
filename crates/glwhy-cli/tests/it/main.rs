//! Tests of the `glwhy` command, on real programs and the real driver.

mod commands;
mod debugger;
mod endings;
mod gate;
mod launch;
mod locations;
mod manual;
mod probes;
mod python;
mod routes;
mod saved_reports;
mod shader_commands;
mod shaders;
pub mod support;
mod unnoticed;
