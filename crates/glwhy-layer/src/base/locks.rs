//! Locks, and holding them across a fork so that the child inherits none that another thread had.
//!
//! No lock of the layer's is held during a GL call, a window-system call or a rule. Any of those may wait for another
//! thread of the program's, which may be waiting to record a call.

use std::any::Any;
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError, Weak};
use std::time::Duration;

/// Locks even after a panic: what the layer guards is history, which is still of use when it is a little stale.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.try_lock().ok().unwrap_or_else(|| lock_contended(mutex))
}

#[cold]
fn lock_contended<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    if super::system::has_lost_threads() {
        // It would never be free. The guard around this switches its part off, and the program's call goes through.
        std::panic::resume_unwind(Box::new(()));
    }
    release_kept();
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

// It has no destructor, since registering one takes the dynamic loader's lock.
thread_local!(static KEPT: Cell<ManuallyDrop<Vec<Held>>> = const { Cell::new(ManuallyDrop::new(Vec::new())) });

/// Keeps locks until this thread calls [`release_kept`], or would wait in [`lock`]. The program's own fork handlers
/// may run meanwhile, and make GL calls.
pub fn keep(held: Vec<Held>) {
    drop(ManuallyDrop::into_inner(KEPT.replace(ManuallyDrop::new(held))));
}

pub fn release_kept() {
    keep(Vec::new());
}

/// A lock that is held until this is dropped.
pub type Held = Option<Box<dyn Any>>;

pub fn hold<T>(mutex: &'static Mutex<T>) -> Held {
    wait_for(mutex).map(|guard| Box::new(guard) as _)
}

/// Gives up after a tenth of a second: a signal handler may fork while its own thread has the lock.
pub fn wait_for<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    for _ in 0..2000 {
        match mutex.try_lock() {
            Ok(guard) => return Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => return Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_micros(50)),
        }
    }
    None
}

/// A value that threads share, whose lock [`hold_shared`] knows of.
pub struct Shared<T>(Arc<Mutex<T>>);

trait Holdable: Send + Sync {
    fn hold(self: Arc<Self>) -> Held;
}

impl<T: Send + 'static> Holdable for Mutex<T> {
    fn hold(self: Arc<Self>) -> Held {
        // SAFETY: the pair keeps the mutex alive, and drops the guard first.
        let mutex = unsafe { &*Arc::as_ptr(&self) };
        Some(Box::new((wait_for(mutex)?, self)))
    }
}

static ALL_SHARED: Mutex<Vec<Weak<dyn Holdable>>> = Mutex::new(Vec::new());

/// The lock of every [`Shared`] value. None of these is taken while another is held.
pub fn hold_shared() -> Vec<Held> {
    let Some(all) = wait_for(&ALL_SHARED) else { return Vec::new() };
    let mut held: Vec<Held> = all.iter().filter_map(Weak::upgrade).map(Holdable::hold).collect();
    held.push(Some(Box::new(all)));
    held
}

impl<T> Shared<T> {
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        lock(&self.0)
    }

    pub fn mutex(&self) -> &Mutex<T> {
        &self.0
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: Default + Send + 'static> Default for Shared<T> {
    fn default() -> Self {
        let value = Arc::<Mutex<T>>::default();
        let mut all = lock(&ALL_SHARED);
        if all.len() == all.capacity() {
            all.retain(|other| other.strong_count() > 0);
        }
        all.push(Arc::downgrade(&value) as _);
        Self(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shared_value_is_held_until_the_holds_are_dropped() {
        let values: Vec<Shared<u8>> = (0..20).map(|_| Shared::default()).collect();
        let held = hold_shared();
        assert!(values.iter().all(|value| value.mutex().try_lock().is_err()));
        drop(held);
        assert!(values.iter().all(|value| value.mutex().try_lock().is_ok()));
    }
}
