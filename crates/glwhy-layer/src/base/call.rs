//! A call of the program's, while the layer handles it.

use super::sites::{self, Caller, Visit};
use glwhy_checks::Call;
use glwhy_gl::Func;
use glwhy_protocol::counters::ThreadCounters;
use glwhy_report::SiteId;
use std::sync::atomic::Ordering::Relaxed;

/// Makes the intercepted call, with the program's own arguments. It can be made more than once.
#[derive(Clone, Copy)]
pub struct Forward {
    pub real: usize,
    pub arguments: *const u64,
    pub invoke: unsafe fn(usize, *const u64) -> u64,
}

impl Forward {
    /// # Safety
    /// The intercepted call must not have returned yet.
    #[inline(always)]
    pub unsafe fn run(self) -> u64 {
        // SAFETY: the wrapper paired `invoke` with the arguments, which live as long as its frame.
        unsafe { (self.invoke)(self.real, self.arguments) }
    }

    /// The same, and leaves word of the call in case the program dies there.
    ///
    /// # Safety
    /// As for [`Self::run`].
    #[inline(always)]
    pub unsafe fn run_noted(self, counters: &ThreadCounters, func: Func, site: SiteId) -> u64 {
        struct InFlight<'a>(&'a ThreadCounters);
        impl Drop for InFlight<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.function_in_flight.store(0, Relaxed);
            }
        }
        counters.site_in_flight.store(site.0, Relaxed);
        counters.function_in_flight.store(func as u32 + 1, Relaxed);
        let _in_flight = InFlight(counters);
        // SAFETY: the caller's promise.
        unsafe { self.run() }
    }
}

#[derive(Clone, Copy)]
pub struct InterceptedCall<'a> {
    pub call: Call<'a>,
    pub caller: Caller,
    pub visit: Visit,
    pub forward: Forward,
}

impl InterceptedCall<'_> {
    /// Calls the driver.
    #[inline(always)]
    pub fn run(&self, counters: &ThreadCounters) -> u64 {
        // SAFETY: an `InterceptedCall` exists only during its call.
        unsafe { self.forward.run_noted(counters, self.call.function.func, self.visit.site) }
    }

    /// The site, even where the budget for stack walks is spent.
    pub fn exact_site(&self) -> SiteId {
        if self.visit.is_whole { self.visit.site } else { sites::walk_from(self.caller) }
    }
}
