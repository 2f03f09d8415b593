//! Catches a call of address 0. Every other exception goes where it would have gone.

use std::sync::OnceLock;
use windows_sys::Win32::Foundation::EXCEPTION_ACCESS_VIOLATION;
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_EXECUTION, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS,
};

static DESTINATION: OnceLock<fn(usize) -> Option<usize>> = OnceLock::new();

pub fn catch_null_calls(destination: fn(usize) -> Option<usize>) {
    DESTINATION.get_or_init(|| destination);
    // SAFETY: the handler is a plain function of this library, which is never unloaded.
    unsafe { AddVectoredExceptionHandler(0, Some(on_exception)) };
}

unsafe extern "system" fn on_exception(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system gives the record and the thread's registers, and a call leaves its return address on top of
    // the stack.
    unsafe {
        let (code, registers) = ((*(*exception).ExceptionRecord).ExceptionCode, &mut *(*exception).ContextRecord);
        let destination = DESTINATION.get().filter(|_| code == EXCEPTION_ACCESS_VIOLATION && registers.Rip == 0);
        match destination.and_then(|destination| destination(*(registers.Rsp as *const usize))) {
            Some(function) => {
                registers.Rip = function as u64;
                EXCEPTION_CONTINUE_EXECUTION
            }
            None => EXCEPTION_CONTINUE_SEARCH,
        }
    }
}
