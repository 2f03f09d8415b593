//! Numbers that the layer keeps where its collector can read them, even after the program has died.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

/// The observations whose counts are kept here. Later ones are counted by [`Event::Counted`](crate::events::Event).
pub const COUNTED_IN_PLACE: usize = 4096;
/// Threads that have counters of their own at one time. Any more share the last.
pub const MAX_THREADS: usize = 256;

/// One process's counters. All zeros is the initial value, so new pages can be mapped as one.
#[repr(C)]
pub struct Counters {
    pub process_id: AtomicU64,
    pub frames: AtomicU64,
    /// Raising it makes each thread's next GL call take the long path, and tell the layer's host.
    pub notices: AtomicU64,
    /// The [window](crate::inspection) that the command wants a picture of, or 0. The layer takes the request back.
    pub preview_wanted: AtomicU32,
    /// The window whose next frame the command wants held, or 0.
    pub hold_wanted: AtomicU32,
    pub threads: [ThreadCounters; MAX_THREADS],
    /// How often each observation was made.
    pub counts: [AtomicU64; COUNTED_IN_PLACE],
}

/// Aligned so that no two threads write to one cache line.
#[repr(C, align(64))]
pub struct ThreadCounters {
    pub calls: AtomicU64,
    /// One more than the registry index of the function that the driver is running for the program, or 0.
    pub function_in_flight: AtomicU32,
    pub site_in_flight: AtomicU32,
}

impl Counters {
    pub const fn new() -> Self {
        Self {
            process_id: AtomicU64::new(0),
            frames: AtomicU64::new(0),
            notices: AtomicU64::new(0),
            preview_wanted: AtomicU32::new(0),
            hold_wanted: AtomicU32::new(0),
            threads: [const {
                ThreadCounters {
                    calls: AtomicU64::new(0),
                    function_in_flight: AtomicU32::new(0),
                    site_in_flight: AtomicU32::new(0),
                }
            }; MAX_THREADS],
            counts: [const { AtomicU64::new(0) }; COUNTED_IN_PLACE],
        }
    }

    pub fn copy_from(&self, other: &Self) {
        fn wide(it: &Counters) -> impl Iterator<Item = &AtomicU64> {
            let calls = it.threads.iter().map(|thread| &thread.calls);
            [&it.process_id, &it.frames, &it.notices].into_iter().chain(calls).chain(&it.counts)
        }
        fn narrow(it: &Counters) -> impl Iterator<Item = &AtomicU32> {
            let in_flight = it.threads.iter().flat_map(|thread| [&thread.function_in_flight, &thread.site_in_flight]);
            [&it.preview_wanted, &it.hold_wanted].into_iter().chain(in_flight)
        }
        wide(self).zip(wide(other)).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
        narrow(self).zip(narrow(other)).for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
    }

    pub fn clear(&self) {
        static ZEROS: Counters = Counters::new();
        self.copy_from(&ZEROS);
    }

    pub fn calls(&self) -> u64 {
        self.threads.iter().map(|thread| thread.calls.load(Relaxed)).sum()
    }
}

impl Default for Counters {
    fn default() -> Self {
        Self::new()
    }
}
