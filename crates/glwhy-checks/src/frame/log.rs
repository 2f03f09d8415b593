//! What was seen during one surveyed frame.

use super::Pixels;
use crate::evidence::{Clear, Explanation, Grounds, Hindrance, Obstacle, Rect, Rgba};
use crate::rules::invisible::drawn_then_erased;
use crate::state::Attachment;
use crate::{Diagnosis, Past, Rule};
use glwhy_gl::ObjectKind;
use glwhy_gl::consts::GL_COLOR_BUFFER_BIT;

/// The most targets of a frame that are followed.
const MOST_TARGETS: usize = 16;

/// A finding that waits for the frame's verdict.
#[derive(Clone)]
pub struct Found {
    pub rule: &'static Rule,
    pub diagnosis: Diagnosis,
    pub grounds: Grounds,
}

impl Found {
    pub fn new(rule: &'static Rule, diagnosis: Diagnosis, grounds: Grounds) -> Self {
        Self { rule, diagnosis, grounds }
    }

    pub fn at(past: &Past, (rule, Explanation { diagnosis, grounds }): (&'static Rule, Explanation)) -> Self {
        Self { rule, diagnosis: diagnosis.at(past), grounds }
    }
}

/// What the experiments made of one draw.
#[derive(Clone)]
pub struct Examined {
    pub obstacle: Option<Obstacle>,
    pub found: Option<Found>,
    /// Whether it was meant for the depth or stencil buffer alone.
    pub is_side_pass: bool,
}

/// What a draw or a clear goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Surface {
    pub framebuffer: u32,
    /// What the first fragment output goes to, in a framebuffer object.
    pub colour: Option<Attachment>,
}

impl Surface {
    pub const WINDOW: Self = Self { framebuffer: 0, colour: None };

    pub fn is_window(&self) -> bool {
        self.framebuffer == 0
    }

    pub fn has_colour(&self) -> bool {
        self.is_window() || self.colour.is_some()
    }
}

/// One surface, as this frame has used it.
#[derive(Default)]
pub struct Target {
    pub surface: Surface,
    pub area: Rect,
    /// The call that bound its framebuffer.
    pub bound: Option<Past>,
    pub clears: Vec<Clear>,
    /// Draws that may write its colour.
    pub draws: u32,
    /// Of those, the ones whose effect is not known.
    pub unwatched: u32,
    /// The first draw that changed its colour since it was last cleared.
    pub marked_by: Option<Past>,
    /// Whether a draw left a colour other than black.
    pub has_bright_mark: bool,
    /// The last draw that may have written its colour.
    pub last_drawn: Option<Past>,
    /// How often it was found blank when it was cleared again, in a context that ends no frame.
    pub blank_rounds: u32,
    pub is_read: bool,
    /// Of a texture: the last draw into it, and the clear that wiped its picture before anything had used that.
    pub wiped: Option<(Past, Past)>,
    /// The last blit into it from the window.
    pub blit_from_window: Option<Past>,
    /// Whether clears have given it defined colours.
    pub is_cleared: bool,
    /// Whether a clear has left it in one colour, and nothing was drawn since.
    pub is_fresh: bool,
    /// That colour, where it was read.
    pub cleared_to: Option<Rgba>,
    /// Its colours, for as long as they are known.
    pub contents: Option<Pixels>,
    pub depth_writer: Option<Past>,
    pub is_stencil_written: bool,
    pub is_stencil_judged: bool,
    /// The draws that left it as it was, or black.
    pub misses: Vec<Examined>,
}

impl Target {
    /// Whether a clear has painted a box of it, which makes a picture though no draw shows.
    pub fn has_partial_clear(&self) -> bool {
        self.clears
            .iter()
            .any(|it| it.bit == GL_COLOR_BUFFER_BIT && matches!(it.hindrance, Some(Hindrance::Scissor(_))))
    }
}

