//! The state between the vertex shader and the target, as far as it decides whether a draw shows.

use super::Gate;
use crate::history::{Linked, Setting};
use crate::state::{Attribute, FIXED_ARRAYS, GlslType, Opaque, Program};
use crate::{Draw, Interface, Past, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Api, Family, Func};
use glwhy_glsl::ShaderStage;
use std::fmt;

/// Pixels, from the bottom left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub fn sized(width: i32, height: i32) -> Self {
        Self { x: 0, y: 0, width, height }
    }

    pub fn is_empty(&self) -> bool {
        self.width <= 0 || self.height <= 0
    }

    pub fn area(&self) -> usize {
        if self.is_empty() { 0 } else { self.width as usize * self.height as usize }
    }

    /// The part that is also in `other`.
    pub fn within(&self, other: &Self) -> Self {
        let (x, y) = (self.x.max(other.x), self.y.max(other.y));
        let right = self.x.saturating_add(self.width).min(other.x.saturating_add(other.width));
        let top = self.y.saturating_add(self.height).min(other.y.saturating_add(other.height));
        Self { x, y, width: right.saturating_sub(x), height: top.saturating_sub(y) }
    }

    pub fn covers(&self, other: &Self) -> bool {
        other.within(self) == *other
    }
}

impl fmt::Display for Rect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} x {}", self.width, self.height)?;
        if (self.x, self.y) == (0, 0) { Ok(()) } else { write!(f, " at ({}, {})", self.x, self.y) }
    }
}

/// The vertices of one primitive as it reaches the rasteriser. `None` for patches.
pub fn corners_of(mode: u32) -> Option<usize> {
    match mode {
        GL_POINTS => Some(1),
        GL_LINES | GL_LINE_LOOP | GL_LINE_STRIP | GL_LINES_ADJACENCY | GL_LINE_STRIP_ADJACENCY => Some(2),
        GL_PATCHES => None,
        _ => Some(3),
    }
}

impl<'a> View<'a> {
    fn rect(&self, name: u32) -> Option<Rect> {
        self.ints(name).map(|[x, y, width, height]| Rect { x, y, width, height })
    }

    pub fn viewport_rect(&self) -> Option<Rect> {
        self.rect(GL_VIEWPORT)
    }

    /// `None` while the scissor test is off.
    pub fn scissor_rect(&self) -> Option<Rect> {
        self.rect(GL_SCISSOR_BOX).filter(|_| self.is_enabled(GL_SCISSOR_TEST))
    }

