//! Runs the program and gathers what its processes report.

mod answers;
mod channel;
mod deadline;
mod deaths;
mod null_call;
mod page;
mod process;
mod survivors;
mod unseen;
mod unwatched;

use crate::console::Console;
use crate::inspect::Inspector;
use crate::policy::Policy;
use crate::system::family::Family;
use crate::system::{endings, processes, signals};
use answers::Answers;
use channel::Channel;
use deadline::Deadline;
use glwhy_collect::{Answered, Collector, FileResolver, ProcessKey};
use glwhy_protocol::events::Event;
use glwhy_protocol::settings::Settings;
use glwhy_report::{Finding, Loss, Report};
use page::Page;
use std::collections::VecDeque;
use std::ffi::OsString;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::process::ExitStatus;
use std::time::{Duration, Instant};
use survivors::Verdict;
use unwatched::Unwatched;

/// The longest sleep, and the longest stretch of work between two looks at the program. News normally ends a sleep sooner.
const TICK: Duration = Duration::from_millis(50);
/// A shorter wait for a process that the program left running is not worth a line.
const UNTOLD_WAIT: Duration = Duration::from_millis(200);

/// What to run, and for how long at most.
pub struct Job<'a> {
    pub command: &'a [OsString],
    pub settings: Settings,
    pub time_limit: Option<Duration>,
}

struct Watch<'a> {
    channel: Channel,
    family: Family,
    deadline: Deadline,
    unwatched: Unwatched,
    /// The events that the collector has yet to take.
    backlog: VecDeque<(ProcessKey, Event)>,
    collector: Collector<FileResolver>,
    answers: Answers<'a>,
    console: &'a mut Console,
    policy: Policy,
    page: Option<Page<'a>>,
}

/// Runs the program to its end. Each finding goes through the policy to the console; the report holds them unjudged.
pub fn run(
    job: &Job,
    console: &mut Console,
    policy: Policy,
    mut inspector: Option<&mut Inspector>,
) -> anyhow::Result<Report> {
    signals::block();
    let channel = Channel::create(&job.settings)?;
    let family = Family::start(job.command, &channel.environment, inspector.is_some())?;
    channel.start_reading();
    if let Some(Err(error)) = inspector.as_mut().map(|it| it.start()) {
        console.say(&format!("the page cannot be served: {error}"));
    }
    let sorter = policy.clone();
    let collector = Collector::new(FileResolver::default()).keeping_apart(move |finding| sorter.suppresses(finding));
    let (deadline, unwatched, backlog) = (Deadline::after(job.time_limit), Unwatched::new(), VecDeque::new());
    let mut watch = Watch {
        channel,
        family,
        deadline,
        unwatched,
        backlog,
        collector,
        answers: Answers::new(&job.settings),
        console,
        policy,
        page: inspector.map(|it| Page::new(it, &job.settings)),
    };
    watch.follow_program();
    let left = watch.follow_survivors();
    let mut report = watch.finish(job.command);
    report.cuts.extend(left.iter().map(|process| format!("any later GL call of {process}, which is still running")));
    Ok(report)
}

