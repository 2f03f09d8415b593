//! Tests of the `glwhy` command, on real programs and the real driver.

#![cfg(target_os = "linux")]

mod bounds;
mod commands;
mod debugger;
mod diff;
mod endings;
mod every_object;
mod gate;
mod gpu_features;
mod launch;
mod lifetimes;
mod linking;
mod locations;
mod losses;
mod manual;
mod mistakes;
mod opened_shaders;
mod panics;
mod presenting;
mod probes;
mod python;
mod report_files;
mod routes;
mod saved_reports;
mod saved_verdicts;
mod set_up;
mod shader_commands;
mod shaders;
mod soundness;
pub mod support;
mod syntax_slips;
mod targets;
mod time_limit;
mod trials;
mod undefined;
mod undefined_budget;
mod undefined_effects;
mod unnoticed;
mod why_draw;
mod why_pixel;
