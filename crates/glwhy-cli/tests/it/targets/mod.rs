//! `--target`: what is found, what the program is shown, the files, and whether real implementations agree.

mod calls;
mod cases;
mod chromium;
mod contexts;
mod disguise;
mod files;
mod limits;
mod loaders;
mod mediump;
mod minimums;
mod shaders;
