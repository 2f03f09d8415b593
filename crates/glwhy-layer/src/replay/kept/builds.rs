//! Programs of our own that stand in for a draw's, each built once for a frame.

use super::draw::KeptDraw;
use super::programs::KeptProgram;
use crate::replay::own_program::{is_still_ours, move_samplers, new_name, pause_capture};
use crate::replay::program_copy::{FIXED_VERTEX, bind_block, fragment_writing, link};
use crate::replay::undo::Undo;
use glwhy_checks::View;
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_gl::{Func, Gl};
use glwhy_glsl::trace::Tracer;
use glwhy_glsl::trace::protocol::{REQUEST_NAME, Request, STORAGE_NAME};
use glwhy_glsl::{ShaderStage, Version};
use rustc_hash::FxHashMap;
use std::sync::Arc;

const REFUSED: &str = "the driver does not take a copy of its program";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variant {
    Original,
    /// Its fragments discard nothing, and each is one step of a byte in every channel.
    Plain,
    /// The same, and `gl_Position` is captured.
    Positions,
    Traced(ShaderStage),
}

/// One linked program. Only a pipeline takes several.
struct Unit {
    name: u32,
    /// Which of the draw's programs it stands for.
    program: Option<usize>,
    stages: Vec<ShaderStage>,
    /// Of that program's uniforms.
    locations: Vec<i32>,
    request: i32,
}

#[derive(Default)]
pub struct Build {
    units: Vec<Unit>,
    pub tracer: Option<Tracer>,
}

type Key = (Vec<(usize, Option<Vec<ShaderStage>>)>, Variant);

#[derive(Default)]
pub struct Builds {
    all: FxHashMap<Key, Result<Arc<Build>, &'static str>>,
    names: Vec<u32>,
}

/// The text of each stage, by the program that it belongs to.
type Texts = Vec<(Option<usize>, Vec<(ShaderStage, String)>)>;

fn texts_of(draw: &KeptDraw, variant: Variant, tracer: Option<&Tracer>) -> Result<Texts, &'static str> {
    use ShaderStage::*;
    let last = match variant {
        Variant::Original | Variant::Traced(Fragment | Compute) => Compute,
        Variant::Plain | Variant::Positions => Geometry,
        Variant::Traced(stage) => stage,
    };
    let rank = |stage| ShaderStage::ALL.iter().position(|&it| it == stage);
    let mut texts = Texts::new();
    for (at, used) in draw.programs.iter().enumerate() {
        let stages = used.shaders().filter(|it| rank(it.stage) <= rank(last)).map(|shader| match tracer {
            Some(tracer) if variant == Variant::Traced(shader.stage) => (shader.stage, tracer.text.clone()),
            _ => (shader.stage, shader.source.text().to_owned()),
        });
        texts.extend(Some((Some(at), stages.collect::<Vec<_>>())).filter(|it| !it.1.is_empty()));
    }
    let fragment = match variant {
        Variant::Plain | Variant::Positions => {
            let version = draw.shader(Vertex).map_or(Some(Version::default_for(false)), |it| it.version);
            if draw.shader(Vertex).is_none() {
                texts.push((None, vec![(Vertex, FIXED_VERTEX.to_owned())]));
            }
            Some(fragment_writing(version.ok_or("its vertex shader is not understood")?, "", "vec4(1.0 / 255.0)"))
        }
        _ => tracer.and_then(|it| it.fragment.clone()),
    };
    // It joins the program whose outputs it reads.
    let joined = texts.iter_mut().max_by_key(|it| it.1.iter().map(|stage| rank(stage.0)).max());
    if let Some((_, stages)) = joined {
        stages.extend(fragment.map(|text| (Fragment, text)));
    }
    Ok(texts)
}

