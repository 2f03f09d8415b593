//! The verdict of each stage of the pipeline, in words.

use super::{Fate, Gate, Obstacle, Probed, Tests, colour_text};
use crate::state::vector_text;
use crate::words::counted;
use glwhy_gl::Group;
use glwhy_gl::consts::*;
use glwhy_gl::registry::{name, name_in};
use glwhy_report::{Stage, Verdict};

/// Whether a stage lets anything through, and the facts. `None` where nothing is known.
type Outcome = Option<(bool, String)>;

fn off() -> Outcome {
    Some((true, "off".to_owned()))
}

impl Probed<'_, '_> {
    /// In pipeline order. Stages that few programs use are left out while they are off.
    pub fn stages(&self) -> Vec<Stage> {
        let is_used = |gate| !self.switches_of(gate).is_empty();
        let rows = [
            ("vertices", true, self.vertices()),
            ("rasteriser discard", self.is_on(GL_RASTERIZER_DISCARD), Some((false, "on".to_owned()))),
            ("positions", true, self.placing()),
            ("clip planes", is_used(Gate::ClipPlanes), self.gate(Gate::ClipPlanes)),
            ("viewport", true, self.viewport_stage()),
            ("culling", true, self.gate(Gate::Culling)),
            ("stipple", is_used(Gate::Stipple), self.gate(Gate::Stipple)),
            ("scissor test", true, self.gate(Gate::Scissor)),
            ("fragment colour", true, self.shading()),
            ("sample coverage", self.limits_coverage(), self.samples(|tests| Some(tests.reached), String::new())),
            ("alpha test", is_used(Gate::AlphaTest), self.gate(Gate::AlphaTest)),
            ("stencil test", true, self.test(self.stencil_test(), |it| (it.reached > 0).then_some(it.past_stencil))),
            ("depth test", true, self.test(self.depth_test(), |it| (it.past_stencil > 0).then_some(it.past_depth))),
            ("blending", true, self.blending()),
            ("colour writes", true, self.writes()),
            ("target", true, self.landing()),
        ];
        let stage = |(name, _, outcome): (&str, bool, Outcome)| {
            let (verdict, detail) = match outcome {
                Some((true, detail)) => (Verdict::Passed, detail),
                Some((false, detail)) => (Verdict::Blocked, detail),
                None => (Verdict::Unknown, String::new()),
            };
            Stage { name: name.to_owned(), verdict, detail }
        };
        rows.into_iter().filter(|(_, is_shown, _)| *is_shown).map(stage).collect()
    }

    fn vertices(&self) -> Outcome {
        let passes = self.obstacle != Some(Obstacle::NoPrimitives);
        let Some(call) = self.decode_draw(&self.call).filter(|call| call.is_whole) else {
            let positions = self.evidence.positions.as_ref()?;
            let least = if positions.is_whole { "" } else { "at least " };
            return Some((passes, format!("{least}{}", counted(positions.count(), positions.noun()))));
        };
        let total = call.batches.iter().map(|it| it.count.saturating_mul(it.instances)).fold(0, u64::saturating_add);
        Some((passes, format!("{} as {}", counted(total, "vertex/vertices"), name_in(Group::PrimitiveType, call.mode))))
    }

    fn placing(&self) -> Outcome {
        let covered = self.evidence.outline.or(self.evidence.output.as_ref().map(|it| it.pixels).filter(|&it| it > 0));
        let spoilt =
            self.evidence.positions.as_ref().map(|it| (it.sharing(Fate::NotFinite), counted(it.count(), it.noun())));
        match (self.obstacle, spoilt) {
            (Some(Obstacle::Geometry(fate)), _) => Some((false, fate.words().to_owned())),
            (_, Some((spoilt @ 1.., all))) => Some((false, format!("NaN or infinite in {spoilt} of {all}"))),
            _ => covered.filter(|&it| it > 0).map(|it| (true, format!("{} covered", counted(it, "pixel")))),
        }
    }

    fn viewport_stage(&self) -> Outcome {
        let (viewport, target) = (self.viewport_rect()?, self.evidence.target);
        let passes = self.obstacle != Some(Obstacle::Viewport) && !viewport.within(&target).is_empty();
        Some((passes, format!("{viewport}, in a target of {target}")))
    }

