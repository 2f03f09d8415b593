//! Gives the layer's heavy work a stack that is large enough.
//!
//! A thread or a fiber may have only a few KiB to spare, and an experiment runs the driver's shader compiler. Where
//! the program's stack has room the layer stays on it, since a garbage collector that stops the thread expects that.

use super::float_traps;
pub use platform::{is_on_spare_stack, is_on_thread_stack};

/// All heavy work starts here, so this also masks floating-point traps.
#[inline(always)]
pub fn with_room<R>(work: impl FnOnce() -> R) -> R {
    let _masked = float_traps::mask();
    platform::with_room(work)
}

/// Walks the stack until `visit` says no.
pub fn trace(visit: impl FnMut(&backtrace::Frame) -> bool) {
    if cfg!(unix) {
        // SAFETY: the unwinder here needs no lock, and a child that is forked during a walk would inherit one.
        unsafe { backtrace::trace_unsynchronized(visit) }
    } else {
        backtrace::trace(visit);
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use corosensei::stack::{DefaultStack, Stack};
    use std::cell::Cell;

    /// With less than this left, work moves to the spare stack.
    const NEEDED: usize = 512 << 10;
    /// Only the pages that are used take memory.
    const SPARE_SIZE: usize = 8 << 20;

    type Bounds = (usize, usize);

    thread_local! {
        static THREAD_BOUNDS: Cell<Option<Bounds>> = const { Cell::new(None) };
        static SPARE_BOUNDS: Cell<Bounds> = const { Cell::new((0, 0)) };
        static SPARE: Cell<Option<DefaultStack>> = const { Cell::new(None) };
    }

    #[inline]
    fn thread_bounds() -> Bounds {
        THREAD_BOUNDS.get().unwrap_or_else(find_thread_bounds)
    }

    /// Empty if the system will not tell.
    #[cold]
    fn find_thread_bounds() -> Bounds {
        let (mut attributes, mut low, mut size) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
        // SAFETY: the attributes are read and destroyed only once they have been filled in.
        unsafe {
            if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                libc::pthread_attr_getstack(attributes.as_ptr(), &mut low, &mut size);
                libc::pthread_attr_destroy(attributes.as_mut_ptr());
            }
        }
        let bounds = (low as usize, low as usize + size);
        THREAD_BOUNDS.set(Some(bounds));
        bounds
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

    #[inline(always)]
    pub fn with_room<R>(work: impl FnOnce() -> R) -> R {
        // Apart, so that the caller's frame does not hold the work's variables.
        #[inline(never)]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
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
        let kept = SPARE.try_with(Cell::take).ok().flatten();
        let Some(mut stack) = kept.or_else(|| DefaultStack::new(SPARE_SIZE).ok()) else { return work() };
        let earlier = SPARE_BOUNDS.replace((stack.limit().get(), stack.base().get()));
        let outcome = corosensei::on_stack(&mut stack, || std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)));
        SPARE_BOUNDS.set(earlier);
        let _ = SPARE.try_with(|spare| spare.set(Some(stack)));
        outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic));
    }

    #[cfg(test)]
    mod tests {
        use super::*;

        #[test]
        fn work_that_needs_a_megabyte_runs_on_a_small_thread() {
            let work = || std::hint::black_box(&mut [1_u8; 1 << 20]).iter().map(|&it| usize::from(it)).sum::<usize>();
            let thread = std::thread::Builder::new().stack_size(64 << 10).spawn(move || {
                let panicked = std::panic::catch_unwind(|| with_room(|| std::panic::resume_unwind(Box::new(()))));
                (panicked.is_err(), with_room(work))
            });
            assert_eq!(thread.unwrap().join().unwrap(), (true, 1 << 20));
        }
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    pub fn is_on_thread_stack(_address: usize) -> bool {
        true
    }

    pub fn is_on_spare_stack(_address: usize) -> bool {
        false
    }

    #[inline(always)]
    pub fn with_room<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}
