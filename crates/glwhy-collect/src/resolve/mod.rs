//! Addresses to functions and source lines.

#[cfg(feature = "files")]
mod dwarf;
#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "files")]
#[cfg_attr(unix, path = "elf/mod.rs")]
#[cfg_attr(windows, path = "pe/mod.rs")]
mod format;
#[cfg(feature = "in-process")]
#[cfg_attr(unix, path = "in_process/unix.rs")]
#[cfg_attr(windows, path = "in_process/windows.rs")]
pub mod in_process;

use glwhy_protocol::events::Build;
use glwhy_report::Frame;
use std::ops::Range;
use std::time::SystemTime;

/// An executable or shared library, as one process loaded it.
#[derive(Clone, Debug)]
pub struct Module {
    pub path: String,
    pub addresses: Range<u64>,
    /// How much lower the file's own addresses are.
    pub bias: u64,
    pub build: Build,
}

pub trait Resolver {
    /// The function that made the call which returns to this address, after any that were inlined into it.
    fn resolve(&mut self, return_address: u64, module: Option<&Module>) -> Vec<Frame>;

    /// Called as soon as a module is known, which may be long before an address in it is asked for.
    fn prepare(&mut self, _module: &Module) {}

    /// The module at an address that no event has placed, for a resolver that can see the process.
    fn module_at(&mut self, _return_address: u64) -> Option<Module> {
        None
    }

    /// When the code at this address was built, if that is known.
    fn built(&mut self, _return_address: u64, _module: Option<&Module>) -> Option<SystemTime> {
        None
    }
}
