//! Linux.

mod build_id;
pub mod elf;
pub mod glx;
mod heap;
pub mod libraries;
mod process;
#[macro_use]
mod registers;
pub mod x_errors;

pub use build_id::build_id;
pub use glx as native;
pub use process::*;
