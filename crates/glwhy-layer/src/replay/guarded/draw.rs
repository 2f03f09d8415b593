//! A draw with the guarded copy, which reports through its colour.

use super::memory::PrivateMemory;
use super::outputs::{self, UsedOutput};
use super::{Faulty, Guarded, GuardedProgram, Results, Sample, vertices};
use crate::replay::own_program::pause_capture;
use crate::replay::probe_context::ProbeContext;
use crate::replay::program_copy::ProgramCopy;
use crate::replay::samples::{lenient, masked};
use crate::replay::scratch::Scratch;
use crate::replay::undo::Undo;
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Invocation, Rect, Rgba};
use glwhy_checks::frame::Surface;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::protocol::{Controls, Mode, operand_in, site_in};
use glwhy_glsl::sanitize::{Plan, Site};
use std::cell::Cell;

/// What a picture starts as: dark enough to add to, and light enough to multiply.
const BACKGROUND: Rgba = [64, 72, 80, 128];

/// The ways to make a draw again.
#[derive(Clone, Copy)]
pub struct Repeats<'r> {
    pub as_it_is: &'r dyn Fn(),
    /// A display list cannot be drawn so.
    pub as_points: Option<&'r dyn Fn()>,
    /// Whether the real draw has run, so that the target holds its depths.
    pub is_late: bool,
}

/// The fields are dropped in the reverse of the order in which they changed GL's state.
pub struct GuardedDraw<'a, 'r> {
    copy: ProgramCopy<'a>,
    _paused: Undo<'a>,
    memory: PrivateMemory<'a>,
    context: &'r ProbeContext<'a>,
    draw: &'r Draw<'a>,
    program: &'r GuardedProgram,
    repeats: Repeats<'r>,
    surface: Surface,
    area: Rect,
    outputs: Vec<UsedOutput>,
    /// The depth function, and the format that the target's depth and stencil can be copied to.
    depth_test: Option<u32>,
    depth_format: Option<u32>,
    writes_stencil: bool,
    has_side_effects: bool,
    is_captured: bool,
    runs: Cell<u64>,
}

impl<'a, 'r> GuardedDraw<'a, 'r> {
    /// Whether anything comes of the draw.
    pub fn has_outputs(draw: &Draw, plan: &Plan) -> bool {
        !outputs::used(draw, &plan.outputs).is_empty() || draw.has_side_effects() || draw.is_capturing()
    }

    /// `area` is that of the target. The error is the rest of "not examined, because".
    pub fn new(
        context: &'r ProbeContext<'a>,
        draw: &'r Draw<'a>,
        (plan, program): (&Plan, &'r GuardedProgram),
        repeats: Repeats<'r>,
        area: Rect,
    ) -> Result<Self, &'static str> {
        let (surface, outputs, depth_test) = (context.surface(), outputs::used(draw, &plan.outputs), draw.depth_test());
        let depth_format =
            context.depth_format(surface).filter(|_| depth_test.is_some() || draw.stencil_test().is_some());
        let (writes_stencil, has_side_effects) = (draw.writes_stencil(), draw.has_side_effects());
        if repeats.is_late && writes_stencil && draw.stencil_test() != Some(GL_ALWAYS) {
            return Err("it has changed the stencil that it tests by the time it can be repeated");
        }
        let memory = PrivateMemory::new(&context.undo, draw, has_side_effects)?;
        let is_captured =
            draw.is_capture_running() && plan.rewrites(ShaderStage::Vertex) && repeats.as_points.is_some();
        let _paused = pause_capture(&context.undo, draw)?;
        let mut copy = program.enter(&context.undo, draw).ok_or("its state cannot be given to the guarded copy")?;
        // A draw that is repeated afterwards must not fail against what it has written itself.
        if repeats.is_late {
            depth_test.and_then(lenient).inspect(|&function| copy.undo.depth_function(function));
        }
        let runs = Cell::new(0);
        Ok(Self {
            copy,
            _paused,
            is_captured,
            memory,
            context,
            draw,
            program,
            repeats,
            surface,
            area,
            outputs,
            depth_test,
            depth_format,
            writes_stencil,
            has_side_effects,
            runs,
        })
    }

    fn prepare(&self, controls: &Controls) -> Option<()> {
        self.runs.update(|runs| runs + 1);
        self.program.set(&self.copy.undo, controls);
        self.memory.refill()
    }

    /// Draws into a scratch target that has the real one's depths. A picture keeps the state that bears on colours.
    fn paint(&self, controls: &Controls, picture: Option<&UsedOutput>, part: Rect) -> Option<Vec<Rgba>> {
        let mut undo = self.copy.undo.nested();
        self.prepare(controls)?;
        [GL_COLOR_LOGIC_OP, GL_DITHER].into_iter().for_each(|capability| undo.switch(capability, false));
        undo.switch(GL_BLEND, picture.is_some_and(|it| it.blends));
        if !picture.is_some_and(|it| it.alpha_weighs) {
            undo.switch(GL_ALPHA_TEST, false);
        }
        undo.colour_mask(1, true);
        let mut scratch = Scratch::new(&undo, self.area, GL_RGBA8)?;
        let has_tests = self.depth_format.is_some_and(|it| scratch.copy_tests(self.surface.framebuffer, it).is_some());
        // The draw must at least hide its own far side.
        if let Some(function) = self.depth_test.filter(|&it| !has_tests && it != GL_ALWAYS) {
            scratch.add_depth_test(matches!(function, GL_GREATER | GL_GEQUAL), true)?;
        }
        match picture {
            Some(picture) if picture.needs_target => {
                scratch.copy_colours(self.context.reader(self.surface, self.area)?)?
            }
            _ => scratch.fill(if picture.is_some() { BACKGROUND } else { [0; 4] }),
        }
        undo.attempt(self.repeats.as_it_is)?;
        scratch.reader().colours(part)
    }

