//! A watched process's end.

use super::layout::{CLAIMED, FREE, Header, Pages, READY, RING_BYTES, Region, SLOTS, Slot};
use super::system;
use super::waiting::sleep_on;
use crate::counters::Counters;
use crate::events::Event;
use crate::inspection::Order;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::time::{Duration, Instant};

const PAUSE: Duration = Duration::from_millis(20);
/// A reader that shows no life for this long has been killed or stopped. The program goes on without it.
const PATIENCE: Duration = Duration::from_secs(10);
/// The same while a frame is held, when giving up loses nothing.
const PATIENCE_WHEN_HELD: Duration = Duration::from_secs(3);
/// A slot is free again within this many of the reader's rounds after its process has ended.
const ROUNDS_TO_FREE: u32 = 3;

static STALLS: AtomicU32 = AtomicU32::new(0);

/// Rises many times a second while a thread of this process waits for the reader.
pub fn stalls() -> u32 {
    STALLS.load(Relaxed)
}

pub struct Writer {
    region: &'static Region,
    /// They keep this address for the life of the process, and in its forked children.
    counters: &'static Pages<Counters>,
    /// `None` in a forked child that has no slot of its own.
    slot: Option<&'static Slot>,
    /// The slots whose counters are not at their usual address in this process.
    displaced: [bool; SLOTS],
    /// The reader's round when it was last given up on.
    given_up_in: Option<u32>,
}

impl Writer {
    /// Takes a slot. If there is none, the reader knows.
    pub fn join(region: &'static Region) -> Option<Self> {
        let (counters, displaced) = (&region.slots[0].counters, [false; SLOTS]);
        let mut writer = Self { region, counters, slot: None, displaced, given_up_in: None };
        let index = writer.claim()?;
        writer.counters = &region.slots[index].counters;
        writer.announce(index);
        Some(writer)
    }

