//! A quicker way to a thread's [`Flags`], where they lie at one distance from every thread's pointer.

use super::reentry::{self, Flags};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// 0 where it may differ between threads.
static DISTANCE: AtomicUsize = AtomicUsize::new(0);

/// # Safety
/// The layer must have been loaded when the process started, and not by `dlopen`.
pub unsafe fn assume() {
    DISTANCE.store(std::ptr::from_ref(reentry::flags()).expose_provenance().wrapping_sub(thread_pointer()), Relaxed);
}

#[inline(always)]
pub fn flags() -> &'static Flags {
    match DISTANCE.load(Relaxed) {
        0 => reentry::flags(),
        // SAFETY: `assume`'s promise puts this thread's flags there.
        distance => unsafe { &*std::ptr::with_exposed_provenance(thread_pointer().wrapping_add(distance)) },
    }
}

#[inline(always)]
fn thread_pointer() -> usize {
    let pointer;
    // SAFETY: the ABI keeps the thread's pointer at the start of its segment.
    unsafe { std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, readonly, preserves_flags)) };
    pointer
}
