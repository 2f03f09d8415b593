//! Sends this process's events to the command.
//!
//! No descriptor stays open, so the program's own are numbered as they are without glwhy, and it cannot close one of ours.

use crate::journal::Journal;
use crate::modules::Described;
use glwhy_protocol::channel::{Orders, Region, Writer, system};
use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::{Event, Seen};
use std::ops::Range;
use std::sync::OnceLock;
use std::time::SystemTime;

static LOADED: OnceLock<SystemTime> = OnceLock::new();

/// Call it while the program is being loaded.
pub fn arrive() {
    LOADED.get_or_init(SystemTime::now);
    system::arrive();
}

pub struct Outbox {
    writer: Writer,
    journal: Journal,
    modules: Described,
    /// Whether this is a forked child that the command has not heard of.
    is_unannounced: bool,
}

impl Outbox {
    pub fn open(region: &'static Region) -> Option<Self> {
        let (journal, modules) = Default::default();
        let mut outbox = Self { writer: Writer::join(region)?, journal, modules, is_unannounced: false };
        outbox.send(Event::Started(*LOADED.get_or_init(SystemTime::now)));
        Some(outbox)
    }

    pub fn counters(&self) -> &'static Counters {
        self.writer.counters()
    }

    pub fn send(&mut self, event: Event) {
        self.announce();
        let modules = if let Event::Site { addresses, .. } = &event { self.modules.add(addresses) } else { Vec::new() };
        for event in modules.into_iter().chain([event]) {
            self.writer.send(&event);
            self.journal.record(event);
        }
    }

    /// Sends an event that has a reply, and waits for that.
    pub fn inquire(&mut self, question: &Event) -> Vec<usize> {
        self.announce();
        self.writer.inquire(question)
    }

    pub fn orders(&self) -> Option<Orders> {
        self.writer.orders()
    }

    /// Call it in a forked child. It costs the command nothing until [`Self::announce`].
    pub fn leave_parent(&mut self) {
        self.writer.leave_parent();
        self.journal.clear_counts();
        self.is_unannounced = true;
    }

    /// Makes a forked child known to the command, once.
    pub fn announce(&mut self) {
        if std::mem::take(&mut self.is_unannounced) {
            self.writer.rejoin();
            self.journal.for_child().for_each(|event| self.writer.send(event));
        }
    }

    /// Tells of the modules that have been unloaded, and gives their addresses.
    pub fn remove_unloaded(&mut self) -> Vec<Range<u64>> {
        let gone = self.modules.remove_unloaded();
        gone.iter().for_each(|range| self.send(Event::Unloaded { start: range.start }));
        gone
    }

    pub fn seen(&self) -> Seen {
        self.journal.seen(self.counters())
    }
}
