//! The shared memory through which watched processes talk to the command.
//!
//! A process maps it once, while it is being loaded. From then on nothing is needed that a program can take away: no
//! descriptor, path, disk space or privilege. Each process that shows a sign of GL takes a slot, which holds its
//! counters, and rings of JSON each way.

mod layout;
mod reader;
pub mod system;
mod waiting;
mod writer;

pub use layout::{Environment, Region, SIZE, SLOTS};
pub use reader::{Batch, Member, Reader};
pub use writer::{Orders, Writer, stalls};

#[cfg(test)]
mod tests;
