//! The experiments: a draw is repeated, where it does no harm, with one stage relaxed at a time.

use super::footprint::Footprint;
use super::immediate::Recording;
use super::program_copy::{ProgramCopy, Sources};
use super::samples::SampleCounter;
use super::scratch::{Scratch, UNTOUCHED};
use super::undo::Undo;
use super::{feedback, point_readback};
use crate::base::call::InterceptedCall;
use crate::tracker::{Tracker, begin_end};
use glwhy_checks::evidence::{Evidence, Gate, Positions, Rect, Rgba};
use glwhy_checks::frame::{Pixels, is_same_colour};
use glwhy_checks::{Call, Draw, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};
use glwhy_glsl::ShaderStage;

/// The positions that are captured. A multiple of every primitive's corners.
const MOST_VERTICES: usize = 6 * 1024;

const GATES: [Gate; 5] = [Gate::ClipPlanes, Gate::Culling, Gate::Stipple, Gate::Scissor, Gate::AlphaTest];

/// A way to run a draw again, or why there is none, as the rest of "it was not repeated, because".
pub type Repeat<'a> = Result<&'a dyn Fn(), &'static str>;

/// Why a draw cannot simply be made again.
pub fn obstacle_to_repeating(tracker: &Tracker, call: &Call) -> Option<&'static str> {
    match call.family() {
        Family::Begin => Some("its vertices are not known yet"),
        Family::CallList if begin_end::list_only_draws(tracker, call.words[0] as u32) => None,
        Family::CallList | Family::CallLists => Some("a display list that does more than draw would do that twice"),
        Family::DispatchCompute => Some("it is a dispatch"),
        _ => None,
    }
}

/// Gives `work` the way to repeat a draw that has just run: `intercepted` itself, or the recording that it ends.
pub fn with_repeat(
    tracker: &mut Tracker,
    intercepted: &InterceptedCall,
    recording: Option<&Recording>,
    work: impl FnOnce(&mut Tracker, Repeat),
) {
    let refusal = recording.map_or_else(|| obstacle_to_repeating(tracker, &intercepted.call), |it| it.flaw);
    // SAFETY: the context is current and the intercepted call has not returned; a flawed recording is refused.
    let again = || unsafe {
        match recording {
            Some(recording) => recording.replay(None),
            None => _ = intercepted.forward.run(),
        }
    };
    work(tracker, refusal.map_or(Ok(&again), Err));
}

/// Why a draw must not be repeated, as the rest of "it was not repeated, because".
pub fn refusal(draw: &Draw) -> Option<&'static str> {
    let writes = || draw.has_side_effects().then_some("its shaders may write images, storage or counters");
    state_refusal(draw).or_else(|| draw.is_capturing().then_some("transform feedback is active")).or_else(writes)
}

/// The same, for a replay that pauses transform feedback and gives the shaders private memory.
pub fn state_refusal(draw: &View) -> Option<&'static str> {
    // Mesa goes on smoothing in a multisampled target once it has done so in one that is not.
    let is_smoothed = || {
        [GL_POINT_SMOOTH, GL_LINE_SMOOTH].into_iter().any(|it| draw.is_on(it)) && draw.int(GL_SAMPLE_BUFFERS) == Some(1)
    };
    let reasons: [(&dyn Fn() -> bool, _); 5] = [
        (&is_smoothed, "smooth points and lines are drawn differently in a scratch target"),
        (&|| draw.profile().is_no_error(), "a context without errors may crash where it would refuse a call"),
        (&|| draw.is_counting(), "a query of the program's would count it again"),
        (&|| draw.is_conditional(), "conditional rendering is active, and may be what skips it"),
        (&|| draw.is_selecting(), "it goes to a selection or feedback buffer"),
    ];
    reasons.into_iter().find_map(|(holds, reason)| holds().then_some(reason))
}

/// One draw that may be repeated.
pub struct Experiment<'a, 'd> {
    pub undo: Undo<'a>,
    pub draw: &'a Draw<'d>,
    pub repeat: &'a dyn Fn(),
    pub framebuffer: u32,
    pub area: Rect,
    /// Whether reading the framebuffer gives what is drawn into it.
    pub can_read: bool,
    pub wants_picture: bool,
}

