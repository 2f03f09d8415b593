//! Waits for another process to change a word of the shared memory.

pub use platform::{sleep_on, wake};

#[cfg(target_os = "linux")]
mod platform {
    use std::sync::atomic::AtomicU32;
    use std::time::Duration;

    /// Sleeps while the word holds `value`, until a [`wake`] from any process or the end of the time.
    pub fn sleep_on(word: &AtomicU32, value: u32, limit: Duration) {
        let limit = libc::timespec { tv_sec: limit.as_secs() as _, tv_nsec: limit.subsec_nanos() as _ };
        // SAFETY: both pointers are valid for the call, which only reads them.
        unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAIT, value, &raw const limit) };
    }

    pub fn wake(word: &AtomicU32) {
        // SAFETY: the call only uses the word's address as a key.
        unsafe { libc::syscall(libc::SYS_futex, word.as_ptr(), libc::FUTEX_WAKE, i32::MAX) };
    }
}

/// Windows waits on an address only within a process, and an event would be a handle in the program, so this polls.
#[cfg(windows)]
mod platform {
    use std::sync::atomic::{AtomicU32, Ordering::Acquire};
    use std::time::{Duration, Instant};

    /// An answer usually comes at once, so the pauses start short and grow.
    const PAUSES: (Duration, Duration) = (Duration::from_micros(500), Duration::from_millis(16));

    pub fn sleep_on(word: &AtomicU32, value: u32, limit: Duration) {
        let start = Instant::now();
        while word.load(Acquire) == value && start.elapsed() < limit {
            std::thread::sleep(start.elapsed().clamp(PAUSES.0, PAUSES.1));
        }
    }

    pub fn wake(_word: &AtomicU32) {}
}