    fn row(&self, controls: &Controls) -> Option<Vec<Rgba>> {
        self.prepare(controls)?;
        vertices::row(&self.copy.undo, self.draw, controls.mode == Mode::VertexCount, self.repeats.as_points?)
    }
}

impl Guarded for GuardedDraw<'_, '_> {
    /// Counts samples in the real target with every write masked, which needs no copy of its depths and no read.
    fn may_have_fault(&self, after: u32) -> Option<bool> {
        // A fragment that stores may be hidden, and the stencil test may depend on the draw's own writes.
        let is_countable = !self.has_side_effects && !self.is_captured && !self.writes_stencil;
        let Some(masks) = masked(&self.copy.undo, self.draw).filter(|_| is_countable) else { return Some(true) };
        self.prepare(&Controls { mode: Mode::Any, after, ..Controls::default() })?;
        Some(masks.count_samples(self.repeats.as_it_is) != Some(0))
    }

    fn first_fault(&self, stage: ShaderStage, after: u32) -> Option<Option<Faulty>> {
        if stage == ShaderStage::Vertex {
            if self.repeats.as_points.is_none() {
                return Some(None);
            }
            let row = self.row(&Controls { mode: Mode::VertexSites, after, ..Controls::default() })?;
            return Some(
                row.iter().position(|pixel| pixel[0] != 0).map(|site| Faulty { site: site as u32, pixels: None }),
            );
        }
        let pixels =
            self.paint(&Controls { mode: Mode::FragmentSites, after, ..Controls::default() }, None, self.area)?;
        let lowest = pixels.iter().filter_map(|&pixel| site_in(pixel)).min();
        Some(lowest.map(|site| Faulty { site, pixels: Some(pixels.iter().map(|&it| site_in(it) == lowest).collect()) }))
    }

    fn outputs(&self) -> Vec<String> {
        let stores = (self.outputs.is_empty() && self.memory.has_buffers()).then(|| "what the draw stores".to_owned());
        let captured = self.is_captured.then(|| "what transform feedback captures".to_owned());
        self.outputs.iter().map(|it| it.title.clone()).chain(captured).chain(stores).collect()
    }

    fn results(&self, mut controls: Controls, output: usize, is_unset: bool) -> Option<Results> {
        if self.is_captured && output == self.outputs.len() {
            let row =
                self.row(&Controls { mode: Mode::Captured, used: [true; 4], unclamped: [true; 4], ..controls })?;
            // Coarse, so that an infinity and a huge number may give the same.
            let digest =
                row.iter().fold(0u64, |digest, pixel| digest.wrapping_mul(31).wrapping_add((pixel[0] / 4).into()));
            return Some(Results { digest, ..Results::default() });
        }
        controls.mode = Mode::Picture;
        let picture = self.outputs.get(output);
        let kept = picture.map_or([false; 4], |it| if is_unset { it.expected } else { it.kept });
        if let Some(picture) = picture {
            (controls.output, controls.needs_alpha) = (picture.index, picture.covers_by_alpha);
            controls.used = [kept[0], kept[1], kept[2], kept[3] || picture.alpha_weighs];
            controls.unclamped = std::array::from_fn(|at| picture.is_unclamped && !(at == 3 && picture.alpha_weighs));
        }
        let mut pixels = self.paint(&controls, picture, self.area)?;
        let mask = u32::from_ne_bytes(kept.map(|is_kept| if is_kept { u8::MAX } else { 0 }));
        pixels.iter_mut().for_each(|pixel| *pixel = (u32::from_ne_bytes(*pixel) & mask).to_ne_bytes());
        let (digest, not_finite) = self.memory.digest()?;
        Some(Results { pixels, digest, not_finite })
    }

    fn sample(&self, site: &Site, pixel: Option<usize>) -> Option<Sample> {
        let (controls, operands) =
            (Controls { after: site.number - 1, ..Controls::default() }, 0..site.fault.operands());
        if site.stage == ShaderStage::Vertex && site.fault != glwhy_glsl::sanitize::Fault::Unset {
            let ask =
                |operand| Some(operand_in(self.row(&Controls { mode: Mode::VertexOperand, operand, ..controls })?[0]));
            let counts = self.row(&Controls { mode: Mode::VertexCount, ..controls });
            let count = counts
                .filter(|row| row.iter().all(|it| it[0] < u8::MAX))
                .map(|row| row.iter().map(|it| u64::from(it[0])).sum());
            let invocation = Invocation::Vertex(Some(ask(None)?).filter(|&it| it >= 0.0).map(|it| it as u32));
            return Some(Sample { invocation, operands: operands.map(Some).map(ask).collect::<Option<_>>()?, count });
        }
        let Some(pixel) = pixel else {
            return Some(Sample { invocation: Invocation::Unknown, operands: Vec::new(), count: None });
        };
        let (x, y) = (pixel as i32 % self.area.width, pixel as i32 / self.area.width);
        let ask = |at| {
            let controls = Controls { mode: Mode::FragmentOperand, operand: Some(at), ..controls };
            Some(operand_in(self.paint(&controls, None, Rect { x, y, width: 1, height: 1 })?[0]))
        };
        let invocation = if self.context.is_unmeasured(self.surface) {
            Invocation::PixelFromBottom(x, y)
        } else if self.surface.is_window() {
            Invocation::Pixel(x, self.area.height - 1 - y)
        } else {
            Invocation::Texel(x, y)
        };
        Some(Sample { invocation, operands: operands.map(ask).collect::<Option<_>>()?, count: None })
    }

    fn runs(&self) -> u64 {
        self.runs.get()
    }
}
