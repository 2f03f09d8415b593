//! Keeps a forked child from inheriting a lock that another thread held.

use crate::{contexts, listen, reporter, sites, thread};
use std::any::Any;
use std::sync::{Mutex, TryLockError};
use std::time::Duration;

/// A lock that is held until this is dropped.
pub type Held = Option<Box<dyn Any>>;

/// Gives up after a tenth of a second: a signal handler may fork while its own thread has the lock.
pub fn hold<T>(mutex: &'static Mutex<T>) -> Held {
    for _ in 0..100 {
        match mutex.try_lock() {
            Ok(guard) => return Some(Box::new(guard)),
            Err(TryLockError::Poisoned(poisoned)) => return Some(Box::new(poisoned.into_inner())),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
        }
    }
    None
}

/// The layer's process-wide locks. Take them before a fork, and drop them after it in both processes.
pub fn hold_all() -> Vec<Held> {
    // Only the first is ever held while another is taken.
    let mut held = vec![hold(&sites::SITES), hold(&reporter::OBSERVATIONS), hold(&contexts::REGISTRY)];
    held.extend([hold(&thread::COUNTERS_IN_USE), hold(&listen::RETIRED)]);
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    held.push(hold(&crate::entry::thunks::ASSIGNED));
    held
}
