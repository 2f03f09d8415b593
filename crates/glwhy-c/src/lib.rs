//! The C API. `generated/glwhy.h` is made from these sources, comments included.
//!
//! Every function has the same safety rules, which the top of the header states.
#![allow(non_camel_case_types, clippy::missing_safety_doc)]

pub mod context;
pub mod debug;
pub mod errors;
pub mod findings;
pub mod objects;
pub mod status;
mod strings;
mod text;
pub mod watch;
