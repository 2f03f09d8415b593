//! A process that has shown a sign of GL, as its slot in the shared memory shows it.

use crate::system::processes::{self, Handle};
use glwhy_protocol::channel::{Batch, Member};
use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::ObservationId;
use glwhy_protocol::inspection::Order;
use glwhy_report::SiteId;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;

pub struct Process {
    /// Its id as glwhy sees it, where that is known.
    pub id: Option<i32>,
    /// Its id as it knows it.
    pub own_id: i32,
    pub executable: Option<PathBuf>,
    slot: Option<Member>,
    handle: Option<Handle>,
    has_run_another_program: bool,
    /// The window whose picture it has been asked for and has not sent, or 0.
    pub preview_asked: u32,
    /// Filled in when the process ends, or is no longer followed.
    pub totals: Totals,
    pub has_ended: bool,
    /// How the process ended, if it has and that is known.
    pub status: Option<ExitStatus>,
}

#[derive(Clone, Default)]
pub struct Totals {
    pub calls: u64,
    pub frames: u64,
    /// The registry index and the site of each call that the driver was running.
    pub in_flight: Vec<(usize, SiteId)>,
    counts: HashMap<u32, u64>,
    pub unsent: u64,
}

impl Totals {
    fn of(slot: &Member) -> Self {
        let counters: &Counters = slot.counters();
        let in_flight = counters.threads.iter().filter_map(|thread| {
            let function = thread.function_in_flight.load(Relaxed).checked_sub(1)?;
            Some((function as usize, SiteId(thread.site_in_flight.load(Relaxed))))
        });
        let counts = (0..).zip(counters.counts.iter().map(|count| count.load(Relaxed)));
        Self {
            calls: counters.calls(),
            frames: counters.frames.load(Relaxed),
            in_flight: in_flight.collect(),
            counts: counts.filter(|&(_, count)| count > 0).collect(),
            unsent: slot.unsent(),
        }
    }

    pub fn count(&self, observation: ObservationId) -> u64 {
        self.counts.get(&observation.0).copied().unwrap_or(0)
    }
}

impl Process {
    pub fn new(slot: Member) -> Self {
        let own_id = slot.counters().process_id.load(Relaxed) as i32;
        let handle = Handle::open(own_id, slot.identity());
        Self {
            id: handle.id(),
            own_id,
            executable: handle.id().and_then(processes::executable),
            slot: Some(slot),
            handle: Some(handle),
            has_run_another_program: false,
            preview_asked: 0,
            totals: Totals::default(),
            has_ended: false,
            status: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.slot.is_some()
    }

    pub fn has_called_gl(&self) -> bool {
        self.slot.as_ref().map_or(self.totals.calls, |slot| slot.counters().calls()) > 0
    }

    pub fn yield_to(&mut self, later: &Self) {
        self.has_run_another_program |=
            self.handle.as_ref().zip(later.handle.as_ref()).is_some_and(|(own, later)| own.is_replaced_by(later));
    }

    pub fn reply(&self, questions: &[usize]) {
        self.slot.as_ref().inspect(|slot| slot.reply(questions));
    }

    /// Sets what it is asked for: see [`glwhy_protocol::inspection`]. A picture is asked for once, however long it takes.
    pub fn request(&mut self, [preview, hold]: [u32; 2]) {
        let Some(counters) = self.slot.as_ref().map(Member::counters) else { return };
        if std::mem::replace(&mut self.preview_asked, preview) != preview {
            counters.preview_wanted.store(preview, Relaxed);
        }
        counters.hold_wanted.store(hold, Relaxed);
    }

    pub fn order(&self, order: Option<&Order>) {
        self.slot.as_ref().inspect(|slot| slot.order(order));
    }

    pub fn totals_so_far(&self) -> Totals {
        self.slot.as_ref().map_or_else(|| self.totals.clone(), Totals::of)
    }

    /// Such as "game (process 1234)".
    pub fn title(&self) -> String {
        let name = self.executable.as_deref().and_then(Path::file_name).unwrap_or("the program".as_ref());
        format!("{} (process {})", name.display(), self.id.unwrap_or(self.own_id))
    }

    pub fn raise_notice(&self) {
        self.slot.as_ref().inspect(|slot| _ = slot.counters().notices.fetch_add(1, Relaxed));
    }

    /// The events that have been written whole since the last call. Frees the slot once there can be no more.
    pub fn read(&mut self) -> Option<Batch> {
        // In this order, so that nothing is written between the last read and the end.
        let is_gone = self.handle.as_ref().is_some_and(Handle::has_ended);
        let batch = self.slot.as_mut()?.read();
        if is_gone || self.has_run_another_program {
            self.has_ended = !self.has_run_another_program;
            self.status = self.status.or(self.handle.as_ref().filter(|_| self.has_ended).and_then(Handle::status));
            self.stop_following()?.release();
        }
        batch
    }

    pub fn stop_following(&mut self) -> Option<Member> {
        self.handle = None;
        self.slot.take().inspect(|slot| self.totals = Totals::of(slot))
    }
}
