//! `gdb --args glwhy run -- ./app`: the debugger holds this process, so the program must become this process.

use std::fs;
use std::io;
use std::os::unix::process::CommandExt;
use std::process::Command;

pub fn is_attached() -> bool {
    let tracer = || {
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let id: u32 = status.lines().find_map(|line| line.strip_prefix("TracerPid:"))?.trim().parse().ok()?;
        fs::read_to_string(format!("/proc/{id}/comm")).ok()
    };
    tracer().is_some_and(|name| name.contains("gdb") || name.contains("lldb"))
}

/// Runs the program in this process. Returns its id in a copy of this process, which carries on as glwhy.
pub fn exec_and_watch_from_copy(mut command: Command) -> anyhow::Result<i32> {
    let program = std::process::id() as i32;
    // SAFETY: glwhy has one thread until the program has started. The second fork keeps the copy from being the program's child.
    unsafe {
        match libc::fork() {
            -1 => return Err(io::Error::last_os_error().into()),
            0 if libc::fork() == 0 => return Ok(program),
            0 => libc::_exit(0),
            middle => libc::waitpid(middle, std::ptr::null_mut(), 0),
        };
    }
    let error = command.exec();
    Err(super::launch::cannot_start(command.get_program(), &error).into())
}
