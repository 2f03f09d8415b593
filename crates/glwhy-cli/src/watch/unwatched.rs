//! Looks for processes of the program's that use a GL driver without being watched.
//!
//! Such a process tells nothing, so only a look from outside finds it, and one that ends between two looks is missed.

use super::family::Family;
use super::procfs;
use crate::launch;
use glwhy_protocol::{RUN_FOLDER_VARIABLE, channel};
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

/// libglvnd loads a vendor's library only when the program opens a display. NVIDIA's also serves Vulkan, without libglvnd.
fn is_unwatched(id: i32) -> bool {
    let files = procfs::mapped_files(id);
    let has = |start: &str| files.iter().any(|name| name.starts_with(start));
    // A launcher may pass on LD_PRELOAD alone. The environment is not proof by itself, since a program may overwrite it.
    let is_cut_off = || {
        !has(channel::system::FILE_NAME)
            && procfs::environment_lacks(id, RUN_FOLDER_VARIABLE)
            && procfs::lacks_segment_of_size(id, channel::SIZE)
    };
    has("libGLdispatch.") && (has("libEGL_") || has("libGLX_")) && (!has(launch::LIBRARY_NAME_START) || is_cut_off())
}
