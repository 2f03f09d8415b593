//! glwhy takes signals one at a time in its main loop, and never in a handler.

use libc::c_int;
use std::time::Duration;
use std::{mem, ptr};

/// The signals that someone sends to glwhy and means for the program.
pub const PASSED_ON: [c_int; 7] =
    [libc::SIGHUP, libc::SIGINT, libc::SIGQUIT, libc::SIGTERM, libc::SIGUSR1, libc::SIGUSR2, libc::SIGALRM];
/// A child has ended, or a process or a page has sent something.
const WAKE_UPS: [c_int; 2] = [libc::SIGCHLD, libc::SIGIO];

/// Holds the signals back from now on, for [`wait`] to take.
pub fn block() {
    // SAFETY: the set is initialised, and no handler is installed. An ignored SIGCHLD would hide the exit status.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        libc::sigprocmask(libc::SIG_BLOCK, &set_of(PASSED_ON.into_iter().chain(WAKE_UPS)), ptr::null_mut());
    }
}

/// Lets a signal end glwhy again, now that there is no program to pass it to. Those that are pending were meant for that.
pub fn unblock() {
    while take(PASSED_ON, Duration::ZERO).is_some() {}
    // SAFETY: the set is initialised.
    unsafe { libc::pthread_sigmask(libc::SIG_UNBLOCK, &set_of(PASSED_ON), ptr::null_mut()) };
}

/// Makes a write past `ulimit -f` fail with an error that can be told, and not end glwhy.
pub fn ignore_file_size_limit() {
    // SAFETY: no handler is installed.
    unsafe { libc::signal(libc::SIGXFSZ, libc::SIG_IGN) };
}

#[derive(Clone, Copy)]
pub struct Signal {
    pub number: c_int,
    /// 0 for the kernel, which sends Ctrl-C.
    pub sender: libc::pid_t,
}

/// Sleeps until something happens or the time is up. Returns a signal that is meant for the program, if one came.
pub fn wait(limit: Duration) -> Option<Signal> {
    take(PASSED_ON.into_iter().chain(WAKE_UPS), limit).filter(|signal| PASSED_ON.contains(&signal.number))
}

/// For another thread: ends the main loop's [`wait`].
pub fn wake_main_loop() {
    // SAFETY: neither call takes a pointer.
    unsafe { libc::kill(libc::getpid(), libc::SIGIO) };
}

/// Takes one of these blocked signals, if it is pending or comes in time.
pub fn take(signals: impl IntoIterator<Item = c_int>, limit: Duration) -> Option<Signal> {
    let limit = libc::timespec { tv_sec: limit.as_secs() as _, tv_nsec: limit.subsec_nanos() as _ };
    // SAFETY: the pointers are valid, and the details are plain data.
    unsafe {
        let mut details: libc::siginfo_t = mem::zeroed();
        let number = libc::sigtimedwait(&set_of(signals), &mut details, &limit);
        (number > 0).then(|| Signal { number, sender: details.si_pid() })
    }
}

/// Whether a process has this id. One that has ended exists until it is reaped.
pub fn exists(process: libc::pid_t) -> bool {
    // SAFETY: signal 0 only asks.
    let is_allowed = unsafe { libc::kill(process, 0) == 0 };
    is_allowed || std::io::Error::last_os_error().raw_os_error() == Some(libc::EPERM)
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
