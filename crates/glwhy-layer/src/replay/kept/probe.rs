//! Repeats parts of a kept draw in a scratch target: to count its fragments at a texel, and to read their values.

use super::builds::{Build, Builds, Variant};
use super::draw::KeptDraw;
use super::frame::KeptFrame;
use super::images::Image;
use super::pieces::{CULLED_FACE, FRAGMENT_CLAMP, POINT_SIZE, SCISSOR_BOX, VIEWPORT};
use super::state::force;
use super::vertices::{Geometry, Part};
use crate::replay::own_program::pause_capture;
use crate::replay::scratch::{Scratch, clear_to};
use crate::replay::undo::Undo;
use crate::replay::{ProbeContext, UNTOUCHED, is_workable};
use glwhy_checks::View;
use glwhy_checks::evidence::{Gate, Rect};
use glwhy_gl::Func;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;
use glwhy_glsl::trace::Step;
use glwhy_glsl::trace::protocol::{Request, Slot, Summary};
use std::cell::Cell;
use std::sync::Arc;

const REFUSED: &str = "the driver refuses it in a scratch target";
/// Of a longer trace, so many slots are read from its start and from its end.
const MOST_SLOTS: [u32; 2] = [3072, 1024];

/// Which fragments count.
#[derive(Clone, Copy, Default)]
pub struct Filter {
    /// `GL_FRONT` or `GL_BACK`.
    pub culled: Option<u32>,
    pub sample: Option<u32>,
    pub tests_alpha: bool,
    /// A scissor box in place of the probe's own.
    pub within: Option<Rect>,
}

#[derive(Clone)]
pub struct Trace {
    pub summary: Summary,
    pub steps: Vec<Step>,
    /// Whether steps are missing from its middle.
    pub has_gap: bool,
}

/// The fields are dropped in the reverse of the order in which they changed GL's state.
pub struct TexelProbe<'a> {
    scratch: Scratch<'a>,
    undo: Undo<'a>,
    view: View<'a>,
    texel: Rect,
    holds_floats: bool,
    /// How often a draw has been repeated.
    pub runs: Cell<u64>,
}

/// A draw whose state, vertices and memory are in force.
pub struct Replay<'p, 'a> {
    undo: Undo<'a>,
    probe: &'p TexelProbe<'a>,
    pub draw: &'p KeptDraw,
    pub geometry: &'p Geometry,
    keeps_draw_id: bool,
}

/// The same, with one variant of its program in use.
pub struct Run<'p, 'a> {
    undo: Undo<'a>,
    replay: &'p Replay<'p, 'a>,
    build: Arc<Build>,
    variant: Variant,
}