    /// The last `glEnable` or `glDisable` of a capability.
    pub fn switched(&self, capability: u32) -> Option<&'a Past> {
        self.history.set(Setting::Capability(capability))
    }

    /// As `is_enabled`, without asking for what the context lacks.
    pub fn is_on(&self, capability: u32) -> bool {
        self.profile().offers_enum(capability) && self.is_enabled(capability)
    }

    /// The capabilities of a gate that are on.
    pub fn switches_of(&self, gate: Gate) -> Vec<u32> {
        let is_legacy = self.profile().api == Api::Compatibility;
        let capabilities = match gate {
            Gate::ClipPlanes => (GL_CLIP_DISTANCE0..GL_CLIP_DISTANCE0 + 8).collect(),
            Gate::Culling => vec![GL_CULL_FACE],
            Gate::Stipple if is_legacy => vec![GL_POLYGON_STIPPLE, GL_LINE_STIPPLE],
            Gate::Scissor => vec![GL_SCISSOR_TEST],
            Gate::AlphaTest if is_legacy => vec![GL_ALPHA_TEST],
            Gate::Stipple | Gate::AlphaTest => Vec::new(),
        };
        capabilities.into_iter().filter(|&capability| self.is_on(capability)).collect()
    }

    /// As [`Positions::near`](super::Positions::near).
    pub fn near_plane(&self) -> Option<f32> {
        let starts_at_zero =
            self.profile().offers_enum(GL_CLIP_DEPTH_MODE) && self.uint(GL_CLIP_DEPTH_MODE) == Some(GL_ZERO_TO_ONE);
        (!self.is_on(GL_DEPTH_CLAMP)).then_some(if starts_at_zero { 0.0 } else { -1.0 })
    }

    /// Of the first draw buffer.
    pub fn colour_mask(&self) -> [bool; 4] {
        self.ints(GL_COLOR_WRITEMASK).map_or([true; 4], |mask| mask.map(|channel| channel != 0))
    }

    pub fn masks_colour(&self) -> bool {
        self.colour_mask()[..3] == [false; 3]
    }

    /// Whether the first fragment output goes to no buffer.
    pub fn lacks_draw_buffer(&self) -> bool {
        self.driver.has(Func::DrawBuffers) && self.uint(GL_DRAW_BUFFER0) == Some(GL_NONE)
    }

    pub fn is_blending(&self) -> bool {
        self.is_enabled(GL_BLEND) || self.is_on(GL_COLOR_LOGIC_OP)
    }

    /// Whether the last of a pair of calls was the opening one.
    fn is_open(&self, opening: Family, closing: Family) -> bool {
        self.history.last_of(&[opening, closing]).is_some_and(|past| past.call().family() == opening)
    }

    /// Whether a query of the program's counts what draws do. Timers are not exact in any case.
    pub fn is_counting(&self) -> bool {
        let is_counter = |target: &u32| *target != GL_TIME_ELAPSED;
        let begun = self.history.settings.keys().filter_map(|setting| match setting {
            Setting::Query(target) => Some(target),
            _ => None,
        });
        let usual = [GL_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED, GL_PRIMITIVES_GENERATED];
        let unseen =
            usual.into_iter().filter(|&target| !self.history.is_complete && self.profile().offers_enum(target));
        let is_active = |target| {
            let on_stream = |stream| self.ask(Func::GetQueryIndexediv, &[target, stream, GL_CURRENT_QUERY]);
            let has_streams = matches!(target, GL_PRIMITIVES_GENERATED | GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN);
            self.ask(Func::GetQueryiv, &[target, GL_CURRENT_QUERY]).is_some_and(|query| query.uint() != 0)
                || (has_streams && (1..4).filter_map(on_stream).any(|query| query.uint() != 0))
        };
        begun.chain(unseen).filter(is_counter).any(is_active)
    }

    pub fn is_capturing(&self) -> bool {
        if self.driver.has(Func::BindTransformFeedback) {
            return self.int(GL_TRANSFORM_FEEDBACK_ACTIVE) == Some(1);
        }
        self.is_open(Family::BeginTransformFeedback, Family::EndTransformFeedback)
    }

    /// Whether transform feedback is active, and not paused.
    pub fn is_capture_running(&self) -> bool {
        self.is_capturing() && self.int(GL_TRANSFORM_FEEDBACK_PAUSED) != Some(1)
    }

    pub fn is_conditional(&self) -> bool {
        self.is_open(Family::BeginConditionalRender, Family::EndConditionalRender)
    }

    /// Whether draws go to a selection or feedback buffer.
    pub fn is_selecting(&self) -> bool {
        self.profile().api == Api::Compatibility && self.uint(GL_RENDER_MODE).is_some_and(|mode| mode != GL_RENDER)
    }
}

impl<'a> Draw<'a> {
    /// The depth function, if the test is on and has a buffer.
    pub fn depth_test(&self) -> Option<u32> {
        let is_on = self.is_enabled(GL_DEPTH_TEST) && self.framebuffer().depth_bits() != Some(0);
        self.uint(GL_DEPTH_FUNC).filter(|_| is_on)
    }

    /// The stencil function for front faces, if the test is on and has a buffer.
    pub fn stencil_test(&self) -> Option<u32> {
        let is_on = self.is_enabled(GL_STENCIL_TEST) && self.framebuffer().stencil_bits() != Some(0);
        self.uint(GL_STENCIL_FUNC).filter(|_| is_on)
    }

    pub fn writes_depth(&self) -> bool {
        self.depth_test().is_some() && self.int(GL_DEPTH_WRITEMASK) == Some(1)
    }

    pub fn writes_stencil(&self) -> bool {
        let front = [GL_STENCIL_FAIL, GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS];
        let back = [GL_STENCIL_BACK_FAIL, GL_STENCIL_BACK_PASS_DEPTH_FAIL, GL_STENCIL_BACK_PASS_DEPTH_PASS];
        self.stencil_test().is_some()
            && front.iter().chain(&back).any(|&name| self.uint(name).is_some_and(|operation| operation != GL_KEEP))
    }

