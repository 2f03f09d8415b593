//! Tests of the `glwhy` command, on real programs and the real driver.

mod bounds;
mod commands;
mod debugger;
mod endings;
mod every_object;
mod gate;
mod gpu_features;
mod launch;
mod lifetimes;
mod locations;
mod manual;
mod mistakes;
mod panics;
mod probes;
mod python;
mod routes;
mod saved_reports;
mod set_up;
mod shader_commands;
mod shaders;
mod soundness;
pub mod support;
mod syntax_slips;
mod trials;
mod unnoticed;
