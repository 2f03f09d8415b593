//! What the layer keeps for each thread.

use crate::context::Context;
use crate::contexts;
use crate::guard::lock;
use crate::host::host;
use crate::sites::SiteCache;
use glwhy_report::counters::{MAX_THREADS, ThreadCounters};
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

/// It has no destructor, so it can be used by the GL calls that other destructors make.
pub(crate) struct Flags {
    /// A stack address of the call that the layer is handling, or 0. Calls below it are not the program's own.
    inside: Cell<usize>,
    /// The word at that address, which changes once the call is no longer on the stack.
    canary: Cell<usize>,
    pub in_program_callback: Cell<bool>,
    counters: Cell<Option<&'static ThreadCounters>>,
    state: Cell<*mut Thread>,
}

pub(crate) struct Thread {
    counters_index: usize,
    pub counters: &'static ThreadCounters,
    pub sites: SiteCache,
    pub context: Option<Box<Context>>,
    pub had_context: bool,
    /// Whether its context has changed without a word from the host, which must then be asked before each call.
    pub switches_untold: bool,
}

/// Gives back the thread's context and counters when it ends.
struct Farewell;

thread_local! {
    static FLAGS: Flags = const { Flags { inside: Cell::new(0), canary: Cell::new(0), in_program_callback: Cell::new(false), counters: Cell::new(None), state: Cell::new(null_mut()) } };
    static FAREWELL: Farewell = const { Farewell };
}

pub(crate) static COUNTERS_IN_USE: Mutex<[bool; MAX_THREADS]> = Mutex::new([false; _]);

#[inline(always)]
pub(crate) fn flags() -> &'static Flags {
    // SAFETY: the value has no destructor, and `Flags` is not `Sync`, so the reference cannot leave its thread.
    FLAGS.with(|flags| unsafe { &*std::ptr::from_ref(flags) })
}

/// The layer's hold on a thread. Dropping it, also by a C++ exception, lets the next call in.
pub(crate) struct Inside(&'static Flags);

impl Flags {
    pub fn is_inside(&self) -> bool {
        self.inside.get() != 0
    }

    /// Whether the driver is running an intercepted call on this thread.
    pub fn is_in_driver(&self) -> bool {
        self.is_inside() && self.counters.get().is_some_and(|counters| counters.function_in_flight.load(Relaxed) != 0)
    }

    /// `None` if the layer is already handling a call further up this stack. One that was left by `longjmp` is not.
    #[inline(always)]
    pub fn enter(&'static self, stack: usize) -> Option<Inside> {
        // SAFETY: both are addresses of words in this thread's stack, at or above the current frame.
        let word_at = |address: usize| unsafe { (address as *const usize).read_volatile() };
        if stack < self.inside.get() && word_at(self.inside.get()) == self.canary.get() {
            return None;
        }
        self.inside.set(stack);
        self.canary.set(word_at(stack));
        self.in_program_callback.set(false);
        Some(Inside(self))
    }

    /// `None` if the layer may be handling a call.
    #[inline(always)]
    #[cfg_attr(not(all(target_arch = "x86_64", target_os = "linux")), allow(dead_code))]
    pub fn enter_idle(&'static self, stack: usize) -> Option<Inside> {
        if self.is_inside() { None } else { self.enter(stack) }
    }
}

impl Inside {
    /// `None` until there is a host.
    #[inline(always)]
    pub fn thread(&mut self) -> Option<&mut Thread> {
        if self.0.state.get().is_null() {
            self.0.state.set(Thread::new().map_or(null_mut(), Box::into_raw));
        }
        self.known_thread()
    }

    #[inline(always)]
    pub fn known_thread(&mut self) -> Option<&mut Thread> {
        // SAFETY: the state belongs to this thread, and only the one `Inside` hands out references to it.
        unsafe { self.0.state.get().as_mut() }
    }

    /// Lets the host call back into the layer.
    pub fn suspended(&mut self, work: impl FnOnce()) {
        let (stack, canary) = (self.0.inside.replace(0), self.0.canary.get());
        work();
        self.0.inside.set(stack);
        self.0.canary.set(canary);
    }
}

impl Drop for Inside {
    #[inline(always)]
    fn drop(&mut self) {
        self.0.inside.set(0);
    }
}

impl Thread {
    #[cold]
    fn new() -> Option<Box<Self>> {
        let counters = host()?.counters;
        let _ = FAREWELL.try_with(|_| ());
        let mut in_use = lock(&COUNTERS_IN_USE);
        let counters_index = in_use.iter().position(|used| !used).unwrap_or(MAX_THREADS - 1);
        in_use[counters_index] = true;
        let counters = &counters.threads[counters_index];
        flags().counters.set(Some(counters));
        Some(Box::new(Self {
            counters_index,
            counters,
            sites: SiteCache::default(),
            context: None,
            had_context: false,
            switches_untold: false,
        }))
    }
}

/// Gives the new count.
#[inline(always)]
pub(crate) fn count_call(counters: &ThreadCounters) -> u64 {
    let calls = counters.calls.load(Relaxed) + 1;
    counters.calls.store(calls, Relaxed);
    calls
}

impl Drop for Farewell {
    fn drop(&mut self) {
        // The main thread's destructors run before those of static objects, which often still make GL calls.
        #[cfg(target_os = "linux")]
        // SAFETY: neither call has a precondition.
        if unsafe { libc::gettid() == libc::getpid() } {
            return;
        }
        if flags().is_inside() {
            return;
        }
        // SAFETY: the pointer came from `Box::into_raw`, and nothing borrows it while no call is being handled.
        let thread = unsafe { flags().state.replace(null_mut()).as_mut().map(|thread| Box::from_raw(thread)) };
        if let Some(mut thread) = thread {
            lock(&COUNTERS_IN_USE)[thread.counters_index] = false;
            contexts::park(thread.context.take());
        }
    }
}

/// Runs `work` with this thread's state, unless the layer is already at work further up the stack.
#[inline(never)]
pub(crate) fn with_thread<R>(work: impl FnOnce(&mut Thread) -> R) -> Option<R> {
    let marker = 0x676C_7768_usize;
    let mut inside = flags().enter(std::ptr::from_ref(std::hint::black_box(&marker)) as usize)?;
    inside.thread().map(work)
}

/// Runs `work` so that the GL and window-system calls that it makes pass straight through.
#[inline(never)]
pub fn unobserved<R>(work: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn below<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
    let marker = 0x676C_7768_usize;
    let _inside = flags().enter(std::ptr::from_ref(std::hint::black_box(&marker)) as usize);
    below(work)
}
