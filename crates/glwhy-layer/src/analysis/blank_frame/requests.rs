//! Draws that are examined because the user asked: `--why-draw` and `--probe all`.

use super::workspace::Workspace;
use crate::report::{Basis, Patience};
use glwhy_checks::evidence::{Grounds, Probed};
use glwhy_checks::frame::Found;
use glwhy_checks::rules::invisible::why_draw;
use glwhy_checks::{Draw, Past};
use glwhy_report::events::SiteId;
use glwhy_report::settings::DrawRequest;
use glwhy_report::{Picture, Severity};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most different draws that are examined on request.
pub const MOST_REQUESTED: usize = 512;
/// The most draws of one call site that are examined in a frame.
const MOST_OF_A_SITE: u32 = 16;
/// A site is examined in the first frame that has it, and for good in this one, when start-up is over.
const FINAL_SIGHTING: u32 = 3;

#[derive(Default)]
struct Site {
    frame: u64,
    /// The frames that have had it.
    sightings: u32,
    draws: u32,
    has_miss: bool,
    answer: Option<Found>,
}

#[derive(Default)]
pub struct Requests {
    pub why_draw: Option<DrawRequest>,
    pub examines_all: bool,
    /// Whether a draw went unexamined, because there were too many.
    pub is_cut: bool,
    sites: FxHashMap<SiteId, Site>,
    /// By site, program and vertex array.
    seen: FxHashSet<(SiteId, u32, u32)>,
    /// Whether the draw in hand is one that `--why-draw` may mean.
    is_asked: bool,
}

impl Requests {
    pub fn new(why_draw: Option<DrawRequest>, examines_all: bool) -> Self {
        Self { why_draw, examines_all, ..Self::default() }
    }

    pub fn any(&self) -> bool {
        self.examines_all || self.why_draw.is_some()
    }

    /// Whether to examine this draw. Only the collector can tell a site's line, so for a line every site is examined.
    pub fn wants(&mut self, draw: &Draw, site: SiteId) -> bool {
        let may_be_meant = match &self.why_draw {
            Some(DrawRequest::Group(name)) => draw.history.groups.iter().any(|(group, _)| group == name),
            request => request.is_some(),
        };
        self.is_asked = false;
        if !may_be_meant && !self.examines_all {
            return false;
        }
        let kind = (site, draw.program().map_or(0, |program| program.name), draw.vertex_array());
        let is_full = self.sites.len().max(self.seen.len()) >= MOST_REQUESTED;
        if may_be_meant && (!is_full || self.sites.contains_key(&site)) {
            let site = self.sites.entry(site).or_default();
            if site.frame != draw.history.frame {
                (site.frame, site.sightings, site.draws, site.has_miss) =
                    (draw.history.frame, site.sightings + 1, 0, false);
            }
            site.draws += 1;
            self.is_asked =
                [1, FINAL_SIGHTING].contains(&site.sightings) && !site.has_miss && site.draws <= MOST_OF_A_SITE;
        }
        let is_new =
            (self.examines_all && !self.seen.contains(&kind)) || (may_be_meant && !self.sites.contains_key(&site));
        self.is_cut |= is_new && is_full;
        self.is_asked | (self.examines_all && !is_full && self.seen.insert(kind))
    }

    /// `found` is what a rule made of the draw, and `is_explained` whether another has reported on it already.
    pub fn answer(
        &mut self,
        workspace: &Workspace,
        probed: &Probed,
        past: &Past,
        (found, is_explained): (Option<&Found>, bool),
        picture: Option<Picture>,
    ) {
        if let Some(found) = found.filter(|_| self.examines_all && !is_explained && probed.obstacle.is_some()) {
            let mut note = found.clone();
            note.diagnosis.severity = Some(Severity::Note);
            note.diagnosis.subjects.clear();
            workspace.file(note, Basis::Note, Patience::Silent);
        }
        let Some(site) = self.sites.get_mut(&past.site).filter(|_| self.is_asked) else { return };
        site.has_miss = match probed.side_output() {
            Some(_) => probed.obstacle.is_some_and(|it| !it.is_about_colour()),
            None => probed.evidence.marked != Some(true),
        };
        if site.draws == 1 || site.has_miss {
            let place = (site.draws > 1)
                .then(|| format!("this is draw {} of this call in its frame; those before it showed", site.draws));
            let mut diagnosis = why_draw::diagnosis(probed, found.map(|it| &it.diagnosis)).at(past).note_if(place);
            diagnosis.finding.pictures = picture.into_iter().collect();
            if let Some(DrawRequest::Line { file, line }) = &self.why_draw {
                diagnosis.only_through = Some((file.clone(), *line));
            }
            let found = Found::new(&why_draw::RULE, diagnosis, Grounds::Specific);
            workspace.file(found.clone(), Basis::Request, Patience::Silent);
            site.answer = Some(found);
        }
    }

    /// Reports the answers that are final.
    pub fn end_frame(&mut self, workspace: &Workspace) {
        let finished = self.sites.iter_mut().filter(|(_, site)| site.sightings >= FINAL_SIGHTING);
        let mut answers: Vec<_> = finished.filter_map(|(id, site)| Some((id.0, site.answer.take()?))).collect();
        answers.sort_by_key(|(id, _)| *id);
        answers.into_iter().for_each(|(_, answer)| workspace.report(answer));
    }
}
