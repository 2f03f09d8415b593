//! Looks for processes of the program's that use a GL driver without being watched.
//!
//! Such a process tells nothing, so only a look from outside finds it, and one that ends between two looks is missed.

use crate::system::family::Family;
use crate::system::processes::is_unwatched;
use std::collections::BTreeSet;
use std::time::{Duration, Instant};

/// The pause between two looks is a tenth of the run so far, within these bounds.
const PAUSES: (Duration, Duration) = (Duration::from_millis(50), Duration::from_secs(1));

pub struct Unwatched {
    started: Instant,
    next_look: Instant,
    pub names: BTreeSet<String>,
}

impl Unwatched {
    pub fn new() -> Self {
        let started = Instant::now();
        Self { started, next_look: started + PAUSES.0, names: BTreeSet::new() }
    }

    pub fn look_if_due(&mut self, family: &Family) {
        if Instant::now() >= self.next_look {
            let found = family.members().into_iter().filter(|member| is_unwatched(member.id));
            self.names.extend(found.map(|member| member.name));
            self.next_look = Instant::now() + (self.started.elapsed() / 10).clamp(PAUSES.0, PAUSES.1);
        }
    }
}
