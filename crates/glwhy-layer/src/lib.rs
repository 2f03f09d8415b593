//! Intercepts GL calls, hears of their errors, records history and runs the rules.
//!
//! A host (the preload library, or the `glwhy` crate) calls [`install`] once, hands out what [`wrap`] gives, and
//! tells of [`contexts`] and frames.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.

mod bracket;
mod context;
pub mod contexts;
mod draws;
pub mod entry;
mod errors;
pub mod fork;
mod frames;
mod guard;
mod host;
mod intercept;
mod listen;
mod memory;
mod no_context;
mod plan;
mod previews;
mod probe;
mod query;
mod record;
mod reporter;
mod shaders;
mod sites;
mod successes;
mod thread;

pub use entry::wrap;
pub use frames::{Window, end_frame};
pub use host::{Host, Interpreter, Platform, install};
pub use probe::{Drawable, drawable_is_current};
pub use thread::unobserved;
