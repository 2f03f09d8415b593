//! The command's end.

use crate::layout::{self, FREE, READY, Region, SETTINGS_BYTES, SLOTS, Slot};
use crate::memory::{self, Address};
use glwhy_report::counters::Counters;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

/// One thread at a time may read through it, and any may wait.
#[derive(Clone, Copy)]
pub struct Reader(&'static Region);

/// A process that holds a slot.
pub struct Member {
    region: &'static Region,
    index: usize,
}

impl Reader {
    pub fn of_segment(settings: &[u8]) -> io::Result<(Self, Address)> {
        let (id, region) = memory::create_segment()?;
        let token = RandomState::new().hash_one(id);
        region.header.token.store(token, Relaxed);
        Ok((Self::holding(region, settings)?, Address { id, token }))
    }

    pub fn of_file(path: &Path, settings: &[u8]) -> io::Result<Self> {
        Self::holding(memory::create_file(path)?, settings)
    }

    fn holding(region: &'static Region, settings: &[u8]) -> io::Result<Self> {
        if settings.len() > SETTINGS_BYTES {
            return Err(io::Error::other(format!("the options take more than {} KiB", SETTINGS_BYTES >> 10)));
        }
        region.header.settings.iter().zip(settings).for_each(|(place, &byte)| place.store(byte, Relaxed));
        region.header.settings_length.store(settings.len() as u32, Relaxed);
        Ok(Self(region))
    }

    /// The processes that have taken a slot since the last call, in the order in which they did.
    pub fn newcomers(self) -> Vec<Member> {
        const TAKEN_IN: u32 = READY + 1;
        let is_new = |&index: &usize| {
            let state = &self.0.header.states[index];
            state.load(Relaxed) == READY && state.swap(TAKEN_IN, Acquire) == READY
        };
        let mut members: Vec<_> = (0..SLOTS).filter(is_new).map(|index| Member { region: self.0, index }).collect();
        members.sort_by_key(|member| member.slot().claim.load(Relaxed));
        members
    }

    /// Take this before a round of reading, for [`Self::wait`] after it.
    pub fn bell(self) -> u32 {
        self.0.header.bell.load(Acquire)
    }

    pub fn wait(self, bell: u32, limit: Duration) {
        layout::sleep_on(&self.0.header.bell, bell, limit);
    }

    /// Tells the writers that every member has been read, and so that the reader is alive.
    pub fn end_round(self) {
        self.0.header.rounds.fetch_add(1, Release);
    }

    /// How many processes found no slot.
    pub fn turned_away(self) -> u32 {
        self.0.header.turned_away.load(Relaxed)
    }

    pub fn call_time(self) {
        self.0.header.is_time_up.store(1, Release);
    }

    /// From now on no writer waits for room.
    pub fn close(self) {
        self.0.header.is_closed.store(1, Release);
        self.0.header.ring_bell();
    }

    pub fn is_closed(self) -> bool {
        self.0.header.is_closed.load(Acquire) != 0
    }
}

impl Member {
    fn slot(&self) -> &Slot {
        &self.region.slots[self.index]
    }

    pub fn counters(&self) -> &Counters {
        &self.slot().counters.0
    }

    /// As [`pid_namespace`](crate::pid_namespace) gave it in the process.
    pub fn pid_namespace(&self) -> u64 {
        self.slot().pid_namespace.load(Relaxed)
    }

    /// How many messages the process could not send.
    pub fn unsent(&self) -> u32 {
        self.slot().unsent.load(Relaxed)
    }

    /// Appends what has been written since the last call.
    pub fn read(&self, into: &mut Vec<u8>) {
        self.slot().ring.take(into);
    }

    /// For a process that waits in [`Writer::ask`](crate::Writer::ask). The reply is not empty, and fits in the ring.
    pub fn reply(&self, reply: &[u8]) {
        self.slot().replies.push(reply);
        layout::wake(&self.slot().replies.written);
    }

    /// For a process that waits in [`Orders::next`](crate::Orders::next). As with a reply, it must fit in the ring.
    pub fn order(&self, order: &[u8]) {
        self.slot().orders.push(order);
        layout::wake(&self.slot().orders.written);
    }

    /// Frees the slot. The process must have ended, or run another program.
    pub fn release(self) {
        let slot = self.slot();
        slot.counters.0.clear();
        let of_rings = [&slot.replies, &slot.orders].into_iter().flat_map(|ring| [&ring.written, &ring.read]);
        for word in [&slot.unsent, &slot.ring.written, &slot.ring.read].into_iter().chain(of_rings) {
            word.store(0, Relaxed);
        }
        self.region.header.states[self.index].store(FREE, Release);
    }
}
