//! Why a process ended. One that dies of an exception has that exception's code as its status.

use glwhy_report::Exit;
use std::process::ExitStatus;

macro_rules! named {
    ($($name:ident)*) => { &[$((windows_sys::Win32::Foundation::$name as u32, stringify!($name))),*] };
}

const CRASHES: &[(u32, &str)] = named!(STATUS_ACCESS_VIOLATION STATUS_BREAKPOINT STATUS_DATATYPE_MISALIGNMENT
    STATUS_FATAL_USER_CALLBACK_EXCEPTION STATUS_FLOAT_DIVIDE_BY_ZERO STATUS_FLOAT_INVALID_OPERATION STATUS_FLOAT_MULTIPLE_TRAPS
    STATUS_FLOAT_OVERFLOW STATUS_GUARD_PAGE_VIOLATION STATUS_HEAP_CORRUPTION STATUS_ILLEGAL_INSTRUCTION STATUS_IN_PAGE_ERROR
    STATUS_INTEGER_DIVIDE_BY_ZERO STATUS_PRIVILEGED_INSTRUCTION STATUS_STACK_BUFFER_OVERRUN STATUS_STACK_OVERFLOW);
const OTHERS: &[(u32, &str)] = named!(STATUS_CONTROL_C_EXIT STATUS_DLL_INIT_FAILED STATUS_DLL_NOT_FOUND
    STATUS_ENTRYPOINT_NOT_FOUND STATUS_INVALID_IMAGE_FORMAT);

pub fn exit(status: ExitStatus) -> Exit {
    let status = status.code().unwrap_or_default() as u32;
    Exit {
        status,
        signal: CRASHES.iter().chain(OTHERS).find(|(code, _)| *code == status).map(|(_, name)| (*name).into()),
    }
}

/// `cmd.exe` passes on the status of its last command as it is.
pub fn passed_on(status: ExitStatus) -> Option<ExitStatus> {
    exit(status).signal.map(|_| status)
}

pub fn is_crash(exit: &Exit) -> bool {
    CRASHES.iter().any(|(code, _)| *code == exit.status)
}
