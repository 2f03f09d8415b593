//! The OpenGL registry, a function table for one context, and the diagnostics toolkit.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.

pub mod debug;
pub mod error;
pub mod info_log;
mod profile;
pub mod registry;
mod table;
mod text;

/// Every enumerant, by its C name.
#[allow(non_upper_case_globals)]
pub mod consts {
    include!("generated/consts.rs");
}

pub use profile::{Api, Profile, Version};
pub use registry::{Arg, Family, Func, Function, Group, Kind, ObjectKind, Param};
pub use table::{Gl, LoadError, is_function};
