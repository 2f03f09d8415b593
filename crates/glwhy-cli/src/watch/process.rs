//! A process that has shown a sign of GL, as its slot in the shared memory shows it.

use super::procfs;
use crate::launch::signals;
use glwhy_protocol::channel::{Batch, Member};
use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::ObservationId;
use glwhy_protocol::inspection::Order;
use glwhy_report::SiteId;
use std::collections::HashMap;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;

pub struct Process {
    /// Its id as it knows it, and the namespace in which that holds.
    pub own_id: (i32, u64),
    /// The ids that it may have here: one, unless it is in a sandbox. `None` if there is no telling.
    ids: Option<Vec<i32>>,
    pub executable: Option<PathBuf>,
    slot: Option<Member>,
    /// Through it, Linux 6.15 and later tell how a process ended, whoever its parent is.
    handle: Option<OwnedFd>,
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
        let own_id = (slot.counters().process_id.load(Relaxed) as i32, slot.identity());
        let ids = procfs::ids_here(own_id.0, own_id.1);
        let id = only(&ids);
        Self {
            own_id,
            ids,
            executable: id.and_then(procfs::executable),
            slot: Some(slot),
            handle: id.and_then(handle),
            has_run_another_program: false,
            preview_asked: 0,
            totals: Totals::default(),
            has_ended: false,
            status: None,
        }
    }

    pub fn id(&self) -> Option<i32> {
        only(&self.ids)
    }

    pub fn is_running(&self) -> bool {
        self.slot.is_some()
    }

    pub fn has_called_gl(&self) -> bool {
        self.slot.as_ref().map_or(self.totals.calls, |slot| slot.counters().calls()) > 0
    }

    /// A later process with the same id shows that this one has called exec, or has ended.
    pub fn yield_to(&mut self, later: &Self) {
        self.has_run_another_program |= self.own_id == later.own_id && self.own_id.1 != 0;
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
        format!("{} (process {})", name.display(), self.id().unwrap_or(self.own_id.0))
    }

    pub fn raise_notice(&self) {
        self.slot.as_ref().inspect(|slot| _ = slot.counters().notices.fetch_add(1, Relaxed));
    }

    /// The events that have been written whole since the last call. Frees the slot once there can be no more.
    pub fn read(&mut self) -> Option<Batch> {
        // In this order, so that nothing is written between the last read and the end.
        let is_gone = self.ids.as_ref().is_some_and(|ids| !ids.iter().any(|&id| signals::exists(id)));
        let batch = self.slot.as_mut()?.read();
        if is_gone || self.has_run_another_program {
            self.has_ended = !self.has_run_another_program;
            self.status = self.status.or(self.handle.as_ref().filter(|_| self.has_ended).and_then(exit_status));
            self.stop_following()?.release();
        }
        batch
    }

    pub fn stop_following(&mut self) -> Option<Member> {
        self.handle = None;
        self.slot.take().inspect(|slot| self.totals = Totals::of(slot))
    }
}

fn only(ids: &Option<Vec<i32>>) -> Option<i32> {
    if let Some(&[id]) = ids.as_deref() { Some(id) } else { None }
}

fn handle(id: i32) -> Option<OwnedFd> {
    // SAFETY: `pidfd_open` takes no pointer, and a descriptor that it returns is ours alone.
    unsafe {
        let descriptor = libc::syscall(libc::SYS_pidfd_open, id, 0);
        (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))
    }
}

fn exit_status(handle: &OwnedFd) -> Option<ExitStatus> {
    // SAFETY: `pidfd_info` is plain data of the size that the request names.
    unsafe {
        let mut info: libc::pidfd_info = std::mem::zeroed();
        info.mask = libc::PIDFD_INFO_EXIT.into();
        let is_known = libc::ioctl(handle.as_raw_fd(), libc::PIDFD_GET_INFO, &mut info) == 0
            && info.mask & u64::from(libc::PIDFD_INFO_EXIT) != 0;
        is_known.then(|| ExitStatus::from_raw(info.exit_code))
    }
}
