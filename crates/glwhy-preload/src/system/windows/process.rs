//! Stopping and ending this process. Windows needs no preparation, and has no fork.

use super::libraries;
use glwhy_layer::fork::Held;
use windows_sys::Win32::System::Diagnostics::Debug::{DebugBreak, IsDebuggerPresent};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, TerminateProcess};

pub const DEBUGGER_ADVICE: &str = "attach one to the program, or start one under glwhy";

pub fn prepare() {}

pub fn follow_forks(_handlers: [extern "C" fn(); 3]) {}

pub fn hold_locks() -> Vec<Held> {
    Vec::new()
}

pub fn stop_in_debugger() -> bool {
    // SAFETY: the debugger takes the exception.
    unsafe { (IsDebuggerPresent() != 0).then(|| DebugBreak()).is_some() }
}

pub fn end_process() {
    // SAFETY: this is the C library's signature, and the process may have several of those libraries.
    unsafe {
        for fflush in libraries::every_symbol(c"fflush") {
            std::mem::transmute::<usize, extern "C" fn(usize) -> i32>(fflush)(0);
        }
        TerminateProcess(GetCurrentProcess(), 0);
    }
}
