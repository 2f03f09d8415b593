//! What the layer and its collector tell each other, and how that passes between processes.
//!
//! Both ends come from one build, so none of it is a stored format.
//!
//! Internal to glwhy: this crate's API may change in any release. Use the `glwhy` crate.

#[cfg(feature = "channel")]
pub mod channel;
pub mod counters;
pub mod events;
pub mod inspection;
pub mod settings;

/// How the file name of the library that the command puts into a program starts.
pub const PRELOAD_NAME: &str = if cfg!(windows) { "glwhy_preload" } else { "libglwhy_preload" };
/// Says where the command's shared memory is, and shows that a process runs under the command.
pub const ADDRESS_VARIABLE: &std::ffi::CStr = c"GLWHY_RUN_MEMORY";
/// Names the command's private folder, on Linux.
pub const RUN_FOLDER_VARIABLE: &str = "GLWHY_RUN_FOLDER";
