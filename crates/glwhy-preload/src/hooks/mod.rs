//! The window-system functions that this library stands in for.

#[macro_use]
mod hook;

mod attributes;
mod calls;
mod egl;
mod glx;
mod images;
mod lookup;
mod osmesa;

pub use lookup::{is_exported, wrap};
