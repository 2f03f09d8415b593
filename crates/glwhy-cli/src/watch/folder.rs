//! The private folder through which watched processes talk to the command.

use super::process::Process;
use anyhow::Context;
use glwhy_collect::ProcessKey;
use glwhy_report::events::{Event, ObservationId};
use glwhy_report::settings::{SETTINGS_FILE, Settings};
use std::collections::HashSet;
use std::fs::{self, File, Permissions};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use tempfile::TempDir;

pub struct RunFolder {
    folder: TempDir,
    notifier: Option<File>,
    opened: HashSet<PathBuf>,
    /// Indexed by [`ProcessKey`]. A process that calls exec appears once for each program.
    pub processes: Vec<Process>,
}

impl RunFolder {
    pub fn create(settings: &Settings) -> anyhow::Result<Self> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        let cannot = || format!("cannot make a folder in {}; set TMPDIR to another place", parent.display());
        let private = Permissions::from_mode(0o700);
        let folder = tempfile::Builder::new()
            .prefix("glwhy-run-")
            .permissions(private)
            .tempdir_in(&parent)
            .with_context(cannot)?;
        fs::write(folder.path().join(SETTINGS_FILE), serde_json::to_vec(settings)?).with_context(cannot)?;
        Ok(Self { folder, notifier: None, opened: HashSet::new(), processes: Vec::new() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Asks for SIGIO whenever a file here is written. Closing an inotify descriptor would take 10 ms or more.
    pub fn signal_changes(&mut self) {
        const MODIFY_CREATE_REPEATEDLY: libc::c_ulong = 0x2 | 0x4 | 0x8000_0000;
        self.notifier = File::open(self.path()).ok().inspect(|folder| {
            // SAFETY: the descriptor is open, and the request takes a number.
            unsafe { libc::fcntl(folder.as_raw_fd(), libc::F_NOTIFY, MODIFY_CREATE_REPEATEDLY) };
        });
    }

    /// Finds new processes, and returns what all have written since the last call.
    pub fn new_events(&mut self) -> Vec<(ProcessKey, Event)> {
        self.read_events(self.processes.len())
    }

    /// Also asks the processes that seemed to have ended: one in a sandbox has ids that mean nothing here.
    pub fn last_events(&mut self) -> Vec<(ProcessKey, Event)> {
        self.read_events(0)
    }

    /// Reads the running processes, and all from this index on.
    fn read_events(&mut self, all_from: usize) -> Vec<(ProcessKey, Event)> {
        self.find_new_processes();
        let mut events = Vec::new();
        for (index, process) in self.processes.iter_mut().enumerate() {
            if process.is_running() || index >= all_from {
                // In this order, so that nothing is written between the last read and the end.
                process.check_life();
                events.extend(process.new_events().into_iter().map(|event| (ProcessKey(index), event)));
            }
        }
        events
    }

    /// Records the status of a process that glwhy itself has reaped, once its last events have been read.
    pub fn record_end(&mut self, id: i32, status: ExitStatus) {
        if let Some(process) = self.processes.iter_mut().rev().find(|process| process.id() == id) {
            process.set_ended(Some(status));
        }
    }

    pub fn count(&self, process: ProcessKey, observation: ObservationId) -> u64 {
        self.processes[process.0].counters().counts.get(observation.0 as usize).map_or(0, |count| count.load(Relaxed))
    }

    fn find_new_processes(&mut self) {
        let entries = fs::read_dir(self.path()).into_iter().flatten().flatten();
        let mut new: Vec<_> = entries
            .map(|entry| entry.path())
            .filter(|path| {
                path.extension().is_some_and(|extension| extension == "counters") && !self.opened.contains(path)
            })
            .collect();
        new.sort_by_cached_key(|path| fs::metadata(path).and_then(|file| file.created().or(file.modified())).ok());
        for path in new {
            if let Some(process) = Process::open(&path) {
                self.processes.push(process);
                self.opened.insert(path);
            }
        }
    }
}
