//! The command's end.

use super::layout::{Environment, FREE, READY, Region, SETTINGS_BYTES, SLOTS, Slot};
use super::system;
use super::waiting::{sleep_on, wake};
use crate::counters::Counters;
use crate::events::Event;
use crate::inspection::Order;
use crate::settings::Settings;
use std::io;
use std::path::Path;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::Duration;

/// One thread at a time may read through it, and any may wait.
#[derive(Clone, Copy)]
pub struct Reader(pub(super) &'static Region);

/// A process that holds a slot.
pub struct Member {
    region: &'static Region,
    index: usize,
    partial_line: Vec<u8>,
}

/// Events that have been taken out of the shared memory. Parsing them takes longer, and can wait.
pub struct Batch(Vec<u8>);

impl Batch {
    /// `None` stands for one that is damaged.
    pub fn events(&self) -> impl Iterator<Item = Option<Event>> {
        self.0.split_inclusive(|&byte| byte == b'\n').map(|line| serde_json::from_slice(line).ok())
    }
}

impl Reader {
    /// A reader for each of a new run's regions, the usual one first, and the variables to start the program with.
    pub fn open(settings: &Settings, folder: Option<&Path>) -> io::Result<(Vec<Self>, Environment)> {
        let (settings, (regions, environment)) = (serde_json::to_vec(settings)?, system::create(folder)?);
        let readers = regions.into_iter().map(|region| Self::holding(region, &settings));
        Ok((readers.collect::<io::Result<_>>()?, environment))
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
        let mut members: Vec<_> =
            (0..SLOTS).filter(is_new).map(|index| Member { region: self.0, index, partial_line: Vec::new() }).collect();
        members.sort_by_key(|member| member.slot().claim.load(Relaxed));
        members
    }

    /// Take this before a round of reading, for [`Self::wait`] after it.
    pub fn bell(self) -> u32 {
        self.0.header.bell.load(Acquire)
    }

    pub fn wait(self, bell: u32, limit: Duration) {
        sleep_on(&self.0.header.bell, bell, limit);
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
        self.0.is_closed()
    }
}

impl Member {
    fn slot(&self) -> &Slot {
        &self.region.slots[self.index]
    }

    pub fn counters(&self) -> &Counters {
        &self.slot().counters.0
    }

    /// As [`system::identity`] gave it in the process.
    pub fn identity(&self) -> u64 {
        self.slot().identity.load(Relaxed)
    }

    /// How many events the process could not send, or has sent only a part of.
    pub fn unsent(&self) -> u64 {
        u64::from(self.slot().unsent.load(Relaxed)) + u64::from(!self.partial_line.is_empty())
    }

    /// The events that have been written whole since the last call.
    pub fn read(&mut self) -> Option<Batch> {
        let known = self.partial_line.len();
        self.region.slots[self.index].ring.take(&mut self.partial_line);
        let end = known + self.partial_line[known..].iter().rposition(|&byte| byte == b'\n')? + 1;
        let rest = self.partial_line.split_off(end);
        Some(Batch(std::mem::replace(&mut self.partial_line, rest)))
    }

    /// For a process that has sent [`Event::Inquiry`] or [`Event::NullCall`].
    pub fn reply(&self, questions: &[usize]) {
        self.slot().replies.push(&serde_json::to_vec(questions).unwrap_or_default());
        wake(&self.slot().replies.written);
    }

    /// For a process that holds a frame. `None` lets it go on.
    pub fn order(&self, order: Option<&Order>) {
        self.slot().orders.push(&serde_json::to_vec(&order).unwrap_or_default());
        wake(&self.slot().orders.written);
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
