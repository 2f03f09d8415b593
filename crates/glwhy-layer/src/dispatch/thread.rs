//! What the layer keeps for each thread.

use super::context::Context;
use super::registry;
use crate::base::guard::PanicGuard;
use crate::base::host::host;
use crate::base::locks::lock;
use crate::base::reentry::{Entered, entered, flags};
use crate::base::sites::SiteCache;
use crate::base::stack::with_room;
use crate::base::system;
use glwhy_protocol::counters::{MAX_THREADS, ThreadCounters};
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

static GUARD: PanicGuard = PanicGuard::new("threads");

pub struct Thread {
    counters_index: usize,
    pub counters: &'static ThreadCounters,
    pub sites: SiteCache,
    pub context: Option<Box<Context>>,
    pub had_context: bool,
    /// Whether its context has changed without a word from the host, which must then be asked before each call.
    pub switches_untold: bool,
}

/// Gives back the thread's context and counters when it ends.
struct ThreadExitGuard;

thread_local! {
    static EXIT_GUARD: ThreadExitGuard = const { ThreadExitGuard };
}

pub static COUNTERS_IN_USE: Mutex<[bool; MAX_THREADS]> = Mutex::new([false; _]);

impl Thread {
    /// `None` until there is a host.
    #[inline(always)]
    pub fn of(entered: &mut Entered) -> Option<&mut Self> {
        if entered.flags().state.get().is_null() {
            entered.flags().state.set(Self::allocate());
        }
        Self::known(entered)
    }

    #[inline(always)]
    pub fn known(entered: &mut Entered) -> Option<&mut Self> {
        // SAFETY: the state belongs to this thread, and only the one `Entered` hands out references to it.
        unsafe { entered.flags().state.get().cast::<Self>().as_mut() }
    }

    #[cold]
    #[inline(never)]
    fn allocate() -> *mut () {
        let make = || {
            let counters = host()?.counters;
            let _ = EXIT_GUARD.try_with(|_| ());
            let mut in_use = lock(&COUNTERS_IN_USE);
            let counters_index = in_use.iter().position(|used| !used).unwrap_or(MAX_THREADS - 1);
            in_use[counters_index] = true;
            let (counters, sites) = (&counters.threads[counters_index], SiteCache::default());
            flags().counters.set(Some(counters));
            Some(Box::new(Self {
                counters_index,
                counters,
                sites,
                context: None,
                had_context: false,
                switches_untold: false,
            }))
        };
        GUARD.run(|| with_room(make)).flatten().map_or(null_mut(), |thread| Box::into_raw(thread).cast())
    }
}

/// Gives the new count.
#[inline(always)]
pub fn count_call(counters: &ThreadCounters) -> u64 {
    let calls = counters.calls.load(Relaxed) + 1;
    counters.calls.store(calls, Relaxed);
    calls
}

impl Drop for ThreadExitGuard {
    fn drop(&mut self) {
        if system::is_last_thread() {
            return;
        }
        let end = |entered: Entered| {
            let state = entered.flags().state.replace(null_mut()).cast::<Thread>();
            // SAFETY: the pointer came from `Box::into_raw`, and nothing borrows it while no call is being handled.
            let mut thread = (!state.is_null()).then(|| unsafe { Box::from_raw(state) })?;
            lock(&COUNTERS_IN_USE)[thread.counters_index] = false;
            with_room(|| registry::park(thread.context.take()));
            Some(())
        };
        GUARD.run(|| entered(|entered| entered.and_then(end)));
    }
}

/// Runs `work` with this thread's state, unless the layer is already at work among the callers.
pub fn with_thread<R>(work: impl FnOnce(&mut Thread) -> R) -> Option<R> {
    entered(|entered| Thread::of(&mut entered?).map(|thread| with_room(|| work(thread))))
}
