//! Tests of `glwhy.exe`, on the programs of `testkit` and the real driver. On Linux, `cargo xtask wine test` runs them.

#![cfg(windows)]

mod children;
mod console;
mod endings;
mod kit;
mod launch;
mod own_contexts;
mod questions;
mod report_files;
mod routes;
#[path = "../it/saved_reports.rs"]
mod saved_reports;
#[path = "../it/saved_verdicts.rs"]
mod saved_verdicts;
#[allow(dead_code)]
#[path = "../it/support.rs"]
mod support;
mod unnoticed;
mod wgl;