    fn gate(&self, gate: Gate) -> Outcome {
        if self.switches_of(gate).is_empty() {
            return off();
        }
        match self.evidence.gates.iter().find(|(tried, _)| *tried == gate) {
            Some(&(_, left)) => Some((left > 0, format!("{} left", counted(left, "pixel")))),
            None => (self.obstacle == Some(Obstacle::Gate(gate))).then(|| (false, "0 pixels left".to_owned())),
        }
    }

    fn shading(&self) -> Outcome {
        if self.obstacle == Some(Obstacle::Discard) {
            return Some((false, "every fragment discarded".to_owned()));
        }
        let output = self.evidence.output.as_ref().filter(|output| output.pixels > 0)?;
        let text = |colour: [u8; 4]| vector_text(colour.map(|part| (f32::from(part) / 2.55).round() / 100.0));
        Some(match output.unclamped {
            _ if (1..output.pixels).contains(&output.nan_pixels)
                || (output.nan_pixels > 0 && output.unclamped.is_none()) =>
            {
                (false, format!("NaN in {} of {}", output.nan_pixels, counted(output.pixels, "pixel")))
            }
            Some(unclamped) => (unclamped.iter().all(|part| !part.is_nan()), vector_text(unclamped)),
            None if output.low == output.high => (true, text(output.low)),
            None => (true, format!("from {} to {}", text(output.low), text(output.high))),
        })
    }

    fn samples(&self, left: impl Fn(&Tests) -> Option<u64>, prefix: String) -> Outcome {
        let tests = self.evidence.tests.as_ref()?;
        Some(match left(tests)? {
            left if left > 0 && !tests.is_counted => (true, format!("{prefix}some samples left")),
            left => (left > 0, format!("{prefix}{} left", counted(left, "sample"))),
        })
    }

    fn test(&self, function: Option<u32>, left: impl Fn(&Tests) -> Option<u64>) -> Outcome {
        let Some(function) = function else { return off() };
        let outcome = self.samples(left, format!("{}: ", name(function)));
        // Afterwards, a draw may fail against its own values: that says nothing of the real one.
        let is_blamed = matches!(self.obstacle, Some(Obstacle::Depth | Obstacle::Stencil));
        let outcome = outcome.filter(|(passes, _)| *passes || is_blamed || self.evidence.is_early);
        outcome.or_else(|| (function == GL_NEVER).then(|| (false, "GL_NEVER".to_owned())))
    }

    /// The blend factors, or the logic operation, as the program would write them.
    pub fn blending_text(&self) -> String {
        let show = |group, setting| name_in(group, self.uint(setting).unwrap_or(0));
        if self.is_on(GL_COLOR_LOGIC_OP) {
            return format!("glLogicOp({})", show(Group::LogicOp, GL_LOGIC_OP_MODE));
        }
        let [source, target] = [GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB].map(|it| show(Group::BlendingFactor, it));
        match self.uint(GL_BLEND_EQUATION_RGB).filter(|&equation| equation != GL_FUNC_ADD) {
            Some(equation) => format!("glBlendFunc({source}, {target}) and {}", name(equation)),
            None => format!("glBlendFunc({source}, {target})"),
        }
    }

    fn blending(&self) -> Outcome {
        if !self.is_blending() {
            return off();
        }
        self.evidence.survives_blending.map(|_| (self.obstacle != Some(Obstacle::Blending), self.blending_text()))
    }

    fn writes(&self) -> Outcome {
        let channels: String = "RGBA".chars().zip(self.colour_mask()).filter(|it| it.1).map(|it| it.0).collect();
        let is_cancelled = self.obstacle == Some(Obstacle::Blending) && !self.is_blending();
        Some(match self.masks_colour() {
            _ if let (Some(what), None) = (self.side_output(), self.obstacle.filter(|it| it.is_about_colour())) => {
                (true, format!("none: it writes only {what}"))
            }
            _ if self.lacks_draw_buffer() => (false, "the draw buffer is GL_NONE".to_owned()),
            true => (false, "masked".to_owned()),
            false => (!is_cancelled, channels),
        })
    }

    fn landing(&self) -> Outcome {
        let under = self.evidence.output.as_ref().and_then(|output| output.under);
        match (self.evidence.marked?, under) {
            (true, _) => Some((true, format!("pixels of {} changed", self.framebuffer()))),
            (false, Some(under)) if self.obstacle == Some(Obstacle::SameColour) => {
                Some((false, format!("already {} there", colour_text(under))))
            }
            (false, _) => None,
        }
    }
}
