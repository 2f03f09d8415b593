//! Windows.

mod command_line;
pub mod contexts;
pub mod endings;
pub mod family;
pub mod files;
mod hidden_window;
pub mod launch;
mod library;
pub mod obstacles;
pub mod processes;
mod security;
pub mod signals;
pub mod streams;