    pub fn counters(&self) -> &'static Counters {
        &self.counters.0
    }

    /// Call it in a forked child. Most of those only run another program, so it takes no slot: it counts in private.
    pub fn leave_parent(&mut self) {
        let notices = self.counters().notices.load(Relaxed);
        // SAFETY: `Pages` are whole pages, and counters are atomics.
        unsafe { system::make_private(self.counters) };
        self.counters().notices.store(notices + 1, Relaxed);
        self.slot = None;
    }

    /// Gives a forked child a slot of its own, with what it has counted so far. If there is none, the reader knows.
    pub fn rejoin(&mut self) {
        let Some(index) = self.claim() else { return };
        let shared = &self.region.slots[index].counters;
        shared.0.copy_from(self.counters());
        // SAFETY: as in `leave_parent`. The slot is marked as displaced from here on, so it is not claimed again.
        if unsafe { system::move_pages(shared, self.counters) } {
            self.announce(index);
        } else {
            self.displaced[index] = true;
            self.region.header.turned_away.fetch_add(1, Relaxed);
        }
    }

    /// Waits while the ring is full. The reader is woken for an urgent event, and comes by for the others.
    pub fn send(&mut self, event: &Event) {
        use Event::*;
        // The command opens a module's file at once, before it can be replaced.
        let is_urgent =
            matches!(event, Report(..) | Module { .. } | Inquiry(_) | NullCall(_) | Answer(_) | Inspection(_));
        // An event that cannot be put into JSON leaves an empty line, which the command counts as lost.
        let mut message = serde_json::to_vec(event).unwrap_or_default();
        message.push(b'\n');
        let Some(Slot { ring, unsent, .. }) = self.slot else { return };
        // In whole pieces, so that the end of the process cuts short only a message that is longer than the ring.
        for piece in message.chunks(RING_BYTES) {
            if !self.wait(&ring.read, || RING_BYTES - ring.unread() >= piece.len()) {
                unsent.fetch_add(1, Relaxed);
                return;
            }
            ring.push(piece);
        }
        if is_urgent || ring.unread() > RING_BYTES / 4 {
            self.region.header.ring_bell();
        }
    }

    /// Sends an event that has a reply, and waits for that. It is empty if the reader is gone.
    pub fn inquire(&mut self, question: &Event) -> Vec<usize> {
        let Some(Slot { replies, .. }) = self.slot else { return Vec::new() };
        // A reply that came too late is not this one.
        replies.take(&mut Vec::new());
        self.send(question);
        self.wait(&replies.written, || replies.unread() > 0);
        let mut reply = Vec::new();
        replies.take(&mut reply);
        serde_json::from_slice(&reply).unwrap_or_default()
    }

    fn claim(&mut self) -> Option<usize> {
        let (region, header, displaced) = (self.region, &self.region.header, self.displaced);
        let first_round = header.rounds.load(Acquire);
        let take = |&index: &usize| {
            !displaced[index] && header.states[index].compare_exchange(FREE, CLAIMED, Acquire, Relaxed).is_ok()
        };
        let mut claimed = None;
        self.wait(&header.rounds, || {
            let is_last_try = header.rounds.load(Acquire).wrapping_sub(first_round) >= ROUNDS_TO_FREE;
            claimed = (0..SLOTS).find(take);
            claimed.is_some() || is_last_try
        });
        let provided = claimed.filter(|&index| system::provide(&region.slots[index]));
        if provided.is_none() {
            claimed.inspect(|&index| header.states[index].store(FREE, Release));
            header.turned_away.fetch_add(1, Relaxed);
        }
        provided
    }

    fn announce(&mut self, index: usize) {
        let (header, slot) = (&self.region.header, &self.region.slots[index]);
        self.counters().process_id.store(std::process::id().into(), Relaxed);
        slot.identity.store(system::identity(), Relaxed);
        slot.claim.store(header.claims.fetch_add(1, Relaxed), Relaxed);
        (self.slot, self.displaced[index]) = (Some(slot), true);
        header.states[index].store(READY, Release);
        header.ring_bell();
    }

    /// `None` without a slot.
    pub fn orders(&self) -> Option<Orders> {
        self.slot.map(|slot| Orders { header: &self.region.header, slot })
    }

    /// Waits for something that the reader brings about by changing `word`. False if the reader is gone.
    fn wait(&mut self, word: &AtomicU32, is_done: impl FnMut() -> bool) -> bool {
        let header = &self.region.header;
        let urge = || {
            STALLS.fetch_add(1, Relaxed);
            header.ring_bell();
        };
        wait(header, word, (PATIENCE, &mut self.given_up_in), urge, is_done)
    }
}

/// What the reader tells a thread that holds a frame.
pub struct Orders {
    header: &'static Header,
    slot: &'static Slot,
}

impl Orders {
    /// Waits for as long as the reader lives, and fails once it is gone. `None` lets the program go on.
    pub fn next(&self) -> std::io::Result<Option<Order>> {
        let (ring, mut order) = (&self.slot.orders, Vec::new());
        wait(self.header, &ring.written, (PATIENCE_WHEN_HELD, &mut None), || (), || ring.unread() > 0);
        ring.take(&mut order);
        Ok(serde_json::from_slice(&order)?)
    }
}

/// False if the reader has closed, or has made no round for `patience`. Then `given_up_in` is its last round.
fn wait(
    header: &Header,
    word: &AtomicU32,
    (patience, given_up_in): (Duration, &mut Option<u32>),
    before_sleep: impl Fn(),
    mut is_done: impl FnMut() -> bool,
) -> bool {
    let (mut round, mut silence) = (header.rounds.load(Relaxed), Duration::ZERO);
    loop {
        let value = word.load(Acquire);
        if is_done() {
            return true;
        } else if header.is_closed.load(Relaxed) != 0 || *given_up_in == Some(round) {
            return false;
        }
        before_sleep();
        let start = Instant::now();
        sleep_on(word, value, PAUSE);
        // No more than a pause: after Ctrl-Z, this process was stopped for as long as the reader was.
        silence += start.elapsed().min(PAUSE);
        let latest = header.rounds.load(Relaxed);
        if latest != round {
            (round, silence) = (latest, Duration::ZERO);
        } else if silence >= patience {
            *given_up_in = Some(round);
        }
    }
}
