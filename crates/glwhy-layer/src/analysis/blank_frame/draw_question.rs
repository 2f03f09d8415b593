//! One `--why-draw`: the draws that match it in a frame, and which of them its answer is about.

use crate::base::host::send;
use crate::base::sealing::Open;
use crate::replay::kept::Given;
use crate::report::name_of;
use glwhy_checks::evidence::Probed;
use glwhy_checks::history::History;
use glwhy_checks::rules::invisible::why_draw;
use glwhy_checks::{Diagnosis, Past};
use glwhy_protocol::events::{Answer, AnswerContent, Event, Observation, Question, Standing};
use glwhy_protocol::settings::{DrawQuestion, SETTLED_FRAME};
use glwhy_report::capture::{Age, InputKind};
use glwhy_report::{DrawInput, Picture, Place, SiteId};
use std::collections::BTreeSet;

/// The matching draws of a frame that are examined.
const MOST_EXAMINED: usize = 256;
/// The targets that get a finding each.
const MOST_TARGETS: usize = 3;
/// The names, and the sites, that are offered in place of one that matches nothing.
const MOST_OFFERED: usize = 512;

#[derive(Clone)]
pub struct Examined {
    framebuffer: u32,
    has_colour: bool,
    /// What keeps it from showing as it should.
    fault: Option<String>,
    observation: Observation,
}

pub struct Asked {
    index: usize,
    pub question: DrawQuestion,
    /// The frame and the round that are being followed.
    period: (u64, u64),
    /// The frames that have had a match.
    sightings: u64,
    is_done: bool,
    matches: usize,
    /// Of each that was examined.
    faults: Vec<Option<String>>,
    /// For each framebuffer, the first draw with a fault or else the first, and its place among all that match.
    passes: Vec<(Examined, usize)>,
    others: (BTreeSet<String>, Vec<SiteId>),
}

fn shown(Given { input, site }: &Given) -> Option<DrawInput> {
    let is_shown = match input.kind {
        InputKind::Shader => false,
        InputKind::State => input.age != Age::Unset,
        InputKind::Target | InputKind::Argument => input.part.is_empty() && !input.is_means,
        InputKind::Attribute => input.value != "enabled" && (input.part != "divisor" || input.age != Age::Unset),
        _ => true,
    };
    is_shown.then(|| DrawInput {
        kind: input.kind,
        name: input.short_title(),
        value: input.first_elements().unwrap_or_else(|| input.shown()),
        set_at: site.map(Place::at),
        age: input.age,
    })
}

impl Examined {
    /// `explained` is what another rule made of the draw.
    pub fn new(
        probed: &Probed,
        past: &Past,
        explained: Option<&Diagnosis>,
        inputs: &[Given],
        picture: Option<Picture>,
    ) -> Self {
        let mut diagnosis = why_draw::diagnosis(probed, explained).at(past);
        let fault = why_draw::fault(probed);
        let (finding, history) = (&mut diagnosis.finding, probed.history);
        finding.frame = Some(if history.frame == 1 { history.rounds + 1 } else { history.frame });
        finding.groups = history.groups.iter().map(|it| it.0.clone()).collect();
        finding.pictures = picture.into_iter().collect();
        finding.inputs = inputs.iter().filter_map(shown).collect();
        finding.inputs.sort_by_key(|it| it.kind.rank());
        let observation =
            Diagnosis { severity: None, ..diagnosis }
                .into_observation(name_of(&why_draw::RULE), past.site, |it| it.open().text());
        Self { framebuffer: probed.framebuffer().name, has_colour: probed.side_output().is_none(), fault, observation }
    }
}

impl Asked {
    pub fn new(index: usize, question: DrawQuestion) -> Self {
        let (period, sightings, is_done, matches, faults, passes, others) = Default::default();
        Self { index, question, period, sightings, is_done, matches, faults, passes, others }
    }

