//! The programs that a draw ran, and the values of their uniforms.

use super::description::Description;
use super::store::Store;
use crate::base::sealing::Open;
use crate::replay::undo::Undo;
use crate::replay::uniform_value::UniformValue;
use glwhy_checks::history::{Linked, Moment, Part, Setting};
use glwhy_checks::state::{GlslType, Member, Program};
use glwhy_checks::{Draw, Interface, Variable};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
use glwhy_glsl::{ShaderStage, Source, Version};
use glwhy_report::capture::InputKind;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

#[derive(Clone)]
pub struct KeptShader {
    pub stage: ShaderStage,
    /// Such as "fragment shader 2 of program 3".
    pub origin: String,
    pub source: Arc<Source>,
    /// It gives the facts.
    pub linked: Linked,
    /// `None` if it is not understood.
    pub version: Option<Version>,
    /// Of its tokens after preprocessing.
    pub digest: u64,
}

/// A uniform outside any block, or one element of an array.
pub struct KeptUniform {
    pub name: String,
    pub location: i32,
    pub glsl_type: GlslType,
    /// The elements that follow it in its array.
    later_elements: usize,
}

/// What holds from one link to the next.
pub struct KeptProgram {
    /// Tells it from the frame's others.
    pub number: usize,
    pub shaders: Vec<KeptShader>,
    /// Where its text is not known: the format and the bytes that the driver gives for it.
    pub binary: Option<(u32, Vec<u8>)>,
    pub attributes: Vec<Variable>,
    pub uniforms: Vec<KeptUniform>,
    /// In the order of [`Program::blocks`].
    pub members: Vec<Arc<[Member]>>,
    /// Why no copy can be given what it had.
    pub flaw: Option<&'static str>,
    /// A storage binding point that it does not use.
    pub free_binding: u32,
}

/// A program as one draw ran it.
pub struct ProgramUse {
    pub program: Arc<KeptProgram>,
    /// In a pipeline, the stages that it served.
    pub stages: Option<Vec<ShaderStage>>,
    /// In the order of the program's uniforms.
    pub values: Vec<Option<UniformValue>>,
}

fn binary_of(undo: &Undo, program: &Program) -> Option<(u32, Vec<u8>)> {
    let room = undo
        .gl
        .has(Func::GetProgramBinary)
        .then(|| program.parameter(GL_PROGRAM_BINARY_LENGTH))?
        .filter(|&it| it > 0)?;
    let (mut bytes, mut length, mut format) = (vec![0u8; room as usize], 0, 0);
    // SAFETY: `Undo`'s promise; there is the room that is stated.
    undo.attempt(|| unsafe {
        undo.gl.GetProgramBinary(program.name, room, &mut length, &mut format, bytes.as_mut_ptr().cast())
    })?;
    bytes.truncate(length as usize);
    Some((format, bytes))
}

impl KeptProgram {
    fn of(undo: &Undo, program: &Program, number: usize) -> Self {
        let shader = |linked: &glwhy_checks::history::Linked| {
            let source = linked.source.open().clone();
            let code: Vec<_> = source.code_lines().into_iter().map(|it| it.code).filter(|it| !it.is_empty()).collect();
            let (version, digest) = (linked.facts().map(|it| it.version()), xxh3_64(code.join(" ").as_bytes()));
            Some(KeptShader {
                stage: linked.source.stage()?,
                origin: if linked.label.contains("of program") {
                    linked.label.to_string()
                } else {
                    format!("{} of program {}", linked.label, program.name)
                },
                source,
                linked: linked.clone(),
                version,
                digest,
            })
        };
        let shaders: Vec<_> = program.shaders().iter().filter_map(shader).collect();
        let mut uniforms = Vec::new();
        for uniform in program.all_uniforms() {
            let size = uniform.variable.size;
            uniforms.extend((0..size).filter_map(|at| {
                let name =
                    if uniform.is_array() { format!("{}[{at}]", uniform.name()) } else { uniform.name().to_owned() };
                let (location, later_elements) = (uniform.location_of(at)?, (size - at - 1) as usize);
                Some(KeptUniform { name, location, glsl_type: uniform.glsl_type, later_elements })
            }));
        }
        // Mesa crashes when it is asked for the binary of some programs that were linked from SPIR-V.
        let is_loaded = program.last_link().is_some_and(|it| it.call().family() == Family::ProgramBinary);
        let binary = (shaders.is_empty() && is_loaded).then(|| binary_of(undo, program)).flatten();
        let flaws = [
            (shaders.is_empty() && binary.is_none(), "its program has no text, as one from SPIR-V has none"),
            (shaders.iter().any(|it| it.source.may_use_pointers()), "its shaders may use handles or pointers"),
            (program.facts().any(|it| it.has_subroutines()), "its shaders have subroutines"),
            (uniforms.iter().any(|it| UniformValue::new(it.glsl_type, &[]).is_none()), "it has uniforms of 64 bits"),
        ];
        Self {
            number,
            shaders,
            binary,
            attributes: program.variables(Interface::Attribute).to_vec(),
            uniforms,
            members: program.blocks().map(|it| it.members().into()).collect(),
            flaw: flaws.into_iter().find_map(|(holds, flaw)| holds.then_some(flaw)),
            free_binding: crate::replay::own_program::free_binding(program).unwrap_or(0),
        }
    }

