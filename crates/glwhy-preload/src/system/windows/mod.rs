//! Windows. Each item does what its namesake for Linux says of it.

pub mod libraries;
mod null_calls;
pub mod pe;
mod process;
#[macro_use]
mod registers;
pub mod wgl;

pub use null_calls::catch_null_calls;
pub use process::*;
pub use wgl as native;

/// A DLL cannot be replaced while it is loaded, so its file's time tells one build from another.
pub fn build_id(_bias: usize) -> Vec<u8> {
    Vec::new()
}
