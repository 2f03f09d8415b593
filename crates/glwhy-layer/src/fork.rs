//! Keeps a forked child from inheriting a lock that another thread held.

use crate::analysis::target;
use crate::base::{host, locks, sites};
use crate::tracker::debug_output;
use crate::{dispatch, report};
pub use locks::{Held, hold, keep, lock, release_kept, wait_for};

/// All of the layer's locks. [`keep`] them before a fork, and release them after it in both processes.
pub fn hold_all() -> Vec<Held> {
    // A lock comes before any that may be taken while it is held.
    let mut held = vec![hold(&dispatch::REGISTRY), hold(&dispatch::COUNTERS_IN_USE), hold(&debug_output::RETIRED)];
    held.extend(locks::hold_shared());
    held.extend([hold(&sites::SITES), hold(&report::OBSERVATIONS), hold(&host::CUTS_SAID), hold(&target::STRINGS)]);
    held
}
