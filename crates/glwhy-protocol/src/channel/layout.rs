//! What lies in the shared memory. It is all atomics, and all zeros at first.

use super::waiting::wake;
use crate::counters::Counters;
use crate::settings::Settings;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU8, AtomicU32, AtomicU64};

/// How many processes can use GL at one time. A slot takes memory only once it is used.
pub const SLOTS: usize = 512;
/// A power of two, so that positions may wrap around.
pub const RING_BYTES: usize = 64 << 10;
const REPLY_BYTES: usize = 2 << 10;
/// A saved target has several hundred extensions for each of three contexts.
pub const SETTINGS_BYTES: usize = 252 << 10;

/// The bytes that are shared.
pub const SIZE: usize = size_of::<Region>();

/// The variables that lead a program to a [`Region`].
pub type Environment = Vec<(String, std::ffi::OsString)>;

// The states of a slot.
pub const FREE: u32 = 0;
pub const CLAIMED: u32 = 1;
pub const READY: u32 = 2;

#[repr(C)]
pub struct Region {
    pub(crate) header: Header,
    pub(crate) slots: [Slot; SLOTS],
}

#[repr(C, align(4096))]
pub struct Header {
    /// Tells this run's segment from one that has the same id later, or in another namespace.
    pub token: AtomicU64,
    /// Rises when there is something to read. The reader sleeps on it.
    pub bell: AtomicU32,
    /// Rises each time the reader has looked at every slot.
    pub rounds: AtomicU32,
    pub is_closed: AtomicU32,
    pub is_time_up: AtomicU32,
    pub claims: AtomicU32,
    /// How many processes found no slot.
    pub turned_away: AtomicU32,
    pub states: [AtomicU32; SLOTS],
    pub settings_length: AtomicU32,
    pub settings: [AtomicU8; SETTINGS_BYTES],
}

#[repr(C)]
pub struct Slot {
    pub counters: Pages<Counters>,
    /// The order in which slots were claimed.
    pub claim: AtomicU32,
    /// What tells the process from others that have its id.
    pub identity: AtomicU64,
    /// How many messages the writer gave up on.
    pub unsent: AtomicU32,
    pub ring: Ring<RING_BYTES>,
    /// From the reader to the writer.
    pub replies: Ring<REPLY_BYTES>,
    /// From the reader to a thread that holds a frame, which must not keep the others from writing.
    pub orders: Ring<REPLY_BYTES>,
}

/// A value with whole pages to itself, so that it can be mapped anew.
#[repr(C, align(4096))]
pub struct Pages<T>(pub T);

/// Bytes on their way from one writer to one reader.
#[repr(C)]
pub struct Ring<const BYTES: usize> {
    pub written: AtomicU32,
    /// A writer that needs room sleeps on it.
    pub read: AtomicU32,
    bytes: [AtomicU8; BYTES],
}

impl Region {
    pub fn settings(&self) -> Option<Settings> {
        let length = self.header.settings_length.load(Relaxed) as usize;
        let json: Vec<_> = self.header.settings.iter().take(length).map(|byte| byte.load(Relaxed)).collect();
        serde_json::from_slice(&json).ok()
    }

    /// Whether the command has stopped listening.
    pub fn is_closed(&self) -> bool {
        self.header.is_closed.load(Acquire) != 0
    }

    /// Whether the run has had the time that the user gave it.
    pub fn is_time_up(&self) -> bool {
        self.header.is_time_up.load(Relaxed) != 0
    }
}

impl Header {
    pub fn ring_bell(&self) {
        self.bell.fetch_add(1, Release);
        wake(&self.bell);
    }
}

impl<const BYTES: usize> Ring<BYTES> {
    /// Never more than the ring holds, even if a stray pointer of the program's has written here.
    pub fn unread(&self) -> usize {
        (self.written.load(Acquire).wrapping_sub(self.read.load(Acquire)) as usize).min(BYTES)
    }

    /// There must be room. The reader sees all of the bytes or none.
    pub fn push(&self, bytes: &[u8]) {
        let start = self.written.load(Relaxed);
        for (at, &byte) in (start as usize..).zip(bytes) {
            self.bytes[at % BYTES].store(byte, Relaxed);
        }
        self.written.store(start.wrapping_add(bytes.len() as u32), Release);
    }

    pub fn take(&self, into: &mut Vec<u8>) {
        let (start, count) = (self.read.load(Relaxed), self.unread());
        if count > 0 {
            into.extend((start as usize..start as usize + count).map(|at| self.bytes[at % BYTES].load(Relaxed)));
            self.read.store(start.wrapping_add(count as u32), Release);
            wake(&self.read);
        }
    }
}