impl<'a> TexelProbe<'a> {
    /// The error is the rest of "it was not repeated, because".
    pub fn new(context: &ProbeContext<'a>, image: &Image, (x, y): (i32, i32)) -> Result<Self, &'static str> {
        let gl = context.undo.gl;
        // The height stays, since `gl_FragCoord` may count from the top.
        let area = Rect { width: (x | 1) + 1, ..image.area };
        let is_desktop = !gl.profile.is_es();
        let samples = if is_desktop && gl.has(Func::SampleMaski) && image.samples > 1 { image.samples } else { 0 };
        let choices = [(samples, GL_RGBA32F), (0, GL_RGBA32F), (0, GL_RGBA8)]
            .into_iter()
            .filter(|it| is_desktop || it.1 == GL_RGBA8);
        Self::at(context, area, Rect { x, y, width: 1, height: 1 }, choices)
    }

    /// One that takes in every texel of an image, for [`Run::coverage`].
    pub fn of_whole(context: &ProbeContext<'a>, image: &Image) -> Result<Self, &'static str> {
        is_workable(&image.area).then_some(()).ok_or("its target is too large")?;
        Self::at(context, image.area, image.area, [(0, GL_RGBA8)].into_iter())
    }

    /// `choices` are the samples and formats to try for its target.
    fn at(
        context: &ProbeContext<'a>,
        area: Rect,
        texel: Rect,
        choices: impl Iterator<Item = (u32, u32)>,
    ) -> Result<Self, &'static str> {
        let view = context.view;
        crate::replay::state_refusal(&view).map_or(Ok(()), Err)?;
        let mut undo = pause_capture(&context.undo, &view)?;
        [GL_POINT_SMOOTH, GL_LINE_SMOOTH].into_iter().for_each(|it| undo.switch(it, false));
        let made = |(samples, format)| {
            Some((Scratch::with_buffer(&undo, area, samples, (GL_COLOR_ATTACHMENT0, format))?, format == GL_RGBA32F))
        };
        let (mut scratch, holds_floats) =
            choices.filter_map(made).next().ok_or("this context gives no scratch target to draw into")?;
        [GL_DEPTH_COMPONENT24, GL_DEPTH_COMPONENT16]
            .into_iter()
            .find_map(|format| scratch.attach(GL_DEPTH_ATTACHMENT, format));
        Ok(Self { scratch, undo, view, texel, holds_floats, runs: Cell::new(0) })
    }

    /// Those that are told apart, or 0.
    pub fn samples(&self) -> u32 {
        self.scratch.samples
    }

    pub fn enter<'p>(&'p self, frame: &KeptFrame, draw: &'p KeptDraw) -> Result<Replay<'p, 'a>, &'static str> {
        let (mut undo, view) = (self.undo.nested(), &self.view);
        let geometry = draw.flaw.map_or(draw.geometry.as_ref().ok_or(REFUSED), Err)?;
        draw.state.apply(&mut undo, view).ok_or("the stacks of fixed function are full")?;
        draw.bind_memory(&mut undo, view, &frame.store)?;
        undo.choose_unit(0);
        geometry.bind(&mut undo).ok_or("its vertices cannot be bound again")?;
        undo.switch(GL_SCISSOR_TEST, true);
        force(&mut undo, view, &SCISSOR_BOX, &self.texel_values());
        force(&mut undo, view, &FRAGMENT_CLAMP, &[0.0]);
        undo.colour_mask(1, true);
        Ok(Replay { undo, probe: self, draw, geometry, keeps_draw_id: draw.mentions("gl_DrawID") })
    }

    fn texel_values(&self) -> [f64; 4] {
        [self.texel.x, self.texel.y, self.texel.width, self.texel.height].map(f64::from)
    }

    /// Runs `read` on the texel, where its samples are resolved.
    fn read<T>(
        &self,
        (point, format, bit): (u32, u32, u32),
        read: impl FnOnce(&Scratch, Rect) -> Option<T>,
    ) -> Option<T> {
        if self.samples() == 0 {
            return read(&self.scratch, self.texel);
        }
        let (_reading, one) = (self.scratch.reader(), Rect::sized(1, 1));
        let resolved = Scratch::with_buffer(&self.undo, one, 0, (point, format))?;
        resolved.blit_part(bit, self.texel, one)?;
        read(&resolved, one)
    }

    fn floats(&self) -> Option<Slot> {
        self.read((GL_COLOR_ATTACHMENT0, GL_RGBA32F, GL_COLOR_BUFFER_BIT), |it, texel| {
            Some(it.reader().floats(texel)?[0])
        })
    }

    fn bytes(&self) -> Option<[u8; 4]> {
        Some(self.scratch.reader().colours(self.texel)?[0])
    }

    /// The scissor test keeps it to the texel.
    fn clear(&self) {
        match self.undo.gl.has(Func::ClearBufferfv) {
            // SAFETY: `Undo`'s promise; a colour has four parts.
            true => unsafe { self.undo.gl.ClearBufferfv(GL_COLOR, 0, [0.0; 4].as_ptr()) },
            false => clear_to(&self.undo, [0; 4]),
        }
    }
}

impl<'a> Replay<'_, 'a> {
    /// With the draw's own program where no copy can be made of it.
    pub fn run_without_discard<'r>(&'r self, builds: &mut Builds) -> Result<Run<'r, 'a>, &'static str> {
        let first = if self.draw.programs.is_empty() { Variant::Original } else { Variant::Plain };
        self.run(builds, first).or_else(|_| self.run(builds, Variant::Original))
    }

    pub fn run<'r>(&'r self, builds: &mut Builds, variant: Variant) -> Result<Run<'r, 'a>, &'static str> {
        let (mut undo, view) = (self.undo.nested(), &self.probe.view);
        let build = builds.get(&undo, view, self.draw, variant)?;
        build.enter(&mut undo, view, self.draw)?;
        if matches!(variant, Variant::Traced(ShaderStage::Vertex | ShaderStage::Geometry)) {
            // Each invocation becomes a point on the texel.
            let others = [GL_PROGRAM_POINT_SIZE, GL_POINT_SPRITE, GL_MULTISAMPLE];
            view.switches_of(Gate::ClipPlanes).into_iter().chain(others).for_each(|it| undo.switch(it, false));
            force(&mut undo, view, &VIEWPORT, &self.probe.texel_values());
            force(&mut undo, view, &POINT_SIZE, &[1.0]);
        }
        Ok(Run { undo, replay: self, build, variant })
    }
}

