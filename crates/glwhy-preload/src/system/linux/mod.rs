//! Linux.

mod build_id;
pub mod elf;
pub mod glx;
mod heap;
pub mod libraries;
mod null_calls;
mod process;
#[macro_use]
mod registers;
pub mod x_errors;

pub use build_id::build_id;
pub use glx as native;
pub use null_calls::catch_null_calls;
pub use process::*;
