//! The library that the `glwhy` command preloads: it finds every route by which a program reaches GL.
//!
//! Internal to glwhy.
#![cfg(all(target_arch = "x86_64", target_os = "linux"))]

#[macro_use]
mod hook;

mod attributes;
mod dlsym;
mod egl;
mod exports;
mod glx;
mod libraries;
mod osmesa;
mod platform;
mod python;
mod run_files;
mod window_system;
