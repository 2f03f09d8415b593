//! Draws that are examined because the user asked: `--why-draw` and `--probe all`.

use super::draw_question::{Asked, Examined};
use super::workspace::Workspace;
use crate::base::host::host;
use crate::replay::kept::{Given, describe_draw};
use crate::report::{Basis, Patience};
use glwhy_checks::evidence::Probed;
use glwhy_checks::frame::Found;
use glwhy_checks::history::History;
use glwhy_checks::{Draw, Past};
use glwhy_gl::ObjectKind;
use glwhy_protocol::settings::{DrawSubject, Probing, Settings};
use glwhy_report::{Picture, Severity, SiteId};
use rustc_hash::{FxHashMap, FxHashSet};

/// The most different draws that `--probe all` examines.
pub const MOST_REQUESTED: usize = 512;

#[derive(Default)]
pub struct Requests {
    asked: Vec<Asked>,
    examines_all: bool,
    /// Whether a draw went unexamined, because there were too many.
    pub is_cut: bool,
    /// By site, program and vertex array.
    seen: FxHashSet<(SiteId, u32, u32)>,
    /// The questions about lines that each call stack answers to.
    lines: FxHashMap<SiteId, Vec<usize>>,
    /// The questions that the draw in hand answers, and its inputs.
    in_hand: Option<(Vec<usize>, Vec<Given>)>,
}

/// The labels of the objects that a draw uses.
fn labels_of(draw: &Draw) -> Vec<String> {
    let mut objects =
        vec![(ObjectKind::VertexArray, draw.vertex_array()), (ObjectKind::Framebuffer, draw.framebuffer().name)];
    objects.extend(draw.programs_run_by(&draw.call).iter().map(|it| (ObjectKind::Program, it.name)));
    objects.extend(draw.textures().iter().map(|it| (ObjectKind::Texture, it.texture.name)));
    objects.extend(draw.attributes().iter().filter(|it| it.enabled).map(|it| (ObjectKind::Buffer, it.buffer)));
    objects.extend(draw.pipeline().map(|it| (ObjectKind::ProgramPipeline, it)));
    objects.extend(draw.call.object(ObjectKind::DisplayList).map(|it| (ObjectKind::DisplayList, it)));
    objects.into_iter().filter_map(|(kind, name)| draw.object(kind, name)?.label.clone()).collect()
}

/// Whether `name` is one of the groups, or some of them from the outside in.
fn is_path_of(name: &str, groups: &[&str]) -> bool {
    let mut open = groups.iter();
    groups.contains(&name) || name.split('>').all(|part| open.any(|group| group.trim() == part.trim()))
}

impl Requests {
    pub fn new(settings: &Settings) -> Self {
        let asked = settings
            .why_draw
            .iter()
            .cloned()
            .enumerate()
            .map(|(index, question)| Asked::new(index, question))
            .collect();
        Self { asked, examines_all: settings.probe == Probing::All, ..Self::default() }
    }

    /// Whether any draw of this frame may be wanted.
    pub fn any_in(&self, frame: u64) -> bool {
        self.examines_all || self.asked.iter().any(|it| it.may_want(frame))
    }

    /// Whether to examine this draw, which has yet to run.
    pub fn wants(&mut self, workspace: &Workspace, draw: &Draw, past: &Past) -> bool {
        let (mut answered, mut labels) = (Vec::new(), None);
        let groups: Vec<_> = draw.history.groups.iter().map(|it| it.0.as_str()).collect();
        for (index, asked) in self.asked.iter_mut().enumerate() {
            if !asked.enter(draw.history) {
                continue;
            }
            let labels = labels.get_or_insert_with(|| labels_of(draw));
            let is_meant = match &asked.question.subject {
                DrawSubject::Name(name) => is_path_of(name, &groups) || labels.contains(name),
                // Only the collector can tell a site's lines.
                DrawSubject::Line { .. } => self
                    .lines
                    .entry(past.site)
                    .or_insert_with(|| host().map_or_else(Vec::new, |it| it.platform.questions_about(past.site)))
                    .contains(&index),
            };
            match is_meant {
                true => answered.extend(asked.count_match().then_some(index)),
                false => asked.note_other(
                    labels.iter().cloned().chain((!groups.is_empty()).then(|| groups.join(" > "))),
                    past.site,
                ),
            }
        }
        self.in_hand = (!answered.is_empty()).then(|| (answered, describe_draw(workspace, draw, past.into())));
        let is_new = self.examines_all && {
            let kind = (past.site, draw.program().map_or(0, |program| program.name), draw.vertex_array());
            self.is_cut |= self.seen.len() >= MOST_REQUESTED && !self.seen.contains(&kind);
            self.seen.len() < MOST_REQUESTED && self.seen.insert(kind)
        };
        self.in_hand.is_some() || is_new
    }

    /// Whether `--why-draw` means the draw in hand.
    pub fn is_asked(&self) -> bool {
        self.in_hand.is_some()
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
        let Some((answered, inputs)) = self.in_hand.take() else { return };
        let examined = Examined::new(probed, past, found.map(|it| &it.diagnosis), &inputs, picture);
        answered.into_iter().for_each(|index| self.asked[index].add(examined.clone(), probed.history));
    }

    pub fn end_frame(&mut self, history: &History) {
        self.asked.iter_mut().for_each(|it| it.end_frame(history));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_names_groups_from_the_outside_in() {
        let groups = ["frame", "opaque pass", "a > b"];
        let fits =
            ["opaque pass", "frame > opaque pass", "frame>opaque pass", "a > b", "opaque pass > frame", "opaque"]
                .map(|it| is_path_of(it, &groups));
        assert_eq!(fits, [true, true, true, true, false, false]);
    }
}