    /// The last call that set each uniform. One call may set many elements.
    fn setters(&self, program: &Program) -> Vec<Option<Moment>> {
        let mut setters: Vec<Option<Moment>> = vec![None; self.uniforms.len()];
        for (at, uniform) in self.uniforms.iter().enumerate() {
            let Some(past) = program.history().and_then(|it| it.part(Part::Uniform(uniform.location))) else {
                continue;
            };
            let count = past.call().int(Arg::Count).unwrap_or(1) as usize;
            for setter in setters[at..].iter_mut().take(count.min(uniform.later_elements + 1)) {
                *setter = setter.filter(|it| it.order > past.order).or(Some(past.into()));
            }
        }
        setters
    }
}

impl ProgramUse {
    pub fn take(undo: &Undo, draw: &Draw, program: &Program, store: &mut Store, description: &mut Description) -> Self {
        let (key, number) = ((program.name, program.last_link().map_or(0, |it| it.order)), store.programs.len());
        let kept = store.programs.entry(key).or_insert_with(|| KeptProgram::of(undo, program, number).into()).clone();
        let serves = |&stage: &ShaderStage| {
            (stage == ShaderStage::Compute) == (draw.call.family() == Family::DispatchCompute)
                && draw.pipeline_program(stage).is_some_and(|it| it.name == program.name)
        };
        let stages = draw.program().is_none().then(|| ShaderStage::ALL.into_iter().filter(serves).collect());
        // SAFETY: `Undo`'s promise; each location and type came from this link of the program.
        let read = |it: &KeptUniform| unsafe { UniformValue::read(undo.gl, it.glsl_type, program.name, it.location) };
        let this = Self { values: kept.uniforms.iter().map(read).collect(), program: kept, stages };
        undo.is_accepted();
        this.describe(program, description);
        this
    }

    fn describe(&self, program: &Program, description: &mut Description) {
        let view = program.view();
        let bound = view
            .history
            .set(if self.stages.is_some() { Setting::ProgramPipeline } else { Setting::Program })
            .map(Moment::from);
        let linked = program.last_link().map(Moment::from);
        for shader in self.shaders() {
            let name = format!("the {} shader", shader.stage);
            description.add_binding(InputKind::Shader, &name, view.title(ObjectKind::Program, program.name), bound);
            description.add(InputKind::Shader, &name, "", linked).text(&shader.origin).digest(shader.digest);
        }
        if let Some((_, bytes)) = &self.program.binary {
            description.add_binding(InputKind::Shader, "the program", program.to_string(), bound);
            description
                .add(InputKind::Shader, "the program", "", linked)
                .text(format!("a binary of {} bytes", bytes.len()));
        }
        for ((uniform, value), set) in self.program.uniforms.iter().zip(&self.values).zip(self.program.setters(program))
        {
            let Some(values) = value.map(|it| it.numbers()) else { continue };
            match uniform.glsl_type.opaque {
                Some(_) => {
                    description.add(InputKind::Texture, &uniform.name, "unit", set).text(values[0].to_string()).means()
                }
                None => description.add(InputKind::Uniform, &uniform.name, "", set).typed(&values, uniform.glsl_type),
            };
        }
    }

    /// Those that ran.
    pub fn shaders(&self) -> impl Iterator<Item = &KeptShader> {
        self.program.shaders.iter().filter(|it| self.stages.as_ref().is_none_or(|stages| stages.contains(&it.stage)))
    }
}