impl Builds {
    /// The error is the rest of "it was not repeated, because".
    pub fn get(
        &mut self,
        undo: &Undo,
        view: &View,
        draw: &KeptDraw,
        variant: Variant,
    ) -> Result<Arc<Build>, &'static str> {
        let key = (draw.programs.iter().map(|it| (it.program.number, it.stages.clone())).collect(), variant);
        if !self.all.contains_key(&key) {
            let build = self.build(undo, view, draw, variant).map(Arc::new);
            self.all.insert(key.clone(), build);
        }
        self.all[&key].clone()
    }

    fn build(&mut self, undo: &Undo, view: &View, draw: &KeptDraw, variant: Variant) -> Result<Build, &'static str> {
        let (_paused, mut build) = (pause_capture(undo, view)?, Build::default());
        if draw.programs.iter().any(|it| it.program.binary.is_some()) {
            (variant == Variant::Original).then_some(()).ok_or("its program came as a binary, with no text")?;
            for (at, used) in draw.programs.iter().enumerate() {
                let name = self.make(undo, view, draw.programs.len() > 1)?;
                load(undo, name, &used.program).ok_or(REFUSED)?;
                let locations = used.program.uniforms.iter().map(|it| it.location).collect();
                build.units.push(Unit {
                    name,
                    program: Some(at),
                    stages: used.stages.clone().unwrap_or_default(),
                    locations,
                    request: -1,
                });
            }
            return Ok(build);
        }
        if let Variant::Traced(stage) = variant {
            let shader = draw.shader(stage).ok_or("it is fixed function")?;
            build.tracer = Some(Tracer::new(shader.source.clone(), draw.programs[0].program.free_binding)?);
        }
        let texts = texts_of(draw, variant, build.tracer.as_ref())?;
        for (program, stages) in &texts {
            let (name, kept) = (self.make(undo, view, texts.len() > 1)?, program.map(|at| &draw.programs[at].program));
            let captures = variant == Variant::Positions && stages.iter().any(|it| it.0 == ShaderStage::Fragment);
            link(undo, kept.map_or(&[], |it| &it.attributes), name, stages, captures).ok_or(REFUSED)?;
            let (uniforms, copy) = (kept.map_or(&[][..], |it| &it.uniforms), view.program_named(name).ok_or(REFUSED)?);
            let location = |uniform: &str| view.driver.location(Func::GetUniformLocation, name, uniform).unwrap_or(-1);
            let locations: Vec<_> = uniforms.iter().map(|it| location(&it.name)).collect();
            move_samplers(
                undo,
                &copy,
                &copy.all_uniforms().filter(|it| !locations.contains(&it.variable.location)).collect::<Vec<_>>(),
            );
            // What only the copy writes would have no private stand-in.
            let is_kept = |block: glwhy_checks::state::ShaderBlock| {
                [STORAGE_NAME]
                    .into_iter()
                    .chain(draw.blocks.iter().map(|it| &*it.name))
                    .any(|it| it == block.full_name())
            };
            let has_new_image = copy.all_uniforms().any(|it| {
                matches!(it.glsl_type.opaque, Some(glwhy_checks::state::Opaque::Image { .. }))
                    && !locations.contains(&it.variable.location)
            });
            (copy.blocks().all(is_kept) && !has_new_image)
                .then_some(())
                .ok_or("its copy would reach memory that it did not")?;
            build.units.push(Unit {
                name,
                program: *program,
                stages: stages.iter().map(|it| it.0).collect(),
                locations,
                request: location(REQUEST_NAME),
            });
        }
        Ok(build)
    }

    fn make(&mut self, undo: &Undo, view: &View, is_separable: bool) -> Result<u32, &'static str> {
        let name = *self.names.push_mut(new_name(undo, view).ok_or(REFUSED)?);
        if is_separable {
            // SAFETY: `Undo`'s promise; the program is our own.
            unsafe { undo.gl.ProgramParameteri(name, GL_PROGRAM_SEPARABLE, 1) };
        }
        Ok(name)
    }

    pub fn delete(&mut self, undo: &Undo, view: &View) {
        for name in std::mem::take(self).names.into_iter().filter(|&it| is_still_ours(view, it)) {
            // SAFETY: `Undo`'s promise; the program is our own.
            unsafe { undo.gl.DeleteProgram(name) };
        }
    }
}

