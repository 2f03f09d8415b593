//! The command's end of the memory that it shares with watched processes.
//!
//! A thread of its own keeps that memory empty, so that no process waits while the command reads debug info.

use super::process::Process;
use crate::system::{launch, signals};
use anyhow::Context;
use glwhy_collect::ProcessKey;
use glwhy_protocol::channel::{Batch, Environment, Reader, SLOTS};
use glwhy_protocol::events::Event;
use glwhy_protocol::settings::Settings;
use glwhy_report::text::counted;
use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tempfile::TempDir;

/// The longest time between two rounds of reading. A process that has news normally wakes the thread sooner.
const IDLE_TICK: Duration = Duration::from_millis(50);
/// The same while a process uses the file, whose bell the thread cannot wait for as well.
const BUSY_TICK: Duration = Duration::from_millis(2);

pub struct Channel {
    inbox: Arc<Mutex<Inbox>>,
    _folder: Option<TempDir>,
    /// What tells a program where the channel is.
    pub environment: Environment,
    damaged_lines: u64,
}

pub struct Inbox {
    /// The segment's first.
    readers: Vec<Reader>,
    /// Indexed by [`ProcessKey`]. A process that calls exec appears once for each program.
    pub processes: Vec<Process>,
    /// Those that hold a slot, each with the index of its reader.
    running: Vec<(ProcessKey, usize)>,
    unparsed: Vec<(ProcessKey, Batch)>,
    is_time_up: bool,
}

impl Channel {
    pub fn create(settings: &Settings) -> anyhow::Result<Self> {
        let folder = launch::run_folder();
        let (readers, environment) = Reader::open(settings, folder.as_ref().map(TempDir::path))
            .context("cannot share memory with the program")?;
        let (processes, running, unparsed) = Default::default();
        let inbox = Inbox { readers, processes, running, unparsed, is_time_up: false };
        Ok(Self { inbox: Arc::new(inbox.into()), _folder: folder, environment, damaged_lines: 0 })
    }

    /// Starts the thread, which wakes the main loop when there is news. Call it with signals blocked.
    pub fn start_reading(&self) {
        let (inbox, first) = (self.inbox.clone(), self.inbox().readers[0]);
        // Without the thread, the main loop's own rounds do the same more slowly.
        let _ = std::thread::Builder::new().spawn(move || {
            loop {
                let bell = first.bell();
                let mut inbox = lock(&inbox);
                if first.is_closed() {
                    return;
                }
                if inbox.read_round() {
                    signals::wake_main_loop();
                }
                let tick = if inbox.running.iter().any(|&(_, reader)| reader > 0) { BUSY_TICK } else { IDLE_TICK };
                drop(inbox);
                first.wait(bell, tick);
            }
        });
    }

    /// Nothing is read while this is held.
    pub fn inbox(&self) -> MutexGuard<'_, Inbox> {
        lock(&self.inbox)
    }

    /// What all processes have sent since the last call.
    pub fn new_events(&mut self) -> Vec<(ProcessKey, Event)> {
        let mut inbox = self.inbox();
        inbox.read_round();
        let unparsed = std::mem::take(&mut inbox.unparsed);
        drop(inbox);
        let mut events = Vec::new();
        for (process, batch) in unparsed {
            for event in batch.events() {
                match event {
                    Some(event) => events.push((process, event)),
                    None => self.damaged_lines += 1,
                }
            }
        }
        events
    }

    /// Stops listening, and returns the last events.
    pub fn close(&mut self) -> Vec<(ProcessKey, Event)> {
        let mut inbox = self.inbox();
        inbox.read_round();
        for (key, _) in std::mem::take(&mut inbox.running) {
            inbox.processes[key.0].stop_following();
        }
        inbox.readers.iter().for_each(|reader| reader.close());
        drop(inbox);
        self.new_events()
    }

    /// What did not come through, once the channel is closed.
    pub fn losses(&self) -> Vec<String> {
        let inbox = self.inbox();
        let messages = self.damaged_lines + inbox.processes.iter().map(|it| it.totals.unsent).sum::<u64>();
        let processes: u32 = inbox.readers.iter().map(|reader| reader.turned_away()).sum();
        let unheard = format!("{} from the program that did not arrive whole", counted(messages, "message"));
        let unwatched = format!(
            "all GL calls of {processes} of the processes: glwhy had no room for them, or for more than {SLOTS} at once"
        );
        [(messages > 0).then_some(unheard), (processes > 0).then_some(unwatched)].into_iter().flatten().collect()
    }
}

fn lock(inbox: &Mutex<Inbox>) -> MutexGuard<'_, Inbox> {
    inbox.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Inbox {
    /// Has each process end itself at its next swap, or at its next GL call if it has no frames.
    pub fn call_time(&mut self) {
        self.is_time_up = true;
        self.readers.iter().for_each(|reader| reader.call_time());
    }

    /// Records the status of a process that glwhy itself has reaped, once its last events have been read.
    pub fn record_end(&mut self, id: i32, status: ExitStatus) {
        if let Some(process) = self.processes.iter_mut().rev().find(|process| process.id == Some(id)) {
            process.status = Some(status);
        }
    }

    pub fn running(&self) -> impl Iterator<Item = &Process> {
        self.running.iter().map(|(key, _)| &self.processes[key.0])
    }

    /// Returns whether there is news.
    fn read_round(&mut self) -> bool {
        if self.readers[0].is_closed() {
            return false;
        }
        for (index, reader) in self.readers.iter().enumerate() {
            for process in reader.newcomers().into_iter().map(Process::new) {
                self.running.iter().for_each(|(earlier, _)| self.processes[earlier.0].yield_to(&process));
                self.running.push((ProcessKey(self.processes.len()), index));
                self.processes.push(process);
            }
        }
        let before = self.unparsed.len();
        self.running.retain(|&(key, _)| {
            let process = &mut self.processes[key.0];
            self.unparsed.extend(process.read().map(|batch| (key, batch)));
            if self.is_time_up {
                process.raise_notice();
            }
            process.is_running()
        });
        self.readers.iter().for_each(|reader| reader.end_round());
        self.unparsed.len() > before
    }
}
