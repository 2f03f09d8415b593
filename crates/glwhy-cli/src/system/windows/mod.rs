//! Windows.

pub mod contexts;
pub mod files;
mod hidden_window;
mod security;
pub mod streams;
