//! All that a draw or a dispatch was given.

use super::blocks::BlockRead;
use super::description::Description;
use super::programs::{KeptShader, ProgramUse};
use super::state::State;
use super::store::{Store, read_bytes};
use super::textures::{self, TextureRead};
use super::vertices::Geometry;
use crate::replay::ProbeContext;
use crate::replay::undo::Undo;
use glwhy_checks::history::Moment;
use glwhy_checks::state::Opaque;
use glwhy_checks::{Draw, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};
use glwhy_glsl::ShaderStage;
use glwhy_report::capture::InputKind;

#[derive(Default)]
pub struct KeptDraw {
    pub state: State,
    /// Empty in fixed function.
    pub programs: Vec<ProgramUse>,
    pub blocks: Vec<BlockRead>,
    pub textures: Vec<TextureRead>,
    pub geometry: Option<Geometry>,
    /// How many of its event's targets are those of its framebuffer. Its shaders store to the others.
    pub drawn_images: usize,
    /// Of a dispatch.
    pub work_groups: Option<[u32; 3]>,
    /// Why it cannot be repeated.
    pub flaw: Option<&'static str>,
}

fn work_groups(draw: &Draw) -> Option<[u32; 3]> {
    draw.work_groups().or_else(|| {
        let bytes = read_bytes(
            draw,
            draw.bound_buffer(GL_DISPATCH_INDIRECT_BUFFER)?.name,
            draw.call.int(Arg::Indirect)? as u64,
            12,
        )?;
        Some(std::array::from_fn(|at| u32::from_ne_bytes(bytes.as_chunks().0[at])))
    })
}

/// What keeps a draw from being repeated, whatever its inputs.
fn flaw_of(draw: &Draw) -> Option<&'static str> {
    use Family::*;
    let has_assembly = || {
        draw.program().is_none()
            && [GL_VERTEX_PROGRAM_ARB, GL_FRAGMENT_PROGRAM_ARB].into_iter().any(|it| draw.is_on(it))
    };
    let has_viewports = || {
        draw.history.last_of(&[ViewportIndexedf, ViewportIndexedfv, ViewportArrayv]).is_some()
            && draw.find_in_programs(|it| it.may(|facts| facts.uses("gl_ViewportIndex")).then_some(())).is_some()
    };
    let flaws: [(&dyn Fn() -> bool, _); 4] = [
        (&has_assembly, "it uses assembly programs"),
        (&has_viewports, "it may go to several viewports"),
        (&|| draw.is_conditional(), "conditional rendering may have skipped it"),
        (&|| draw.is_selecting(), "it went to a selection or feedback buffer"),
    ];
    flaws.into_iter().find_map(|(holds, flaw)| holds().then_some(flaw))
}

impl KeptDraw {
    /// Before it runs. `own` is its own call.
    pub fn take(
        context: &ProbeContext,
        draw: &Draw,
        own: Moment,
        store: &mut Store,
        description: &mut Description,
    ) -> Self {
        let mut kept = Self { flaw: flaw_of(draw), ..Self::default() };
        for (number, program) in draw.programs_run_by(&draw.call).iter().enumerate() {
            let used = ProgramUse::take(&context.undo, draw, program, store, description);
            for (block, members) in program.blocks().zip(&used.program.members) {
                let read = BlockRead::take(&block, (number, members.clone()), store, description);
                let block = kept.note(read);
                kept.blocks.extend(block);
            }
            let images =
                used.program.uniforms.iter().filter(|it| matches!(it.glsl_type.opaque, Some(Opaque::Image { .. })));
            for image in images {
                let bound = program.unit(image.location).and_then(|unit| draw.image_binding(unit));
                let read = bound.map(|it| TextureRead::of_image(context, image.name.clone(), &it, store, description));
                let image = kept.note(read.ok_or("one of its images has no texture"));
                kept.textures.extend(image);
            }
            kept.flaw = kept.flaw.or(used.program.flaw);
            kept.programs.push(used);
        }
        for sampled in draw.textures() {
            let read = TextureRead::of_sampler(context, sampled, store, description);
            let texture = kept.note(read);
            kept.textures.extend(texture);
        }
        if draw.call.family() == Family::DispatchCompute {
            kept.work_groups = kept.note(work_groups(draw).ok_or("its counts cannot be read back"));
            kept.work_groups.map(|it| {
                description.add(InputKind::Argument, "the work groups", "", Some(own)).text(format!("{it:?}"))
            });
            return kept;
        }
        let geometry = Geometry::take(draw, own, store, description);
        kept.geometry = kept.note(geometry);
        let is_partly_fixed = kept.programs.iter().all(|it| it.program.binary.is_none())
            && [ShaderStage::Vertex, ShaderStage::Fragment].into_iter().any(|stage| kept.shader(stage).is_none());
        kept.state = State::of_draw(draw, |words| is_partly_fixed || words.iter().any(|word| kept.mentions(word)));
        kept.state.describe(description);
        kept
    }

    fn note<T>(&mut self, result: Result<T, &'static str>) -> Option<T> {
        result.map_err(|flaw| self.flaw = self.flaw.or(Some(flaw))).ok()
    }

    pub fn shaders(&self) -> impl Iterator<Item = &KeptShader> {
        self.programs.iter().flat_map(ProgramUse::shaders)
    }

    pub fn shader(&self, stage: ShaderStage) -> Option<&KeptShader> {
        self.shaders().find(|it| it.stage == stage)
    }

    /// Whether a shader has this word in its text, as one that is not known may.
    pub fn mentions(&self, word: &str) -> bool {
        self.programs.iter().any(|it| it.program.binary.is_some())
            || self.shaders().any(|it| it.source.text().contains(word))
    }

    /// Binds copies of all that it read, but for its vertices.
    pub fn bind_memory(&self, undo: &mut Undo, view: &View, store: &Store) -> Result<(), &'static str> {
        self.flaw.map_or(Ok(()), Err)?;
        self.blocks.iter().try_for_each(|it| it.bind(undo, view)).ok_or("its blocks cannot be bound again")?;
        textures::bind_all(undo, view, &self.textures, &store.textures)
    }
}