impl<'a> Run<'_, 'a> {
    fn filtered(&self, filter: Filter) -> Undo<'a> {
        let (gl, mut undo, view) = (self.undo.gl, self.undo.nested(), &self.replay.probe.view);
        if let Some(face) = filter.culled {
            undo.switch(GL_CULL_FACE, true);
            force(&mut undo, view, &CULLED_FACE, &[face.into()]);
        }
        if let Some((sample, old)) = filter
            .sample
            .filter(|_| self.replay.probe.samples() > 0)
            .and_then(|it| Some((it, view.indexed(GL_SAMPLE_MASK_VALUE, 0)?)))
        {
            undo.switch(GL_SAMPLE_MASK, true);
            // SAFETY: `Undo`'s promise.
            unsafe {
                gl.SampleMaski(0, 1 << sample);
                undo.later(move || gl.SampleMaski(0, old as u32));
            }
        }
        if let Some(Rect { x, y, width, height }) = filter.within {
            force(&mut undo, view, &SCISSOR_BOX, &[x, y, width, height].map(f64::from));
        }
        undo.switch(GL_ALPHA_TEST, filter.tests_alpha);
        undo
    }

    fn submit(&self, part: &Part) {
        let Replay { probe, geometry, keeps_draw_id, .. } = self.replay;
        let mode = if self.variant == Variant::Traced(ShaderStage::Vertex) { GL_POINTS } else { geometry.mode };
        probe.runs.update(|it| it + 1);
        if part.instances > 0 && !part.elements.is_empty() {
            geometry.submit(&self.undo, part, mode, *keeps_draw_id);
        }
    }

    /// The samples that these parts cover at the texel. In ES that is at most 255, and for a program's own fragment
    /// shader at most 1.
    pub fn count(&self, parts: impl IntoIterator<Item = Part>, filter: Filter) -> Result<u64, &'static str> {
        let (mut undo, probe) = (self.filtered(filter), self.replay.probe);
        let submit = || parts.into_iter().for_each(|part| self.submit(&part));
        // Under a sample mask, llvmpipe's queries count samples that are not covered.
        let prefers_sum = undo.gl.profile.is_es() || probe.samples() > 0;
        if !prefers_sum || self.variant != Variant::Plain || undo.add_up().is_none() {
            return undo.count_samples(submit).ok_or("this context cannot count fragments");
        }
        undo.switch(GL_BLEND, true);
        probe.clear();
        let sum = |()| match probe.samples() {
            0 => Some(probe.bytes()?[0].into()),
            samples => Some((probe.floats()?[0] * 255.0 * samples as f32).round() as u64),
        };
        undo.attempt(submit).and_then(sum).ok_or(REFUSED)
    }

    /// For each texel of the probe, whether the whole draw covers it.
    pub fn coverage(&self, filter: Filter) -> Result<Vec<bool>, &'static str> {
        let (_filtered, Replay { probe, geometry, .. }) = (self.filtered(filter), self.replay);
        let painted = probe.scratch.paint(UNTOUCHED, &|| geometry.all_parts().for_each(|part| self.submit(&part)));
        let colours = painted.and_then(|reader| reader.colours(probe.texel)).ok_or(REFUSED)?;
        Ok(colours.into_iter().map(|it| it != UNTOUCHED).collect())
    }

    /// Of the last fragment.
    pub fn depth(&self, part: &Part, filter: Filter) -> Option<f32> {
        let (gl, mut undo) = (self.undo.gl, self.filtered(Filter { sample: None, ..filter }));
        undo.switch(GL_DEPTH_TEST, true);
        undo.depth_function(GL_ALWAYS);
        // SAFETY: `Undo`'s promise.
        undo.set(GL_DEPTH_WRITEMASK, 1, move |on| unsafe { gl.DepthMask(on as u8) });
        undo.attempt(|| self.submit(part))?;
        // A resolve gives the first sample's.
        let buffer = (GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24, GL_DEPTH_BUFFER_BIT);
        self.replay
            .probe
            .read(buffer, |it, texel| Some(it.reader().depths(texel)?[0]))
            .filter(|_| filter.sample.is_none_or(|it| it == 0))
    }

    /// How often a traced geometry shader runs for each primitive.
    pub fn invocations(&self) -> u32 {
        self.build.tracer.as_ref().map_or(1, |it| it.invocations)
    }

    /// Of the last invocation of the traced stage.
    pub fn trace(&self, part: &Part, filter: Filter, invocation: u32) -> Option<Trace> {
        let (undo, probe) = (self.filtered(filter), self.replay.probe);
        let run = |slot, float| {
            self.build.request(&undo, Request::Slot { slot, part: float, invocation });
            undo.attempt(|| self.submit(part))
        };
        let read = |slot: Option<u32>| -> Option<Slot> {
            if probe.holds_floats {
                return run(slot, None).and_then(|()| probe.floats());
            }
            let floats = (0..4).map(|at| run(slot, Some(at)).and_then(|()| probe.bytes()).map(f32::from_be_bytes));
            floats.collect::<Option<Vec<_>>>()?.try_into().ok()
        };
        probe.clear();
        let first = read(None)?;
        // The summary's last part is 1, so it tells the share of the samples that were written.
        let scaled = |slot: Slot| slot.map(|it| it / first[3]);
        let summary = Summary::of(scaled(first))?;
        let ([start, end], all) = (MOST_SLOTS, summary.slots);
        let stretches =
            if all > start + end { vec![0..start, all - end..all] } else { std::iter::once(0..all).collect() };
        let runs = stretches.iter().map(|it| it.clone().map(|slot| read(Some(slot)).map(scaled)).collect());
        let steps = self.build.tracer.as_ref()?.decode(&runs.collect::<Option<Vec<_>>>()?);
        Some(Trace { summary, steps, has_gap: stretches.len() > 1 })
    }
}
