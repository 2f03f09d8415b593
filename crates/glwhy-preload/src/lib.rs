//! The library that the `glwhy` command puts into a program: it finds every route by which that reaches GL.
//!
//! What differs by system lies in `entry`, the ways in, and in `system`, what the rest asks of it.
//!
//! Internal to glwhy.
#![cfg(all(target_arch = "x86_64", any(target_os = "linux", windows)))]

#[macro_use]
mod system;
#[macro_use]
mod hooks;

mod entry;
mod guards;
mod journal;
mod loaders;
mod modules;
mod opened_files;
mod outbox;
mod platform;
mod python;
mod window_system;
