//! Tests of the `glwhy` command, on real programs and the real driver.

mod launch;
mod shader_commands;
pub mod support;