impl<'a> Experiment<'a, '_> {
    /// Fills in what the experiments show, and returns the draw's picture with everything lifted, which is empty unless
    /// it is wanted. `target` is the real target without this draw's mark. Positions cost a link, so they are captured
    /// only where they may explain, or if `is_thorough`.
    pub fn examine(&self, evidence: &mut Evidence, target: Option<&Pixels>, is_thorough: bool) -> Option<Vec<Rgba>> {
        // What the view reads must be read before the state is changed.
        let gates = GATES.map(|gate| (gate, self.draw.switches_of(gate)));
        let needs_blend_trial = self.draw.is_blending() || self.draw.colour_mask()[..3] != [true; 3];
        let has_tests =
            self.draw.depth_test().is_some() || self.draw.stencil_test().is_some() || self.draw.limits_coverage();

        let scratch = Scratch::new(&self.undo, self.area, GL_RGBA8)?;
        let lifted = self.lifted(&gates);
        let footprint = Footprint::read(&scratch.paint(UNTOUCHED, self.repeat)?, target)?;
        let mut output = footprint.output.clone();
        let is_pictured = self.wants_picture && output.pixels > 0;
        let picture = if is_pictured { scratch.reader().colours(self.area)? } else { Vec::new() };
        if output.is_black() {
            output.unclamped = footprint.middle().and_then(|pixel| self.unclamped(pixel));
        }
        if is_thorough {
            output.nan_pixels = self.count_nans(output.bounds).unwrap_or(0);
        }
        evidence.gates = self.put_back(&gates, &scratch, output.pixels);
        drop(lifted);
        let is_through = output.pixels > 0 && evidence.gates.iter().all(|(_, left)| *left > 0);
        if let Some(under) = output.under.filter(|_| is_through && needs_blend_trial) {
            let colour = scratch.paint(under, self.repeat).and_then(|it| it.sole_colour());
            evidence.survives_blending = colour.map(|it| it.is_none_or(|colour| !is_same_colour(colour, under)));
        }
        drop(scratch);

        if is_through && has_tests {
            // A query that misses what the scratch target shows is not to be trusted.
            let is_credible = |tests: &glwhy_checks::evidence::Tests| tests.reached > 0 || self.draw.limits_coverage();
            let counter = SampleCounter { undo: self.undo.nested(), draw: self.draw, repeat: self.repeat };
            let readable = self.can_read.then_some((self.framebuffer, self.area));
            evidence.tests = counter.tests(&footprint, readable).filter(is_credible);
        }
        let is_hidden = evidence.tests.as_ref().is_some_and(|tests| tests.past_stencil > 0 && tests.past_depth == 0);
        if is_thorough || !is_through || is_hidden {
            let _lifted = self.lifted(&gates);
            self.locate(evidence, output.pixels == 0);
        }
        evidence.output = Some(output);
        Some(picture)
    }

    /// Turns off everything between the vertices and the target that a scratch target does not lack anyway.
    fn lifted(&self, gates: &[(Gate, Vec<u32>)]) -> Undo<'a> {
        let mut undo = self.undo.nested();
        let always = [GL_RASTERIZER_DISCARD, GL_BLEND, GL_COLOR_LOGIC_OP];
        for &capability in gates.iter().flat_map(|(_, switches)| switches).chain(&always) {
            undo.switch(capability, false);
        }
        undo.colour_mask(1, true);
        undo
    }

    /// Puts the gates back in order, until nothing is left.
    fn put_back(&self, gates: &[(Gate, Vec<u32>)], scratch: &Scratch, mut left: u64) -> Vec<(Gate, u64)> {
        let (mut undo, mut results) = (self.undo.nested(), Vec::new());
        for (gate, switches) in gates.iter().filter(|(_, switches)| !switches.is_empty()) {
            switches.iter().for_each(|&capability| undo.switch(capability, true));
            let Some(pixels) = (left > 0).then(|| scratch.coverage(self.repeat)).flatten() else { break };
            results.push((*gate, pixels));
            left = pixels;
        }
        results
    }

    fn count_nans(&self, bounds: Rect) -> Option<u64> {
        let area = Rect { width: bounds.x + bounds.width, ..self.area };
        let scratch = Scratch::new(&self.undo, Some(area).filter(|_| !bounds.is_empty())?, GL_RGBA32F)?;
        let pixels = scratch.paint([0; 4], self.repeat)?.floats(bounds)?;
        Some(pixels.iter().filter(|pixel| pixel.iter().any(|it| it.is_nan())).count() as u64)
    }

    /// One pixel's output as floats, where the context can draw into those.
    fn unclamped(&self, (x, y): (usize, usize)) -> Option<[f32; 4]> {
        let (x, y) = (x as i32, y as i32);
        // Floats take 16 bytes a pixel. The height stays, since `gl_FragCoord` may count from the top.
        let scratch = Scratch::new(&self.undo, Rect { width: x + 1, ..self.area }, GL_RGBA32F)?;
        Some(scratch.paint([0; 4], self.repeat)?.floats(Rect { x, y, width: 1, height: 1 })?[0])
    }

    /// Finds the positions and, if `wants_outline`, what they cover. Everything must be lifted.
    fn locate(&self, evidence: &mut Evidence, wants_outline: bool) -> Option<()> {
        let sources = Sources::of(self.draw)?.with_fragment("", "vec4(1.0)");
        let is_reshaped = sources.stages.iter().any(|it| !matches!(it.0, ShaderStage::Vertex | ShaderStage::Fragment));
        let mode = self.draw.call.uint(Arg::Mode).filter(|_| !is_reshaped);
        let has_feedback = feedback::is_possible(self.undo.gl);
        let mut captured = None;
        if has_feedback || wants_outline {
            let scratch = Scratch::new(&self.undo, self.area, GL_RGBA8)?;
            let copy = ProgramCopy::new(&self.undo, self.draw, &sources, has_feedback)?;
            evidence.outline = wants_outline.then(|| scratch.coverage(self.repeat)).flatten();
            captured = has_feedback.then(|| feedback::capture(&copy.undo, mode, MOST_VERTICES, self.repeat)).flatten();
        }
        let (corners, clip, is_whole) = captured.or_else(|| point_readback::capture(&self.undo, self.draw))?;
        evidence.positions = Some(Positions { corners, clip, is_whole, near: self.draw.near_plane() });
        Some(())
    }
}
