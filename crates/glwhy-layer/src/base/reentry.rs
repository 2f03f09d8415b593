//! Tells the program's own GL calls from those that are made while the layer handles another.
//!
//! A call in progress leaves a marker: an address in its stack frame. The call may never return, because of `longjmp`
//! or a switch of fibers, so a marker counts only while that frame is still among the callers.

use super::{memory, stack, system};
use glwhy_protocol::counters::ThreadCounters;
use std::cell::Cell;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::Relaxed;

/// A call further than this from the marker is on another fiber's stack.
const DEEPEST_NESTING: usize = 1 << 20;

/// It has no destructor, so it can be used by the GL calls that other destructors make.
pub struct Flags {
    /// 0 while no call is in progress.
    marker: Cell<usize>,
    /// The word at the marker, which changes once its frame is gone.
    canary: Cell<usize>,
    /// The marker of the program's debug callback, if that is running.
    callback: Cell<usize>,
    /// Whether that callback has made no GL call yet.
    is_callback_idle: Cell<bool>,
    pub counters: Cell<Option<&'static ThreadCounters>>,
    /// The dispatcher's state for this thread. It lies here so that a call looks up one thread-local only.
    pub state: Cell<*mut ()>,
    /// The same while calls may take the short path, and else null.
    steady: Cell<*mut ()>,
}

thread_local! {
    static FLAGS: Flags = const {
        Flags {
            marker: Cell::new(0),
            canary: Cell::new(0),
            callback: Cell::new(0),
            is_callback_idle: Cell::new(false),
            counters: Cell::new(None),
            state: Cell::new(null_mut()),
            steady: Cell::new(null_mut()),
        }
    };
}

#[inline(always)]
pub fn flags() -> &'static Flags {
    // SAFETY: the value has no destructor, and `Flags` is not `Sync`, so the reference cannot leave its thread.
    FLAGS.with(|flags| unsafe { &*std::ptr::from_ref(flags) })
}

/// The layer's hold on a thread. Dropping it, also by a C++ exception, lets the next call in.
pub struct Entered(&'static Flags);

impl Flags {
    pub fn is_inside(&self) -> bool {
        self.marker.get() != 0
    }

    /// Whether the driver is running an intercepted call on this thread.
    pub fn is_in_driver(&self) -> bool {
        self.is_inside() && self.counters.get().is_some_and(|counters| counters.function_in_flight.load(Relaxed) != 0)
    }

    /// Whether this is the first GL call from the program's debug callback. Ask it of nested calls only.
    pub fn is_first_call_of_callback(&self) -> bool {
        self.callback.get() == self.marker.get() && self.is_callback_idle.replace(false)
    }

    /// `None` if the layer is handling a call among the callers. `stack` is the address of a word in a live frame.
    #[inline(always)]
    pub fn enter(&'static self, stack: usize) -> Option<Entered> {
        (!self.is_inside() || !self.is_nested(stack)).then(|| {
            self.steady.set(null_mut());
            // SAFETY: `stack` is the address of a word in a live frame.
            self.mark(stack, unsafe { (stack as *const usize).read_volatile() })
        })
    }

    /// Gives the state too, if the last to enter declared it steady and has left. `word` is the one at `stack`.
    #[inline(always)]
    pub fn enter_steady(&'static self, stack: usize, word: usize) -> Option<(Entered, NonNull<()>)> {
        let state = NonNull::new(self.steady.get()).filter(|_| !self.is_inside())?;
        Some((self.mark(stack, word), state))
    }

    #[inline(always)]
    fn mark(&'static self, stack: usize, word: usize) -> Entered {
        self.marker.set(stack);
        self.canary.set(word);
        Entered(self)
    }

    #[cold]
    #[inline(never)]
    fn is_nested(&self, stack: usize) -> bool {
        let marker = self.marker.get();
        if stack::is_on_spare_stack(stack) && !stack::is_on_spare_stack(marker) {
            return true;
        } else if system::NAMES_FRAMES && self.callback.get() == marker {
            // The program's code may have jumped out and left the frame's words intact, so only the unwinder can tell.
            let is_running = stack::with_room(is_called_by_callback);
            if !is_running {
                self.callback.set(0);
            }
            return is_running;
        }
        let word = || match stack::is_on_thread_stack(marker) || stack::is_on_spare_stack(marker) {
            // SAFETY: these two stacks live as long as the thread.
            true => Some(unsafe { (marker as *const usize).read_volatile() }),
            false if marker - stack > DEEPEST_NESTING => None,
            false => match memory::read(marker as u64, size_of::<usize>()) {
                Some(bytes) => bytes.try_into().ok().map(usize::from_ne_bytes),
                None => Some(self.canary.get()),
            },
        };
        stack < marker && word() == Some(self.canary.get())
    }
}

impl Entered {
    #[inline(always)]
    pub fn flags(&self) -> &'static Flags {
        self.0
    }

    /// Lets calls take the short path until the next [`Flags::enter`].
    #[inline(always)]
    pub fn declare_steady(&self, is_steady: bool) {
        self.0.steady.set(if is_steady { self.0.state.get() } else { null_mut() });
    }

    /// Lets the host call back into the layer.
    pub fn suspended(&mut self, work: impl FnOnce()) {
        let (marker, canary) = (self.0.marker.replace(0), self.0.canary.get());
        work();
        self.0.marker.set(marker);
        self.0.canary.set(canary);
    }
}

