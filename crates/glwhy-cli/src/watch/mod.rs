//! Runs the program and gathers what its processes report.

mod deaths;
mod family;
mod folder;
mod process;
mod unseen;

use crate::console::Console;
use crate::launch::{self, signals};
use crate::policy::Policy;
use family::Family;
use folder::RunFolder;
use glwhy_collect::{Collector, FileResolver, ProcessKey};
use glwhy_report::events::Event;
use glwhy_report::settings::Settings;
use glwhy_report::text::counted;
use glwhy_report::{Exit, Finding, Report};
use process::Process;
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The longest sleep. Ends and events normally wake glwhy sooner.
const TICK: Duration = Duration::from_millis(50);
/// How long a launcher's child has for its first GL call once the launcher has ended.
const LAUNCH_TIME: Duration = Duration::from_secs(2);

struct Watch<'a> {
    folder: RunFolder,
    collector: Collector<FileResolver>,
    console: &'a mut Console,
    policy: Policy,
}

/// Runs the program to its end. Each finding goes through the policy to the console; the report holds them unjudged.
pub fn run(command: &[OsString], settings: &Settings, console: &mut Console, policy: Policy) -> anyhow::Result<Report> {
    signals::block();
    let folder = RunFolder::create(settings)?;
    let mut family = Family::start(launch::prepare(command, folder.path())?)?;
    let sorter = policy.clone();
    let collector = Collector::new(FileResolver::default()).keeping_apart(move |finding| sorter.suppresses(finding));
    let mut watch = Watch { folder, collector, console, policy };
    watch.folder.signal_changes();
    watch.follow_program(&mut family);
    watch.follow_survivors(&mut family);
    Ok(watch.finish(command, family.status))
}

impl Watch<'_> {
    fn follow_program(&mut self, family: &mut Family) {
        while self.catch_up(family) {
            if let Some(signal) = signals::wait(TICK) {
                family.pass_on(signal);
            }
        }
        family.dismiss_witness();
    }

    /// A launcher may end and leave the real program running. A daemon that uses no GL is not waited for.
    fn follow_survivors(&mut self, family: &mut Family) {
        let (started, mut has_told) = (Instant::now(), false);
        loop {
            self.catch_up(family);
            // A forked child has files from its birth, whether or not it goes on to use GL.
            let has_called = |process: &&Process| process.counters().calls() > 0;
            let mut running = self.folder.processes.iter().filter(|process| process.is_running());
            let survivor = running.clone().find(has_called).map(Process::id);
            let is_expected =
                running.next().is_some() || !self.folder.processes.iter().any(|process| has_called(&process));
            let may_yet_start = is_expected && started.elapsed() < LAUNCH_TIME;
            if !family.has_members || family.was_told_to_stop || (survivor.is_none() && !may_yet_start) {
                return;
            }
            if let Some(id) = survivor.filter(|_| !has_told) {
                self.console
                    .say(&format!("waiting for process {id}, which the program left running; Ctrl-C stops waiting"));
                has_told = true;
            }
            family.was_told_to_stop = signals::wait(TICK).is_some();
        }
    }

    /// Takes in what has happened, and returns whether the program is still running.
    fn catch_up(&mut self, family: &mut Family) -> bool {
        let ended = family.reap();
        let events = self.folder.new_events();
        self.take_in(events);
        for (id, status) in ended {
            self.folder.record_end(id, status);
        }
        family.is_program_running
    }

    fn take_in(&mut self, events: Vec<(ProcessKey, Event)>) {
        for (process, event) in events {
            // A panic over odd debug info must not end glwhy, which would take the program with it.
            let handle = AssertUnwindSafe(|| self.collector.accept(process, event).map(|finding| self.show(finding)));
            if catch_unwind(handle).is_err() {
                self.collector
                    .accept(process, Event::Cut("findings that glwhy failed on, which is its own bug".into()));
            }
        }
    }

    fn show(&mut self, finding: Finding) {
        if let Some(finding) = self.policy.judge(finding) {
            self.console.show(&finding);
        }
    }

    fn finish(mut self, command: &[OsString], status: Option<ExitStatus>) -> Report {
        let events = self.folder.last_events();
        self.take_in(events);
        let remarks = deaths::record(&self.folder.processes, status, &mut self.collector);
        for finding in self.collector.release_held(|process, id| self.folder.count(process, id)) {
            self.show(finding);
        }
        let processes = &self.folder.processes;
        let mut report = Report {
            command: command.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            exit: status.map(exit),
            calls: processes.iter().map(|process| process.counters().calls()).sum(),
            frames: processes.iter().map(|process| process.counters().frames.load(Relaxed)).sum(),
            ..self.collector.report(|process, id| self.folder.count(process, id))
        };
        report.remarks.extend(remarks);
        let damaged = processes.iter().map(|process| process.damaged_lines).sum();
        if damaged > 0 {
            report.cuts.push(format!("{} from the program that could not be read", counted(damaged, "message")));
        }
        if report.calls == 0 {
            report.remarks.push(unseen::reason(&command[0], status.is_some_and(|status| !status.success())));
        }
        report
    }
}

fn exit(status: ExitStatus) -> Exit {
    let code = status.code().or(status.signal().map(|signal| 128 + signal));
    Exit { status: code.unwrap_or_default() as u8, signal: status.signal().map(signals::name) }
}
