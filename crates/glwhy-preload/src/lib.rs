//! The library that the `glwhy` command preloads: it finds every route by which a program reaches GL.
//!
//! Internal to glwhy.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

#[macro_use]
mod libraries;

mod dlclose;
mod dlsym;
mod elf;
mod guards;
mod heap;
mod hooks;
mod imports;
mod journal;
mod modules;
mod opened_files;
mod outbox;
mod platform;
mod python;
mod window_system;