    /// The first frame may turn out to be any number of rounds.
    pub fn may_want(&self, frame: u64) -> bool {
        !self.is_done && (frame == 1 || self.question.frame.is_none_or(|it| it == frame))
    }

    /// Before each draw. Returns whether the question is about its frame.
    pub fn enter(&mut self, history: &History) -> bool {
        let round = if history.frame == 1 && self.question.frame != Some(1) { history.rounds + 1 } else { 0 };
        if std::mem::replace(&mut self.period, (history.frame, round)) != self.period {
            self.close_period();
        }
        !self.is_done && self.question.frame.is_none_or(|it| it == history.frame || it == round)
    }

    fn close_period(&mut self) {
        self.sightings += u64::from(std::mem::take(&mut self.matches) > 0);
        (self.faults, self.passes) = Default::default();
    }

    /// Returns whether to examine the draw. With no frame named, that is in the first and the third frame that have one.
    pub fn count_match(&mut self) -> bool {
        self.matches += 1;
        self.faults.len() < MOST_EXAMINED
            && [0, SETTLED_FRAME - 1].contains(&if self.question.frame.is_some() { 0 } else { self.sightings })
    }

    /// For a draw that does not match.
    pub fn note_other(&mut self, names: impl Iterator<Item = String>, site: SiteId) {
        let (known, sites) = &mut self.others;
        let before = known.len() + sites.len();
        known.extend(names.take(MOST_OFFERED.saturating_sub(known.len())));
        sites.extend(Some(site).filter(|it| sites.len() < MOST_OFFERED && !sites.contains(it)));
        if known.len() + sites.len() > before && self.sightings == 0 && self.matches == 0 {
            self.tell_unmatched();
        }
    }

    fn tell_unmatched(&self) {
        self.tell(
            AnswerContent::Unmatched { names: self.others.0.iter().cloned().collect(), sites: self.others.1.clone() },
            Standing::Refused,
        );
    }

    pub fn add(&mut self, examined: Examined, history: &History) {
        self.faults.push(examined.fault.clone());
        match self.passes.iter_mut().find(|it| it.0.framebuffer == examined.framebuffer) {
            Some(pass) if pass.0.fault.is_none() && examined.fault.is_some() => *pass = (examined, self.matches),
            Some(_) => {}
            None => self.passes.push((examined, self.matches)),
        }
        // A context that has not swapped may never end its frame.
        if history.frame == 1 {
            self.tell_draws(Standing::StandIn);
        }
    }

    pub fn end_frame(&mut self, history: &History) {
        if self.is_done || self.question.frame.is_some_and(|it| it != history.frame) {
            return;
        }
        self.is_done = self.question.frame.is_some()
            || (self.matches > 0 && self.sightings + 1 >= SETTLED_FRAME && !self.passes.is_empty());
        match self.passes.is_empty() {
            false => self.tell_draws(if self.is_done { Standing::Final } else { Standing::Early }),
            true if self.is_done => self.tell_unmatched(),
            true => {}
        }
        self.close_period();
        // Rounds that a swap has ended were one frame.
        self.sightings = self.sightings.min(history.frame);
    }

    fn tell_draws(&self, standing: Standing) {
        let mut chosen: Vec<_> = self.passes.iter().collect();
        chosen.sort_by_key(|(it, _)| (!it.has_colour, it.fault.is_none()));
        let observation = |(examined, place): &&(Examined, usize)| {
            let mut observation = examined.observation.clone();
            let summary = why_draw::summary(self.matches, &self.faults, *place, examined.fault.is_some());
            observation.finding.notes.splice(..0, summary);
            observation
        };
        self.tell(AnswerContent::Draws(chosen.iter().take(MOST_TARGETS).map(observation).collect()), standing);
    }

    fn tell(&self, content: AnswerContent, standing: Standing) {
        send(Event::Answer(
            Answer { question: Question::Draw(self.index), content, standing, sources: Vec::new() }.into(),
        ));
    }
}
