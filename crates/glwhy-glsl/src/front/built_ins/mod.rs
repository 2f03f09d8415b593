//! The types, functions and variables that a shader has without declaring them, in any version and common extensions.

mod functions;
mod types;
mod variables;

pub(super) use functions::{BuiltInFunction, function};
pub(super) use types::{qualifier, type_named};
pub(super) use variables::{struct_members, variable};
