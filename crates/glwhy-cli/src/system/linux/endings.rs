//! Why a process ended.

use glwhy_report::Exit;
use libc::c_int;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

pub fn exit(status: ExitStatus) -> Exit {
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Exit { status: code.unwrap_or_default() as u32, signal: status.signal().map(name) }
}

/// How its last command ended, if this is a shell that passes on a death: it does so as 128 + n.
pub fn passed_on(status: ExitStatus) -> Option<ExitStatus> {
    status
        .code()
        .map(|code| code - 128)
        .filter(|signal| (1..=libc::SIGRTMAX()).contains(signal))
        .map(ExitStatus::from_raw)
}

/// Whether the process crashed, and was not told to stop.
pub fn is_crash(exit: &Exit) -> bool {
    let crashes = [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGFPE, libc::SIGILL];
    exit.signal.is_some() && crashes.contains(&(exit.status as c_int - 128))
}

fn name(signal: c_int) -> String {
    macro_rules! named {
        ($($name:ident)*) => { [$((libc::$name, stringify!($name))),*] };
    }
    let names = named!(SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
        SIGALRM SIGTERM SIGXCPU SIGXFSZ SIGSYS);
    names.iter().find(|(number, _)| *number == signal).map_or(format!("signal {signal}"), |(_, name)| (*name).into())
}
