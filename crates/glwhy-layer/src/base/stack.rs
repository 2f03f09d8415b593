//! Gives the layer's heavy work a stack that is large enough.
//!
//! A thread or a fiber may have only a few KiB to spare, and an experiment runs the driver's shader compiler. Where
//! the program's stack has room the layer stays on it, since a garbage collector that stops the thread expects that.

use super::system;
use std::cell::Cell;

/// With less than this left, work moves to the spare stack.
const NEEDED: usize = 512 << 10;
/// Only the pages that are used take memory.
const SPARE_SIZE: usize = 8 << 20;

type Bounds = (usize, usize);

thread_local! {
    static THREAD_BOUNDS: Cell<Option<Bounds>> = const { Cell::new(None) };
    static SPARE_BOUNDS: Cell<Bounds> = const { Cell::new((0, 0)) };
}

/// All heavy work starts here, so this also masks floating-point traps and keeps the thread's last error.
#[inline(always)]
pub fn with_room<R>(work: impl FnOnce() -> R) -> R {
    // Apart, so that the caller's frame does not hold the work's variables.
    #[inline(never)]
    fn run<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    let _kept = (system::mask_float_traps(), system::keep_last_error());
    if has_room() {
        return run(work);
    }
    let (mut work, mut result) = (Some(work), None);
    on_spare_stack(&mut || result = work.take().map(run));
    result.expect("the work has run")
}

#[inline(never)]
fn has_room() -> bool {
    let marker = 0_u8;
    let here = std::ptr::from_ref(std::hint::black_box(&marker)) as usize;
    let (low, high) = thread_bounds();
    (low.saturating_add(NEEDED)..high).contains(&here) || is_on_spare_stack(here)
}

#[cold]
#[inline(never)]
fn on_spare_stack(work: &mut dyn FnMut()) {
    struct Restore(Bounds);
    impl Drop for Restore {
        fn drop(&mut self) {
            SPARE_BOUNDS.set(self.0);
        }
    }
    system::on_spare_stack(SPARE_SIZE, &mut |bounds| {
        let _restore = Restore(SPARE_BOUNDS.replace(bounds));
        work();
    });
}

#[inline]
fn thread_bounds() -> Bounds {
    #[cold]
    fn find() -> Bounds {
        let bounds = system::thread_stack();
        THREAD_BOUNDS.set(Some(bounds));
        bounds
    }
    THREAD_BOUNDS.get().unwrap_or_else(find)
}

/// False for an address on a fiber's stack, which may be freed at any time.
pub fn is_on_thread_stack(address: usize) -> bool {
    let (low, high) = thread_bounds();
    (low..high).contains(&address)
}

pub fn is_on_spare_stack(address: usize) -> bool {
    let (low, high) = SPARE_BOUNDS.get();
    (low..high).contains(&address)
}

/// Walks the stack until `visit` says no.
pub fn trace(visit: impl FnMut(&backtrace::Frame) -> bool) {
    if system::WALKS_ALONE {
        backtrace::trace(visit);
    } else {
        // SAFETY: the unwinder here needs no lock.
        unsafe { backtrace::trace_unsynchronized(visit) }
    }
}

/// Walks the program's frames beyond `stack`. `visit` gets each return address, and the place where that should lie.
pub fn trace_beyond(stack: usize, mut visit: impl FnMut(usize, usize) -> bool) {
    trace(|frame| {
        // A frame's stack pointer lies just above the address that its callee returns to.
        let stored_at = (frame.sp() as usize).saturating_sub(size_of::<usize>());
        let is_inner = !frame.sp().is_null() && (stored_at <= stack || is_on_spare_stack(stored_at));
        is_inner || visit(frame.ip() as usize, stored_at)
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Wine gives no thread less than a megabyte.
    fn with_little_left<R>(work: &dyn Fn() -> R) -> R {
        let ballast = std::hint::black_box([0_u8; 8 << 10]);
        let result = if has_room() { with_little_left(work) } else { work() };
        std::hint::black_box(&ballast);
        result
    }

    #[test]
    fn work_that_needs_a_megabyte_runs_on_a_small_thread() {
        let work = || std::hint::black_box(&mut [1_u8; 1 << 20]).iter().map(|&it| usize::from(it)).sum::<usize>();
        let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
            let panicked = std::panic::catch_unwind(|| with_room(|| std::panic::resume_unwind(Box::new(()))));
            (panicked.is_err(), with_little_left(&|| with_room(work)))
        });
        assert_eq!(thread.unwrap().join().unwrap(), (true, 1 << 20));
    }
}
