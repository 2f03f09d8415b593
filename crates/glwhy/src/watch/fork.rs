//! Keeps a forked child from inheriting a lock that another thread held.

use super::{capture, contexts, output, session};
use glwhy_layer::PanicGuard;
use glwhy_layer::fork::{self, Held};
use std::sync::{Mutex, Once, RwLock, TryLockError};
use std::time::Duration;

pub(super) fn register_handlers() {
    static ONCE: Once = Once::new();
    // SAFETY: the handlers are plain functions of this crate, and do not unwind.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(after_fork)) });
}

extern "C" fn before_fork() {
    PanicGuard::new("preparing a fork").run(|| fork::keep(hold_all()));
}

extern "C" fn after_fork() {
    PanicGuard::new("ending a fork").run(fork::release_kept);
}

fn hold_all() -> Vec<Held> {
    let hold_slow_locks = || [hold_patiently(&session::SESSION), hold_patiently(&capture::RESOLVING)];
    // A thread may wait for these with one of the layer's locks in hand, for longer than the layer would wait for that.
    drop(hold_slow_locks());
    let mut held = fork::hold_all();
    held.extend([fork::hold(&contexts::HOLDERS), hold_for_writing(&output::OUTPUT)]);
    held.extend(hold_slow_locks());
    held
}

/// For a lock that is held while debug info is read, which can take seconds.
fn hold_patiently<T>(mutex: &'static Mutex<T>) -> Held {
    (0..50).find_map(|_| fork::hold(mutex))
}

/// Gives up after a tenth of a second: the program's callback may fork while its own thread has the lock.
fn hold_for_writing<T>(lock: &'static RwLock<T>) -> Held {
    for _ in 0..100 {
        match lock.try_write() {
            Ok(guard) => return Some(Box::new(guard)),
            Err(TryLockError::Poisoned(poisoned)) => return Some(Box::new(poisoned.into_inner())),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    None
}
