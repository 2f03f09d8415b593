//! What this process has told the command, as far as it still holds.
//!
//! A forked child tells it again, since it goes on using its parent's ids. The `glwhy` library reads it for captures.

use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::{Event, Seen};
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

/// Past this, a capture's findings name no shader file.
const MOST_SOURCE_BYTES: usize = 16 << 20;

#[derive(Default)]
pub struct Journal {
    /// The events that give addresses, sites and shaders' lines their meaning.
    definitions: Vec<Event>,
    /// The last word on each observation.
    observations: BTreeMap<u32, Event>,
    /// The counts that have no place in the counters.
    counts: BTreeMap<u32, u64>,
    source_bytes: usize,
}

impl Journal {
    pub fn record(&mut self, mut event: Event) {
        match &mut event {
            Event::Started(_)
            | Event::Module { .. }
            | Event::Unloaded { .. }
            | Event::Site { .. }
            | Event::Opened(_) => {
                self.definitions.push(event);
            }
            Event::Report(id, observation) | Event::Hold(id, observation) => {
                observation.finding.pictures = Vec::new();
                self.source_bytes += observation.sources.iter().map(|(_, text)| text.len()).sum::<usize>();
                if self.source_bytes > MOST_SOURCE_BYTES {
                    observation.sources = Vec::new();
                }
                self.observations.insert(id.0, event);
            }
            Event::Withdraw(id) => drop(self.observations.remove(&id.0)),
            Event::Counted(id) => *self.counts.entry(id.0).or_default() += 1,
            Event::CountCleared(id) => drop(self.counts.remove(&id.0)),
            _ => {}
        }
    }

    /// A forked child counts from 0.
    pub fn clear_counts(&mut self) {
        self.counts.clear();
    }

    /// What is only held is left to the parent, which may yet withdraw it.
    pub fn for_child(&self) -> impl Iterator<Item = &Event> {
        self.definitions.iter().chain(self.observations.values().filter(|event| matches!(event, Event::Report(..))))
    }

    pub fn seen(&self, counters: &Counters) -> Seen {
        let count = |id: &u32| match counters.counts.get(*id as usize) {
            Some(count) => count.load(Relaxed),
            None => self.counts.get(id).copied().unwrap_or(0),
        };
        Seen {
            events: self.definitions.iter().chain(self.observations.values()).cloned().collect(),
            counts: self.observations.keys().map(|id| (*id, count(id))).collect(),
        }
    }
}
