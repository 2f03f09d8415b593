//! Joins the page of `--inspect` to the processes and the collector.

use super::channel::Channel;
use crate::inspect::Inspector;
use crate::policy::Policy;
use glwhy_collect::{Collector, FileResolver, ProcessKey};
use glwhy_protocol::inspection::{News, Reply};
use glwhy_protocol::settings::Settings;
use glwhy_report::{Finding, Report, Severity};
use std::time::{Duration, Instant};

/// How often the page's findings are made anew, and the share of the time that this may take.
const FINDINGS_PAUSE: Duration = Duration::from_secs(1);
const FINDINGS_SHARE: u32 = 50;

pub struct Page<'a> {
    pub inspector: &'a mut Inspector,
    settings: &'a Settings,
    findings_due: Instant,
}

impl<'a> Page<'a> {
    pub fn new(inspector: &'a mut Inspector, settings: &'a Settings) -> Self {
        Self { inspector, settings, findings_due: Instant::now() }
    }

    /// Gives what the terminal should say.
    pub fn take(
        &mut self,
        channel: &Channel,
        collector: &mut Collector<FileResolver>,
        process: ProcessKey,
        mut news: News,
    ) -> Option<String> {
        match &mut news {
            News::Preview(_) => channel.inbox().processes[process.0].preview_asked = 0,
            News::Held(held) => {
                held.capture = collector.resolve_capture(process, std::mem::take(&mut held.capture), &held.sources);
                self.findings_due = Instant::now();
            }
            News::Reply(reply) => {
                if let Reply::Pixel(pixel, sources) = &mut **reply {
                    *pixel = collector.resolve_pixel(process, std::mem::take(pixel), sources);
                }
            }
            _ => {}
        }
        let owner = channel.inbox().processes[process.0].title();
        self.inspector.take(process, owner, news)
    }

    /// Passes on what the page wants.
    pub fn serve(&mut self, channel: &Channel) {
        let is_running: Vec<_> = channel.inbox().processes.iter().map(|it| it.is_running()).collect();
        self.inspector.forget_processes(|it| !is_running[it.0]);
        let orders = self.inspector.serve();
        let processes = &mut channel.inbox().processes;
        // The requests first: a process that goes on must find them as they are now.
        (0..).zip(processes.iter_mut()).for_each(|(at, it)| it.request(self.inspector.requests_for(ProcessKey(at))));
        for (process, order) in orders {
            processes[process.0].order(order.as_ref());
        }
    }

    /// `answers` are those to `--why-draw` so far.
    pub fn show_findings<'f>(
        &mut self,
        channel: &Channel,
        collector: &mut Collector<FileResolver>,
        policy: &Policy,
        answers: impl Iterator<Item = &'f Finding>,
    ) {
        let started = Instant::now();
        if started < self.findings_due || !self.inspector.has_pages() {
            return;
        }
        let totals: Vec<_> = channel.inbox().processes.iter().map(|it| it.totals_so_far()).collect();
        let mut report = Report {
            calls: totals.iter().map(|it| it.calls).sum(),
            frames: totals.iter().map(|it| it.frames).sum(),
            ..collector.report(|process, id| totals[process.0].count(id))
        };
        report.findings.splice(..0, answers.cloned());
        // No later frame comes to settle these while one is held, so they are shown as a run that ended now would.
        let is_held = self.inspector.is_holding();
        let is_wanted =
            |it: &Finding| (is_held && it.severity > Severity::Note) || self.settings.break_on.contains(&it.rule);
        let mut provisional = Vec::new();
        for finding in collector.provisional(is_wanted) {
            let is_same = |it: &Finding| (&it.rule, it.place()) == (&finding.rule, finding.place());
            if !report.findings.iter().any(is_same) {
                provisional.push(finding.clone());
                report.findings.push(finding);
            }
        }
        policy.apply(&mut report);
        self.inspector.show_run(&report, &provisional);
        self.findings_due = started + FINDINGS_PAUSE.max(FINDINGS_SHARE * started.elapsed());
    }
}
