//! The shared memory through which watched processes talk to the command.
//!
//! It is a System V segment, which a process attaches once. From then on nothing is needed that a program can take
//! away: no descriptor, path, disk space, privilege or allowance for the size of files. A process in another IPC
//! namespace cannot see the segment, and maps a file of the same layout instead.
//!
//! Each process that shows a sign of GL takes a slot, which holds its counters and a ring of bytes each way.
//!
//! Internal to glwhy.
#![cfg(target_os = "linux")]

mod layout;
mod memory;
mod reader;
mod writer;

pub use layout::{Region, SLOTS};
pub use memory::{Address, SIZE, pid_namespace};
pub use reader::{Member, Reader};
pub use writer::{Orders, Writer, stalls};

/// The variable that holds the segment's [`Address`].
pub const ADDRESS_VARIABLE: &std::ffi::CStr = c"GLWHY_RUN_MEMORY";
/// The file in the run folder that stands in for the segment.
pub const FILE_NAME: &str = "channel";

#[cfg(test)]
mod tests;
