//! One process that has made a GL call, as its two files in the run folder show it.

use crate::launch::signals;
use glwhy_report::counters::Counters;
use glwhy_report::events::Event;
use memmap2::MmapRaw;
use std::fs::File;
use std::io::{BufRead, BufReader, Seek, SeekFrom};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;

pub struct Process {
    counters: MmapRaw,
    events: PathBuf,
    read_up_to: u64,
    /// Lines that were not events, which only a program that writes to descriptors it does not own can cause.
    pub damaged_lines: u64,
    life: Life,
}

enum Life {
    /// With a handle through which Linux 6.15 and later tell how a process ended, whoever its parent is.
    Running(Option<OwnedFd>),
    Ended(Option<ExitStatus>),
}

impl Process {
    /// `None` until the process has finished setting up its counters.
    pub fn open(counters_file: &Path) -> Option<Self> {
        let counters = memmap2::MmapOptions::new().map_raw_read_only(&File::open(counters_file).ok()?).ok()?;
        if counters.len() < size_of::<Counters>() {
            return None;
        }
        let events = counters_file.with_extension("events");
        let mut process = Self { counters, events, read_up_to: 0, damaged_lines: 0, life: Life::Running(None) };
        let id = Some(process.id()).filter(|&id| id > 0)?;
        // SAFETY: `pidfd_open` takes no pointer, and a descriptor that it returns is ours alone.
        let handle = unsafe {
            let descriptor = libc::syscall(libc::SYS_pidfd_open, id, 0);
            (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))
        };
        process.life = Life::Running(handle);
        Some(process)
    }

    pub fn counters(&self) -> &Counters {
        // SAFETY: the map is page-aligned and long enough. `Counters` is all atomics, so any bytes are valid and the
        // other process may change them. It is only ever loaded from here.
        unsafe { &*self.counters.as_ptr().cast() }
    }

    pub fn id(&self) -> i32 {
        self.counters().process_id.load(Relaxed) as i32
    }

    pub fn is_running(&self) -> bool {
        matches!(self.life, Life::Running(_))
    }

    /// How the process ended, if it has and that is known.
    pub fn status(&self) -> Option<ExitStatus> {
        if let Life::Ended(status) = self.life { status } else { None }
    }

    pub fn set_ended(&mut self, status: Option<ExitStatus>) {
        self.life = Life::Ended(status);
    }

    /// Notices the end of a process that some other parent has reaped.
    pub fn check_life(&mut self) {
        let Life::Running(handle) = &self.life else { return };
        if !signals::exists(self.id()) {
            self.life = Life::Ended(handle.as_ref().and_then(exit_status));
        }
    }

    /// The events that have been written whole since the last call.
    pub fn new_events(&mut self) -> Vec<Event> {
        let Ok(mut file) = File::open(&self.events) else { return Vec::new() };
        let (mut events, mut line) = (Vec::new(), Vec::new());
        if file.seek(SeekFrom::Start(self.read_up_to)).is_ok() {
            let mut reader = BufReader::new(file);
            while reader.read_until(b'\n', &mut line).is_ok() && line.ends_with(b"\n") {
                self.read_up_to += line.len() as u64;
                match serde_json::from_slice(&line) {
                    Ok(event) => events.push(event),
                    Err(_) => self.damaged_lines += 1,
                }
                line.clear();
            }
        }
        events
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
