//! Compares two captured frames, and names what changed.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` command.

#![forbid(unsafe_code)]

mod alignment;
mod calls;
mod changes;
mod difference;
mod ranking;
mod shaders;
mod wording;

pub use difference::{Change, Difference, Side};
pub use ranking::compare;