impl Drop for Entered {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.marker.set(0);
    }
}

/// Runs `work` in a frame below a marker. It gets `None` if the layer is already at work among the callers.
#[inline(never)]
pub fn entered<R>(work: impl FnOnce(Option<Entered>) -> R) -> R {
    #[inline(never)]
    fn below<R>(work: impl FnOnce(Option<Entered>) -> R, entered: Option<Entered>) -> R {
        work(entered)
    }
    let marker = 0x676C_7768_usize;
    let result = below(work, flags().enter(std::ptr::from_ref(std::hint::black_box(&marker)) as usize));
    std::hint::black_box(&marker);
    result
}

/// Runs `work` so that the GL and window-system calls that it makes pass straight through.
pub fn unobserved<R>(work: impl FnOnce() -> R) -> R {
    entered(|_entered| work())
}

/// Runs the program's debug callback, whose GL calls pass straight through. It may throw, jump or switch fibers.
#[inline(never)]
pub fn run_callback(callback: &dyn Fn()) {
    struct Restore([usize; 3]);
    impl Drop for Restore {
        // Not inlined, since a fiber may come back on another thread.
        #[inline(never)]
        fn drop(&mut self) {
            let (flags, [marker, canary, callback]) = (flags(), self.0);
            flags.marker.set(marker);
            flags.canary.set(canary);
            flags.callback.set(callback);
        }
    }
    let (flags, marker) = (flags(), 0x676C_7768_usize);
    let address = std::ptr::from_ref(std::hint::black_box(&marker)) as usize;
    let _restore =
        Restore([flags.marker.replace(address), flags.canary.replace(marker), flags.callback.replace(address)]);
    flags.is_callback_idle.set(true);
    callback();
}

fn is_called_by_callback() -> bool {
    let mut is_found = false;
    stack::trace(|frame| {
        is_found = std::ptr::addr_eq(frame.symbol_address(), run_callback as *const ());
        !is_found
    });
    is_found
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;
    use corosensei::{Coroutine, Yielder};

    fn is_programs_own() -> bool {
        entered(|entered| entered.is_some())
    }

    #[test]
    fn a_call_is_nested_only_while_another_is_among_its_callers() {
        assert!(is_programs_own());
        assert!(!unobserved(is_programs_own));
        run_callback(&|| assert!(!is_programs_own() && flags().is_first_call_of_callback()));
        assert!(is_programs_own());
    }

    #[test]
    fn a_fiber_that_was_left_in_mid_call_blocks_nothing_even_once_its_stack_is_gone() {
        let ways: [fn(&dyn Fn()); 2] = [run_callback, |work| unobserved(work)];
        for way in ways {
            let mut fiber = Coroutine::new(move |yielder: &Yielder<(), ()>, ()| way(&|| yielder.suspend(())));
            fiber.resume(());
            // SAFETY: the frames that are abandoned own nothing.
            unsafe { fiber.force_reset() };
            drop(fiber);
            assert!(flags().is_inside());
            assert_eq!(Coroutine::new(|_: &Yielder<(), ()>, ()| is_programs_own()).resume(()).as_return(), Some(true));
        }
    }
}