    /// The program in use, or those of the pipeline.
    fn programs(&self) -> Vec<Program<'a>> {
        if let Some(program) = self.current_program() {
            return vec![program];
        }
        let has_pipelines = self.driver.has(Func::BindProgramPipeline);
        let pipeline = has_pipelines.then(|| self.uint(GL_PROGRAM_PIPELINE_BINDING)).flatten().filter(|&it| it != 0);
        let of_stage = |stage: ShaderStage| {
            self.program_named(self.ask(Func::GetProgramPipelineiv, &[pipeline?, stage.to_gl()])?.uint())
        };
        ShaderStage::ALL.into_iter().filter(|&stage| stage != ShaderStage::Compute).filter_map(of_stage).collect()
    }

    /// Whether the vertices go through a program pipeline or an assembly program.
    pub fn has_foreign_stages(&self) -> bool {
        self.program().is_none()
            && (!self.programs().is_empty() || self.is_on(GL_VERTEX_PROGRAM_ARB) || self.is_on(GL_FRAGMENT_PROGRAM_ARB))
    }

    /// Whether a shader may write storage, images or counters. One that is not understood may.
    pub fn has_side_effects(&self) -> bool {
        self.programs().iter().any(may_write_memory)
    }

    /// Whether the draw has output other than its target: queries, feedback or memory.
    pub fn has_hidden_output(&self) -> bool {
        self.is_capturing() || self.is_counting() || self.is_selecting() || self.has_side_effects()
    }

    /// Whether every enabled array of fixed function holds all the draw's vertices, even one that it does not read.
    pub fn holds_all_fixed_arrays(&self) -> bool {
        if !matches!(self.call.family(), Family::DrawArrays | Family::DrawElements) {
            return matches!(self.call.family(), Family::Begin | Family::Rect | Family::CallList);
        }
        let holds = |array: Attribute, last: u64| match self.buffer(array.buffer) {
            Some(buffer) => buffer.size().is_some_and(|size| array.end_of(last) <= size),
            None => [array.offset, array.end_of(last) - 1]
                .iter()
                .all(|&address| self.driver.memory(address, 1).is_some_and(|bytes| !bytes.is_empty())),
        };
        let Some(last) = self.reaches().iter().map(|reach| reach.highest.max(0) as u64).max() else { return false };
        let others = [Family::ClientActiveTexture, Family::SecondaryColorPointer, Family::FogCoordPointer];
        let mut enabled = FIXED_ARRAYS.iter().filter_map(|array| self.fixed_array(array)).filter(|it| it.enabled);
        self.history.is_complete && self.history.last_of(&others).is_none() && enabled.all(|array| holds(array, last))
    }

    pub fn stage(&self, stage: ShaderStage) -> Option<&'a Linked> {
        self.program()?.shader(stage)
    }

    /// The shader whose `gl_Position` the rasteriser gets.
    pub fn last_vertex_stage(&self) -> Option<&'a Linked> {
        [ShaderStage::Geometry, ShaderStage::TessEvaluation, ShaderStage::Vertex].iter().find_map(|&it| self.stage(it))
    }
}

impl Program<'_> {
    /// Whether it is known to be as it was when it is put back in use. Leaving a program deletes one that is flagged for
    /// it, and resets its subroutines.
    pub fn survives_leaving(&self) -> bool {
        let lacks_subroutines = |stage: &ShaderStage| {
            let count = self
                .view()
                .ask(Func::GetProgramStageiv, &[self.name, stage.to_gl(), GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS]);
            count.is_none_or(|it| it.int() == 0)
        };
        let is_plain = || self.is_understood() && !self.may(|facts| facts.has_subroutines());
        self.parameter(GL_DELETE_STATUS) == Some(0)
            && self.is_linked() == Some(true)
            && (is_plain() || ShaderStage::ALL.iter().all(lacks_subroutines))
    }
}

fn may_write_memory(program: &Program) -> bool {
    let is_writable = |uniform: &&crate::Variable| match GlslType::of(uniform.glsl_type) {
        Some(glsl_type) => matches!(glsl_type.opaque, Some(Opaque::Image { .. })),
        // Atomic counters, and the pointers of vendor extensions.
        None => true,
    };
    program.variables(Interface::Uniform).iter().any(|uniform| is_writable(&uniform))
        || program.may(|facts| facts.may_write_memory())
        || (program.shaders().is_empty() && !program.variables(Interface::StorageBlock).is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rectangles_meet_without_overflow() {
        let window = Rect::sized(64, 64);
        let huge = Rect { x: 10, y: -5, width: i32::MAX, height: i32::MAX };
        assert_eq!(huge.within(&window), Rect { x: 10, y: 0, width: 54, height: 64 });
        assert!(Rect { x: 64, ..window }.within(&window).is_empty());
        assert!(window.covers(&window) && !huge.covers(&window));
    }
}
