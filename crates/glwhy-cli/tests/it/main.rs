//! Tests of the `glwhy` command, on real programs and the real driver.

mod launch;
pub mod support;
