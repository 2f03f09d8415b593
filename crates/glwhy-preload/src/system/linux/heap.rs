//! A heap of this library's own.
//!
//! In the program's heap, the record of each object would lie between the driver's, and slow the driver down.

use dlmalloc::Dlmalloc;
use glwhy_layer::fork;
use std::alloc::{GlobalAlloc, Layout};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

type Guard = MutexGuard<'static, Dlmalloc>;

static HEAP: Mutex<Dlmalloc> = Mutex::new(Dlmalloc::new());

thread_local!(static HELD_OVER_FORK: Cell<Option<ManuallyDrop<Guard>>> = const { Cell::new(None) });

/// Has `fork` hold the heap's lock. Call it before registering a fork handler that allocates, so that this runs last.
pub fn hold_over_forks() {
    static ONCE: Once = Once::new();
    // SAFETY: the handlers are plain functions of this library, which is never unloaded.
    ONCE.call_once(|| _ = unsafe { libc::pthread_atfork(Some(hold), Some(release), Some(release)) });
}

extern "C" fn hold() {
    HELD_OVER_FORK.set(fork::wait_for(&HEAP).map(ManuallyDrop::new));
}

extern "C" fn release() {
    drop(HELD_OVER_FORK.take().map(ManuallyDrop::into_inner));
}

fn heap() -> Guard {
    HEAP.try_lock().ok().unwrap_or_else(|| {
        // This may be a GL call from a fork handler of the program's.
        release();
        HEAP.lock().unwrap_or_else(PoisonError::into_inner)
    })
}

struct OwnHeap;

#[global_allocator]
static ALLOCATOR: OwnHeap = OwnHeap;

// SAFETY: each function passes its caller's promises on to the one of `Dlmalloc` that asks for the same.
unsafe impl GlobalAlloc for OwnHeap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { heap().malloc(layout.size(), layout.align()) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { heap().free(block, layout.size(), layout.align()) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: as above.
        unsafe { heap().realloc(block, layout.size(), layout.align(), size) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        unsafe { heap().calloc(layout.size(), layout.align()) }
    }
}
