//! What the layer measured about one draw, and what follows from it.
//!
//! The layer runs the experiments; everything here is plain data and safe reasoning. `None` always means "not
//! measured", never "nothing".

mod clears;
mod obstacle;
mod placing;
mod positions;
mod stages;
mod suspicion;
mod switches;
mod trial;
mod undefined;

pub use clears::{Clear, Hindrance, Stale, cleared_bits};
pub use obstacle::Obstacle;
pub use positions::{Fate, Positions, Side};
pub use suspicion::Handedness;
pub(crate) use suspicion::MATRIX_CALLS;
pub use switches::{Rect, corners_of};
pub use trial::{Change, Comparison, Outcome, Proof, Rendering, Trial, Untried};
pub use undefined::{Invocation, Sighting, Undefined};

use crate::{Diagnosis, Draw, Past, Rule};
use std::ops::Deref;

/// Red, green, blue and alpha.
pub type Rgba = [u8; 4];

/// A colour as GLSL would write it, without its alpha.
pub fn colour_text(colour: Rgba) -> String {
    match colour {
        [0, 0, 0, _] => "black".to_owned(),
        [255, 255, 255, _] => "white".to_owned(),
        _ => crate::state::vector_text(colour[..3].iter().map(|&part| (f32::from(part) / 2.55).round() / 100.0)),
    }
}

/// A switch that can remove fragments and needs no depth or stencil buffer, in pipeline order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gate {
    ClipPlanes,
    Culling,
    Stipple,
    Scissor,
    AlphaTest,
}

/// What the draw paints into an empty target with every test, mask and blend lifted.
#[derive(Clone, Debug, Default)]
pub struct Output {
    pub pixels: u64,
    pub bounds: Rect,
    /// The least and the greatest value of each channel.
    pub low: Rgba,
    pub high: Rgba,
    /// The real target's colour at one of those pixels.
    pub under: Option<Rgba>,
    /// How many of the pixels differ in colour from the real target's.
    pub differing: Option<u64>,
    /// One pixel's output before it is clamped, where all are black.
    pub unclamped: Option<[f32; 4]>,
    /// The pixels whose output holds NaN. They are counted only on request.
    pub nan_pixels: u64,
}

impl Output {
    pub fn is_black(&self) -> bool {
        self.pixels > 0 && self.high[..3] == [0; 3]
    }
}

/// Samples that survive on the real target, with all writes masked.
#[derive(Clone, Debug, Default)]
pub struct Tests {
    /// False where the context tells only whether any sample passed, which counts as 1.
    pub is_counted: bool,
    /// With the stencil and depth tests off.
    pub reached: u64,
    pub past_stencil: u64,
    pub past_depth: u64,
    /// Whether the depth test rejects any.
    pub loses_to_depth: bool,
    /// With a strict depth function made to accept equal depths too.
    pub if_equal_passed: Option<u64>,
    /// The pixels of the target that it would then change.
    pub if_equal_changed: Option<u64>,
    /// The least and the greatest value that the buffer holds where the draw lands.
    pub stored_depth: Option<[f32; 2]>,
    pub stored_stencil: Option<[u8; 2]>,
}

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The whole of the draw's target.
    pub target: Rect,
    /// Whether the real draw changed the colour of any pixel.
    pub marked: Option<bool>,
    /// Why no experiment was run, as the rest of "it was not repeated, because".
    pub refusal: Option<&'static str>,
    /// Whether the experiments ran before the real draw, and so met none of its own depth and stencil values.
    pub is_early: bool,
    pub positions: Option<Positions>,
    /// The pixels covered when a fragment shader that discards nothing stands in for the program's.
    pub outline: Option<u64>,
    pub output: Option<Output>,
    /// The pixels left as each gate that is on is put back.
    pub gates: Vec<(Gate, u64)>,
    pub tests: Option<Tests>,
    /// Whether the draw changes [`Output::under`] with its own blending, logic operation and colour mask.
    pub survives_blending: Option<bool>,
    /// This frame's clears of the target, so far.
    pub clears: Vec<Clear>,
    /// The last draw of this frame that wrote the target's depth.
    pub depth_writer: Option<Past>,
    /// A buffer that the draw tests against and that nothing has cleared for this frame.
    pub stale: Option<Stale>,
    /// The input that mirrors this draw.
    pub mirror: Option<Handedness>,
}

/// A draw with its evidence. The state is that of the draw.
pub struct Probed<'p, 'a> {
    pub draw: &'p Draw<'a>,
    pub evidence: &'p Evidence,
    /// What is proved to keep the draw from showing.
    pub obstacle: Option<Obstacle>,
}

/// How much else must be seen before an explanation is a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Grounds {
    /// Nothing: no one means this, whatever the frame shows.
    Specific,
    /// A blank window. State does not drift into this.
    State,
    /// A window that never showed anything, or that stays blank for long: things move out of sight and back.
    Geometry,
    /// A window that never showed anything: pictures fade to black and stay so.
    Passing,
}

#[derive(Clone, Debug)]
pub struct Explanation {
    pub diagnosis: Diagnosis,
    pub grounds: Grounds,
}

impl Diagnosis {
    /// Makes this the answer of a [`Check::OnProbe`](crate::Check::OnProbe).
    pub fn on(self, grounds: Grounds) -> Option<Explanation> {
        Some(Explanation { diagnosis: self, grounds })
    }
}

impl<'p, 'a> Probed<'p, 'a> {
    pub fn new(draw: &'p Draw<'a>, evidence: &'p Evidence) -> Self {
        let obstacle = if evidence.marked == Some(true) { None } else { obstacle::find(draw, evidence) };
        Self { draw, evidence, obstacle }
    }

    /// A toolkit shows what a widget drew in a context of its own. If that is blank, the cause is there.
    fn shows_other_context(&self) -> bool {
        let mut fillers =
            self.textures().iter().filter_map(|it| it.texture.history()?.part(crate::history::Part::Filled(0)));
        fillers.any(|past| {
            past.context != self.history.context && past.call().family() == glwhy_gl::Family::FramebufferTexture
        })
    }

    /// What `first_rule` finds, with the verdict of every stage.
    pub fn explain(
        &self,
        first_rule: impl FnOnce(&Self) -> Option<(&'static Rule, Explanation)>,
    ) -> Option<(&'static Rule, Explanation)> {
        if matches!(self.obstacle, None | Some(Obstacle::SameColour)) && self.shows_other_context() {
            return None;
        }
        let (rule, mut explanation) = first_rule(self)?;
        if self.obstacle.is_some() {
            explanation.diagnosis.finding.stages = self.stages();
        }
        Some((rule, explanation))
    }
}

impl<'a> Deref for Probed<'_, 'a> {
    type Target = Draw<'a>;

    fn deref(&self) -> &Draw<'a> {
        self.draw
    }
}