impl Watch<'_> {
    fn follow_program(&mut self) {
        while self.catch_up() {
            if let Some(signal) = self.wait() {
                self.family.pass_on(signal);
            }
        }
    }

    /// A launcher may end and leave the real program running. Returns the processes that were given up on.
    fn follow_survivors(&mut self) -> Vec<String> {
        let (started, mut has_told) = (Instant::now(), false);
        let mut last_use = started;
        loop {
            self.catch_up();
            if !self.family.has_members || self.family.was_told_to_stop {
                return Vec::new();
            }
            let inbox = self.channel.inbox();
            if inbox.running().any(|process| process.has_called_gl()) {
                last_use = Instant::now();
            }
            let verdict = survivors::judge(&self.family, &inbox, last_use.elapsed());
            drop(inbox);
            match verdict {
                Verdict::Leave(processes) => return processes,
                Verdict::Wait(process) if self.deadline.is_long_past() => return vec![process],
                Verdict::Wait(process) if !has_told && started.elapsed() > UNTOLD_WAIT && !self.deadline.is_past() => {
                    self.console
                        .say(&format!("waiting for {process}, which the program left running; Ctrl-C stops waiting"));
                    has_told = true;
                }
                Verdict::Wait(_) => {}
            }
            self.family.was_told_to_stop = self.wait().is_some();
        }
    }

    fn wait(&mut self) -> Option<signals::Signal> {
        let signal = signals::wait(if self.backlog.is_empty() { TICK } else { Duration::ZERO })?;
        // A program that handles the signal acts on it only once it runs.
        self.page.iter_mut().for_each(|page| page.inspector.resume());
        Some(signal)
    }

    /// Takes in what has happened, and returns whether the program is still running.
    fn catch_up(&mut self) -> bool {
        let ended = self.family.reap();
        self.backlog.extend(self.channel.new_events());
        ended.into_iter().for_each(|(id, status)| self.channel.inbox().record_end(id, status));
        self.family.note_watched(self.channel.inbox().running().filter_map(|process| process.id));
        self.unwatched.look_if_due(&self.family);
        self.deadline.enforce(&self.family, &self.channel);
        let started = Instant::now();
        while started.elapsed() < TICK && self.take_in_next() {}
        if let Some(page) = &mut self.page {
            if self.deadline.is_past() {
                page.inspector.resume();
            }
            // As with an event, a panic over odd debug info must not end glwhy.
            let show = || page.show_findings(&self.channel, &mut self.collector, &self.policy, self.answers.draws());
            let _ = catch_unwind(AssertUnwindSafe(show));
            page.serve(&self.channel);
        }
        self.family.is_program_running
    }

    /// Returns whether there was an event.
    fn take_in_next(&mut self) -> bool {
        let Some((process, event)) = self.backlog.pop_front() else { return false };
        // A panic over odd debug info must not end glwhy, which would take the program with it.
        let handle = AssertUnwindSafe(|| self.take_in(process, event));
        if catch_unwind(handle).is_err() {
            self.collector.accept(process, Event::Lost("findings that glwhy failed on, which is its own bug".into()));
        }
        true
    }

    fn take_in(&mut self, process: ProcessKey, event: Event) {
        match event {
            Event::Progress(work) => {
                self.console.show_progress(work.as_deref());
                self.page.iter_mut().for_each(|page| page.inspector.show_progress(work.clone()));
            }
            Event::Inspection(news) => {
                let remark =
                    self.page.as_mut().and_then(|it| it.take(&self.channel, &mut self.collector, process, news));
                remark.inspect(|it| self.console.say(it));
            }
            Event::Inquiry(site) => {
                // The process waits, so it gets its reply whatever happens.
                let meant = catch_unwind(AssertUnwindSafe(|| self.answers.about(&mut self.collector, process, site)));
                self.channel.inbox().processes[process.0].reply(&meant.unwrap_or_default());
            }
            Event::NullCall(site) => {
                let line = catch_unwind(AssertUnwindSafe(|| self.collector.line_at(process, site))).unwrap_or_default();
                self.channel.inbox().processes[process.0].reply(&null_call::functions_in(&line.unwrap_or_default()));
            }
            Event::Answer(_) => {
                self.collector.accept(process, event);
                self.show_answers(false);
            }
            _ => self.collector.accept(process, event).into_iter().for_each(|finding| self.show(finding)),
        }
    }

    fn show_answers(&mut self, is_end: bool) {
        for answer in self.answers.take(&mut self.collector, is_end) {
            self.page.iter_mut().for_each(|page| page.inspector.take_answer(answer));
            match answer {
                Answered::Draws(findings) => {
                    findings.iter().filter_map(|it| self.policy.judge(it.clone())).for_each(|it| self.console.show(&it))
                }
                Answered::Pixel(pixel) => self.console.show_pixel(pixel),
                _ => {}
            }
        }
        std::mem::take(&mut self.answers.waiting).into_iter().for_each(|finding| self.show(finding));
    }

    fn show(&mut self, finding: Finding) {
        if self.answers.are_awaited() {
            self.answers.waiting.push(finding);
        } else if let Some(finding) = self.policy.judge(finding) {
            self.console.show(&finding);
        }
    }

    fn finish(mut self, command: &[OsString]) -> Report {
        self.backlog.extend(self.channel.close());
        while self.take_in_next() {}
        self.show_answers(true);
        self.page.iter_mut().for_each(|page| page.inspector.is_interrupted = self.family.was_told_to_stop);
        let mut losses = self.channel.losses();
        losses.extend(self.unwatched.names.iter().map(|name| {
            format!("all GL calls of `{name}`, which glwhy could not get into: {}", processes::WHY_UNWATCHED)
        }));
        let processes = std::mem::take(&mut self.channel.inbox().processes);
        let count = |process: ProcessKey, id| processes[process.0].totals.count(id);
        let remarks = deaths::record(&processes, self.family.status, self.deadline.is_past(), &mut self.collector);
        for finding in self.collector.release_held(count) {
            self.show(finding);
        }
        // A program that glwhy has ended has succeeded, unless it crashed on its way out.
        let is_ended_by_glwhy = |status: &ExitStatus| self.deadline.has_ended_program && !has_crashed(*status);
        let status =
            self.family.status.map(|status| if is_ended_by_glwhy(&status) { ExitStatus::default() } else { status });
        let mut report = Report {
            command: command.iter().map(|word| word.to_string_lossy().into_owned()).collect(),
            exit: status.map(endings::exit),
            calls: processes.iter().map(|process| process.totals.calls).sum(),
            frames: processes.iter().map(|process| process.totals.frames).sum(),
            ..self.collector.report(count)
        };
        self.answers.add_to(&mut report);
        report.remarks.extend(remarks);
        losses.into_iter().for_each(|what| report.lose(Loss::of_anything(what)));
        if report.calls == 0 && self.deadline.is_past() {
            report.remarks.push("--seconds ended the run before glwhy had seen a GL call".into());
        }
        if report.calls == 0 {
            let has_failed = status.is_some_and(|status| !status.success()) && report.losses.is_empty();
            report.remarks.push(unseen::reason(&command[0], has_failed));
        }
        report
    }
}

fn has_crashed(status: ExitStatus) -> bool {
    endings::is_crash(&endings::exit(endings::passed_on(status).unwrap_or(status)))
}
