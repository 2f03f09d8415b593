//! The user's questions while the program runs. Their answers come first, so findings wait for them.

use crate::questions;
use glwhy_collect::{Answered, Collector, FileResolver, ProcessKey};
use glwhy_protocol::events::Question;
use glwhy_protocol::settings::{DrawSubject, Settings};
use glwhy_report::{Finding, Report, SiteId};
use std::collections::BTreeMap;

pub struct Answers<'a> {
    settings: &'a Settings,
    open: Vec<Question>,
    taken: BTreeMap<Question, Option<Answered>>,
    pub waiting: Vec<Finding>,
}

impl<'a> Answers<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, open: questions::all_of(settings), taken: BTreeMap::new(), waiting: Vec::new() }
    }

    /// Whether an answer is still to be printed.
    pub fn are_awaited(&self) -> bool {
        self.open.iter().any(|it| !matches!(it, Question::Capture(_)))
    }

    /// The reply to an inquiry.
    pub fn about(&self, collector: &mut Collector<FileResolver>, process: ProcessKey, site: SiteId) -> Vec<usize> {
        let is_meant = |&at: &usize| matches!(&self.settings.why_draw[at].subject, DrawSubject::Line { file, line } if collector.passes_through(process, site, (file, *line)));
        (0..self.settings.why_draw.len()).filter(is_meant).collect()
    }

    /// Takes those that are settled, or at the end all, and gives those that are new.
    pub fn take(&mut self, collector: &mut Collector<FileResolver>, is_end: bool) -> Vec<&Answered> {
        let due: Vec<_> = self.open.extract_if(.., |it| is_end || collector.is_settled(*it)).collect();
        self.taken.extend(due.iter().map(|&question| (question, collector.answer(question))));
        due.iter().filter_map(|question| self.taken[question].as_ref()).collect()
    }

    /// The answers to `--why-draw` that have been taken.
    pub fn draws(&self) -> impl Iterator<Item = &Finding> {
        self.taken.values().flat_map(|it| if let Some(Answered::Draws(findings)) = it { &findings[..] } else { &[] })
    }

    pub fn add_to(self, report: &mut Report) {
        let mut draws = Vec::new();
        for (question, answer) in self.taken {
            match answer {
                Some(Answered::Draws(findings)) => draws.extend(findings),
                Some(Answered::Pixel(pixel)) => report.pixels.push(pixel),
                Some(Answered::Capture(capture)) => report.captures.push(capture),
                none => report.remarks.push(questions::why_unanswered(self.settings, question, none, report.frames)),
            }
        }
        report.findings.splice(..0, draws);
    }
}
