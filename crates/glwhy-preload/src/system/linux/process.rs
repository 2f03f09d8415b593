//! Starting in this process, and forking, stopping and ending it.

use super::{heap, libraries, x_errors};
use glwhy_layer::fork::{self, Held};

/// How to have a debugger for `--break`.
pub const DEBUGGER_ADVICE: &str = "glwhy --break error gdb --args PROGRAM";

/// Call it at the first sign of GL, before anything is allocated.
pub fn prepare() {
    heap::hold_over_forks();
    // SAFETY: this library is preloaded.
    unsafe { glwhy_layer::assume_static_tls() };
}

/// Has these called before a fork, and after it in the parent and in the child.
pub fn follow_forks([before, in_parent, in_child]: [extern "C" fn(); 3]) {
    // SAFETY: the handlers are plain functions of this library, which is never unloaded.
    unsafe { libc::pthread_atfork(Some(before), Some(in_parent), Some(in_child)) };
}

/// The locks of this folder, for a fork.
pub fn hold_locks() -> Vec<Held> {
    vec![fork::hold(&x_errors::TRAPS), fork::hold(&libraries::KNOWN)]
}

/// False if there is no debugger, when SIGTRAP would end the program.
pub fn stop_in_debugger() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let is_debugged = status.lines().filter_map(|line| line.strip_prefix("TracerPid:")).any(|id| id.trim() != "0");
    // SAFETY: the debugger takes the signal.
    is_debugged && unsafe { libc::raise(libc::SIGTRAP) } == 0
}

/// Ends the process with success. No exit handler runs, since its threads and objects are in the middle of their work.
pub fn end_process() {
    // SAFETY: neither call has a precondition.
    unsafe {
        libc::fflush(std::ptr::null_mut());
        libc::_exit(0);
    }
}
