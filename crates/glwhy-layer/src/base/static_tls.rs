//! A quicker way to a thread's [`Flags`], where they lie at one distance from every thread's pointer.

use super::reentry::{self, Flags};
use super::system::thread_pointer;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// 0 where it may differ between threads.
static DISTANCE: AtomicUsize = AtomicUsize::new(0);

/// # Safety
/// The layer must have been loaded when the process started, and not by `dlopen`.
pub unsafe fn assume() {
    let flags = std::ptr::from_ref(reentry::flags()).expose_provenance();
    DISTANCE.store(thread_pointer().map_or(0, |pointer| flags.wrapping_sub(pointer)), Relaxed);
}

#[inline(always)]
pub fn flags() -> &'static Flags {
    match (thread_pointer(), DISTANCE.load(Relaxed)) {
        (None, _) | (_, 0) => reentry::flags(),
        // SAFETY: `assume`'s promise puts this thread's flags there.
        (Some(pointer), distance) => unsafe { &*std::ptr::with_exposed_provenance(pointer.wrapping_add(distance)) },
    }
}
