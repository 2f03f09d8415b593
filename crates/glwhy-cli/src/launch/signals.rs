//! glwhy takes signals one at a time in its main loop, and never in a handler.

use libc::c_int;
use std::time::Duration;
use std::{mem, ptr};

/// The signals that someone sends to glwhy and means for the program.
pub const PASSED_ON: [c_int; 7] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM];
/// A child has ended, or the run folder has changed.
const WAKE_UPS: [c_int; 2] = [libc::SIGCHLD, libc::SIGIO];

/// Holds the signals back from now on, for [`wait`] to take.
pub fn block() {
    // SAFETY: the set is initialised, and no handler is installed. An ignored SIGCHLD would hide the exit status.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::sigprocmask(libc::SIG_BLOCK, &set_of(PASSED_ON.into_iter().chain(WAKE_UPS)), ptr::null_mut());
    }
}

/// Sleeps until something happens or the time is up. Returns a signal that is meant for the program, if one came.
pub fn wait(limit: Duration) -> Option<c_int> {
    take(PASSED_ON.into_iter().chain(WAKE_UPS), limit).filter(|signal| PASSED_ON.contains(signal))
}

/// Takes one of these blocked signals, if it is pending or comes in time.
pub fn take(signals: impl IntoIterator<Item = c_int>, limit: Duration) -> Option<c_int> {
    let limit = libc::timespec { tv_sec: limit.as_secs() as _, tv_nsec: limit.subsec_nanos() as _ };
    // SAFETY: both pointers are valid, and the call allows null for the details.
    Some(unsafe { libc::sigtimedwait(&set_of(signals), ptr::null_mut(), &limit) }).filter(|&signal| signal > 0)
}

/// Whether a process has this id. One that has ended exists until it is reaped.
pub fn exists(process: libc::pid_t) -> bool {
    // SAFETY: signal 0 only asks.
    unsafe { libc::kill(process, 0) == 0 }
}

/// Whether the signal means that the process crashed, and not that it was told to stop.
pub fn is_crash(signal: c_int) -> bool {
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGFPE, libc::SIGILL].contains(&signal)
}

pub fn name(signal: c_int) -> String {
    macro_rules! named {
        ($($name:ident)*) => { [$((libc::$name, stringify!($name))),*] };
    }
    let names = named!(SIGHUP SIGINT SIGQUIT SIGILL SIGTRAP SIGABRT SIGBUS SIGFPE SIGKILL SIGUSR1 SIGSEGV SIGUSR2 SIGPIPE
        SIGALRM SIGTERM SIGXCPU SIGXFSZ SIGSYS);
    names.iter().find(|(number, _)| *number == signal).map_or(format!("signal {signal}"), |(_, name)| (*name).into())
}

fn set_of(signals: impl IntoIterator<Item = c_int>) -> libc::sigset_t {
    // SAFETY: `sigemptyset` initialises the set, and `sigaddset` rejects a bad number.
    unsafe {
        let mut set = mem::zeroed();
        libc::sigemptyset(&mut set);
        for signal in signals {
            libc::sigaddset(&mut set, signal);
        }
        set
    }
}