fn load(undo: &Undo, name: u32, program: &KeptProgram) -> Option<()> {
    let (gl, (format, bytes)) = (undo.gl, program.binary.as_ref()?);
    // SAFETY: `Undo`'s promise; the program is our own, and the length is that of the bytes.
    unsafe {
        gl.ProgramBinary(name, *format, bytes.as_ptr().cast(), bytes.len() as i32);
        (gl.object_integer(LogKind::Program, name, GL_LINK_STATUS) != 0).then_some(())
    }
}

impl Build {
    /// Puts it in use, with the draw's uniforms.
    pub fn enter(&self, undo: &mut Undo, view: &View, draw: &KeptDraw) -> Result<(), &'static str> {
        let gl = undo.gl;
        view.current_program()
            .is_none_or(|it| it.survives_leaving())
            .then_some(())
            .ok_or("the program in use could not be put back")?;
        for unit in &self.units {
            undo.use_program(Some(unit.name).filter(|&it| is_still_ours(view, it)).ok_or(REFUSED)?);
            (undo.get(GL_CURRENT_PROGRAM) == unit.name).then_some(()).ok_or(REFUSED)?;
            for block in draw.blocks.iter().filter(|it| Some(it.program) == unit.program) {
                bind_block(undo, unit.name, (block.target, &block.name), block.binding);
            }
            for (&location, value) in
                unit.locations.iter().zip(unit.program.map_or(&[][..], |at| &draw.programs[at].values))
            {
                // SAFETY: `Undo`'s promise.
                value.filter(|_| location >= 0).inspect(|it| unsafe { it.write(gl, location) });
            }
        }
        if self.units.len() != 1 && gl.has(Func::UseProgram) {
            undo.use_program(0);
        }
        if self.units.len() != 1 && gl.has(Func::BindProgramPipeline) {
            let own =
                if self.units.is_empty() { 0 } else { undo.make(Gl::GenProgramPipelines, Gl::DeleteProgramPipelines) };
            // SAFETY: `Undo`'s promise; the pipeline is our own.
            unsafe {
                undo.set(GL_PROGRAM_PIPELINE_BINDING, own, move |name| gl.BindProgramPipeline(name));
                for unit in &self.units {
                    gl.UseProgramStages(
                        own,
                        unit.stages.iter().fold(0, |bits, &stage| bits | bit_of(stage)),
                        unit.name,
                    );
                    if unit.request >= 0 {
                        gl.ActiveShaderProgram(own, unit.name);
                    }
                }
            }
        }
        // ES refuses to set an image's unit, which the text has set already.
        undo.is_accepted();
        Ok(())
    }

    /// Tells the traced copy, which must be in use, what to give.
    pub fn request(&self, undo: &Undo, request: Request) {
        for unit in self.units.iter().filter(|it| it.request >= 0) {
            // SAFETY: `Undo`'s promise; the value has four parts.
            unsafe { undo.gl.Uniform4fv(unit.request, 1, request.value().as_ptr()) };
        }
    }
}

fn bit_of(stage: ShaderStage) -> u32 {
    match stage {
        ShaderStage::Vertex => GL_VERTEX_SHADER_BIT,
        ShaderStage::TessControl => GL_TESS_CONTROL_SHADER_BIT,
        ShaderStage::TessEvaluation => GL_TESS_EVALUATION_SHADER_BIT,
        ShaderStage::Geometry => GL_GEOMETRY_SHADER_BIT,
        ShaderStage::Fragment => GL_FRAGMENT_SHADER_BIT,
        ShaderStage::Compute => GL_COMPUTE_SHADER_BIT,
    }
}