#[derive(Default)]
pub struct FrameLog {
    pub targets: Vec<Target>,
    pub draws: u32,
    /// Those after the first few that were followed because no survey had seen their kind.
    pub unseen_draws: u32,
    pub transfers: u32,
    /// Findings that hold whatever the frame shows.
    pub specifics: Vec<Found>,
    /// A black shape whose colour was never given, which counts if nothing else shows.
    pub silhouette: Option<Found>,
    /// A draw that showed in the window, and the clear or draw that wiped it out.
    pub erased: Option<(Past, Past)>,
    /// The index of the last draw's target.
    pub last_target: Option<usize>,
    /// How often a clear has wiped out the window.
    pub erasures: u32,
    /// Whether a blit or a pixel rectangle went to the window.
    pub is_copied_to_window: bool,
    /// Whether a draw has had output that is not in any target.
    pub has_hidden_output: bool,
    /// Whether another rule or an error speaks for one of the draws.
    pub is_explained: bool,
    /// Whether it is the survey that follows a blank frame.
    pub was_hunt: bool,
    /// Whether some draws were not even followed to their target.
    pub is_overrun: bool,
    /// Whether some draws went unwatched for want of budget, so that a finding's absence means nothing.
    pub is_partial: bool,
    /// What each draw drew, and with which program, to notice a second pass over a shape.
    pub shapes: Vec<(u64, u32)>,
}

impl FrameLog {
    /// The index of a surface's target. `describe` gives a new one's area, and the call that bound it.
    pub fn target_of(
        &mut self,
        surface: Surface,
        describe: impl FnOnce() -> Option<(Rect, Option<Past>)>,
    ) -> Option<usize> {
        if let Some(known) = self.targets.iter().position(|target| target.surface == surface) {
            return Some(known);
        } else if self.targets.len() >= MOST_TARGETS && !surface.is_window() {
            return None;
        }
        let (area, bound) = describe()?;
        self.targets.push(Target { surface, area, bound, ..Target::default() });
        Some(self.targets.len() - 1)
    }

    pub fn window(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.surface.is_window())
    }

    /// Whether no draw is known to have left a mark.
    pub fn is_unmarked(&self) -> bool {
        self.erasures == 0 && self.targets.iter().all(|target| target.marked_by.is_none())
    }

    /// Whether it is certain that nothing has changed the window.
    pub fn leaves_window_unwritten(&self) -> bool {
        let is_unwritten = |window: &Target| !window.is_cleared && window.marked_by.is_none() && window.unwatched == 0;
        !self.is_overrun && !self.is_copied_to_window && self.window().is_none_or(is_unwritten)
    }

    /// For a framebuffer that something other than a draw has written.
    pub fn forget_contents(&mut self, framebuffer: u32) {
        for target in self.targets.iter_mut().filter(|target| target.surface.framebuffer == framebuffer) {
            (target.contents, target.is_fresh) = (None, false);
        }
    }

    /// Before a draw into the target with this index. `samples` tells whether it reads a texture.
    pub fn note_draw(&mut self, index: usize, samples: impl Fn(u32) -> bool) {
        (self.last_target, self.targets[index].wiped) = (Some(index), None);
        self.note_use(|it| it.colour.is_some_and(|colour| colour.kind == ObjectKind::Texture && samples(colour.name)));
    }

    /// Something is about to read the surfaces that `is_read` picks.
    pub fn note_use(&mut self, is_read: impl Fn(&Surface) -> bool) {
        let mut read = self.targets.iter_mut().filter(|target| target.wiped.is_some() && is_read(&target.surface));
        if let Some((framebuffer, (drawn, clear))) =
            read.find_map(|it| Some((it.surface.framebuffer, it.wiped.take()?)))
        {
            let diagnosis = drawn_then_erased::of_framebuffer(framebuffer, &drawn, &clear);
            self.add_specific(Found::new(&drawn_then_erased::RULE, diagnosis, Grounds::Specific));
        }
    }

    /// Keeps the first finding of each rule.
    pub fn add_specific(&mut self, found: Found) {
        if !self.specifics.iter().any(|known| std::ptr::eq(known.rule, found.rule)) {
            self.specifics.push(found);
        }
    }
}
