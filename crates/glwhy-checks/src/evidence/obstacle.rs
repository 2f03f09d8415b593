//! From measurements to the one thing that keeps a draw from showing.

use super::{Evidence, Fate, Gate, Rect, corners_of};
use crate::Draw;
use glwhy_gl::Arg;
use glwhy_gl::consts::*;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    NoPrimitives,
    RasterizerDiscard,
    Viewport,
    /// The primitives cover no pixel. With `InView`, they slip between the pixels' centres.
    Geometry(Fate),
    Gate(Gate),
    /// The fragment shader discards every fragment.
    Discard,
    /// The sample mask or the coverage removes every sample.
    Coverage,
    Stencil,
    Depth,
    /// Blending, the logic operation or a partial colour mask leaves the target as it is.
    Blending,
    ColourMask,
    DrawBuffer,
    /// The output is the colour that is already there.
    SameColour,
}

impl Obstacle {
    /// Whether it leaves the draw's depth and stencil values alone.
    pub fn is_about_colour(self) -> bool {
        matches!(self, Self::Blending | Self::ColourMask | Self::DrawBuffer | Self::SameColour)
    }
}

impl Draw<'_> {
    /// What a draw that writes no colour does write: "depth", "stencil" or both.
    pub fn side_output(&self) -> Option<&'static str> {
        match (self.writes_depth(), self.writes_stencil()) {
            _ if !self.masks_colour() && !self.lacks_draw_buffer() => None,
            (true, true) => Some("depth and stencil"),
            (true, false) => Some("depth"),
            (false, true) => Some("stencil"),
            (false, false) => None,
        }
    }

    /// An obstacle that the state shows with no experiment.
    pub fn plain_obstacle(&self, target: &Rect) -> Option<Obstacle> {
        let seen = self.viewport_rect()?.within(target);
        let obstacles = [
            (self.lacks_primitives(), Obstacle::NoPrimitives),
            (self.is_on(GL_RASTERIZER_DISCARD), Obstacle::RasterizerDiscard),
            (seen.is_empty(), Obstacle::Viewport),
            (self.scissor_rect().is_some_and(|it| it.within(&seen).is_empty()), Obstacle::Gate(Gate::Scissor)),
            (self.lacks_draw_buffer(), Obstacle::DrawBuffer),
            (self.masks_colour(), Obstacle::ColourMask),
        ];
        obstacles.into_iter().find_map(|(is_there, obstacle)| is_there.then_some(obstacle))
    }

    /// The fewest vertices that make a primitive of the draw's mode.
    pub fn least_vertices(&self) -> u64 {
        match self.call.uint(Arg::Mode) {
            Some(GL_QUADS | GL_QUAD_STRIP | GL_LINES_ADJACENCY | GL_LINE_STRIP_ADJACENCY) => 4,
            Some(GL_TRIANGLES_ADJACENCY | GL_TRIANGLE_STRIP_ADJACENCY) => 6,
            Some(GL_PATCHES) => self.uint(GL_PATCH_VERTICES).unwrap_or(1).into(),
            mode => mode.and_then(corners_of).unwrap_or(1) as u64,
        }
    }

    pub(super) fn lacks_primitives(&self) -> bool {
        let least = self.least_vertices();
        self.decode_draw(&self.call).is_some_and(|it| it.is_whole && it.live_batches().all(|it| it.count < least))
    }

    /// Whether multisampling state can remove samples.
    pub fn limits_coverage(&self) -> bool {
        self.int(GL_SAMPLE_BUFFERS) == Some(1)
            && [GL_SAMPLE_MASK, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE].into_iter().any(|it| self.is_on(it))
    }
}

pub(super) fn find(draw: &Draw, evidence: &Evidence) -> Option<Obstacle> {
    let (plain, is_about_colour) = (draw.plain_obstacle(&evidence.target), |it: &Obstacle| it.is_about_colour());
    if plain.as_ref().is_some_and(is_about_colour) && (draw.writes_depth() || draw.writes_stencil()) {
        let has_colour =
            draw.framebuffer().is_window() || draw.framebuffer().attachments().iter().any(|it| it.is_colour());
        return measured(draw, evidence).filter(|it| !is_about_colour(it)).or(plain.filter(|_| has_colour));
    }
    plain.or_else(|| measured(draw, evidence)).or_else(|| {
        // These hold whatever is drawn, and so also for a draw that cannot be repeated.
        let never = |function| function == Some(GL_NEVER);
        never(draw.stencil_test()).then_some(Obstacle::Stencil).or(never(draw.depth_test()).then_some(Obstacle::Depth))
    })
}

fn measured(draw: &Draw, evidence: &Evidence) -> Option<Obstacle> {
    let output = evidence.output.as_ref()?;
    if output.pixels == 0 {
        return before_fragments(draw, evidence);
    } else if let Some((gate, _)) = evidence.gates.iter().find(|(_, left)| *left == 0) {
        return Some(Obstacle::Gate(*gate));
    }
    let in_colour = match evidence.survives_blending {
        _ if output.differing == Some(0) && !(draw.is_blending() && output.high[3] == 0 && !output.is_black()) => {
            evidence.survives_blending.is_none_or(|survives| !survives).then_some(Obstacle::SameColour)
        }
        Some(false) => Some(Obstacle::Blending),
        _ => None,
    };
    let in_tests = evidence.tests.as_ref().and_then(|tests| match tests {
        _ if tests.reached == 0 => draw.limits_coverage().then_some(Obstacle::Coverage),
        _ if tests.past_stencil == 0 => Some(Obstacle::Stencil),
        _ => (tests.past_depth == 0).then_some(Obstacle::Depth),
    });
    // A draw that is repeated afterwards may fail against nothing but its own depth or stencil values.
    let may_hide_itself = !evidence.is_early && (draw.writes_depth() || draw.writes_stencil());
    if may_hide_itself { in_colour.or(in_tests) } else { in_tests.or(in_colour) }
}

fn before_fragments(draw: &Draw, evidence: &Evidence) -> Option<Obstacle> {
    if evidence.outline? > 0 {
        return Some(Obstacle::Discard);
    }
    let positions = evidence.positions.as_ref()?;
    match positions.fate() {
        None => Some(Obstacle::NoPrimitives),
        Some(Fate::InView) => {
            let viewport = draw.viewport_rect()?;
            if !evidence.target.covers(&viewport) && positions.largest(&viewport).iter().all(|&side| side >= 2.0) {
                return Some(Obstacle::Viewport);
            }
            Some(Obstacle::Geometry(Fate::InView))
        }
        Some(fate) => Some(Obstacle::Geometry(fate)),
    }
}
