//! Program objects and their active variables.

use super::GlslType;
use crate::history::{Linked, Object, Setting};
use crate::words::listed;
use crate::{Answer, Call, Diagnosis, Draw, Interface, Past, Subject, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
use glwhy_glsl::ShaderStage;
use std::cell::OnceCell;
use std::fmt;

/// Prints as its title, such as `program 3 "phong"`.
pub struct Program<'a> {
    view: View<'a>,
    pub name: u32,
    /// By interface.
    variables: [OnceCell<Vec<Variable>>; 6],
}

impl<'a> View<'a> {
    /// `None` for name 0.
    pub fn program_named(&self, name: u32) -> Option<Program<'a>> {
        (name != 0).then(|| Program { view: *self, name, variables: Default::default() })
    }

    pub fn current_program(&self) -> Option<Program<'a>> {
        self.program_named(self.uint(GL_CURRENT_PROGRAM)?)
    }

    /// The program that a call names, or else the one whose uniforms `glUniform*` sets.
    pub fn program_of(&self, call: &Call) -> Option<Program<'a>> {
        if let Some(name) = call.object(ObjectKind::Program) {
            return self.program_named(name);
        }
        self.current_program().or_else(|| {
            self.program_named(self.ask(Func::GetProgramPipelineiv, &[self.pipeline()?, GL_ACTIVE_PROGRAM])?.uint())
        })
    }

    /// The name of the bound program pipeline, if there is one.
    pub fn pipeline(&self) -> Option<u32> {
        self.driver
            .has(Func::BindProgramPipeline)
            .then(|| self.uint(GL_PROGRAM_PIPELINE_BINDING))?
            .filter(|&it| it != 0)
    }

    /// The program that the bound pipeline has for a stage.
    pub fn pipeline_program(&self, stage: ShaderStage) -> Option<Program<'a>> {
        self.program_named(self.ask(Func::GetProgramPipelineiv, &[self.pipeline()?, stage.to_gl()])?.uint())
    }

    /// The program that runs a stage. `None` also where history lacks the shaders of the program in use.
    pub fn stage_program(&self, stage: ShaderStage) -> Option<Program<'a>> {
        match self.current_program() {
            Some(program) => program.shader(stage).is_some().then_some(program),
            None => self.pipeline_program(stage),
        }
    }

    /// The programs that a draw or dispatch runs: the one in use, or else those of the pipeline.
    pub fn programs_run_by(&self, call: &Call) -> Vec<Program<'a>> {
        if let Some(program) = self.current_program() {
            return vec![program];
        }
        let is_dispatch = call.family() == Family::DispatchCompute;
        let stages = ShaderStage::ALL.into_iter().filter(|&stage| (stage == ShaderStage::Compute) == is_dispatch);
        let mut programs: Vec<_> = stages.filter_map(|stage| self.pipeline_program(stage)).collect();
        programs.dedup_by_key(|program| program.name);
        programs
    }

    /// Adds why no program is in use, and folds the diagnosis under a `glUseProgram` or a link that failed.
    pub fn explain_no_program(&self, diagnosis: Diagnosis) -> Diagnosis {
        let last = self.history.set(Setting::Program);
        let cause = match last.and_then(|past| past.call().uint(Arg::Program)) {
            Some(0) => Some("the last glUseProgram was given 0"),
            None if self.history.is_complete => Some("glUseProgram has not put any program in use"),
            _ => None,
        };
        let diagnosis = diagnosis.note_if(cause).related(last, "the last glUseProgram");
        let programs = self.live_programs();
        // With no program at all, attaching to one has failed too.
        let diagnosis =
            if programs.is_empty() { diagnosis.about(Subject::Call(Family::AttachShader)) } else { diagnosis };
        let broken = programs.into_iter().filter(|program| program.is_linked() == Some(false));
        broken
            .fold(diagnosis, |diagnosis, program| diagnosis.about(Subject::Object(ObjectKind::Program, program.name)))
            .about(Subject::Call(Family::UseProgram))
    }
}

impl<'a> Draw<'a> {
    /// The counts of a direct dispatch.
    pub fn work_groups(&self) -> Option<[u32; 3]> {
        Some([self.call.uint(Arg::NumGroupsX)?, self.call.uint(Arg::NumGroupsY)?, self.call.uint(Arg::NumGroupsZ)?])
    }

    /// The first answer that `look` gives for a program that this draw runs, also through a pipeline.
    pub fn find_in_programs<T>(&self, mut look: impl FnMut(&Program<'a>) -> Option<T>) -> Option<T> {
        match self.program() {
            Some(program) => look(program),
            None => self.pipeline().and_then(|_| self.programs_run_by(&self.call).iter().find_map(look)),
        }
    }
}

impl<'a> Program<'a> {
    pub fn view(&self) -> View<'a> {
        self.view
    }

    pub fn parameter(&self, name: u32) -> Option<i32> {
        Some(self.view.ask(Func::GetProgramiv, &[self.name, name])?.int())
    }

    pub fn is_linked(&self) -> Option<bool> {
        Some(self.parameter(GL_LINK_STATUS)? != 0)
    }

    /// Empty also where the context cannot list them.
    pub fn variables(&self, interface: Interface) -> &[Variable] {
        self.variables[interface as usize]
            .get_or_init(|| self.view.driver.variables(self.name, interface).unwrap_or_default())
    }

    /// The uniforms outside blocks, with their types.
    pub fn uniforms(&self) -> impl Iterator<Item = (&Variable, GlslType)> {
        let located = self.variables(Interface::Uniform).iter().filter(|uniform| uniform.location >= 0);
        located.filter_map(|uniform| Some((uniform, GlslType::of(uniform.glsl_type)?)))
    }

    /// A uniform's value as floats, a matrix's column by column.
    pub fn floats(&self, location: i32) -> Option<Answer> {
        self.view.ask(Func::GetUniformfv, &[self.name, location as u32])
    }

    /// The unit of a sampler or an image. `None` for one that holds a bindless handle.
    pub fn unit(&self, location: i32) -> Option<u32> {
        let is_handle =
            self.history().and_then(|it| it.program.as_ref()).is_some_and(|it| it.handles.contains(&location));
        if is_handle { None } else { self.int(location)?.try_into().ok() }
    }

    /// The value of an integer uniform.
    pub fn int(&self, location: i32) -> Option<i32> {
        Some(self.view.ask(Func::GetUniformiv, &[self.name, location as u32])?.int())
    }

    pub fn history(&self) -> Option<&'a Object> {
        self.view.object(ObjectKind::Program, self.name)
    }

    /// The shaders of the last link. Empty where history lacks their text, as for a program binary or SPIR-V.
    pub fn shaders(&self) -> &'a [Linked] {
        let program = self.history().and_then(|object| object.program.as_ref());
        program.filter(|it| it.shaders.iter().all(|shader| !shader.source.is_empty())).map_or(&[], |it| &it.shaders)
    }

    pub fn shader(&self, stage: ShaderStage) -> Option<&'a Linked> {
        self.shaders().iter().find(|shader| shader.source.stage() == Some(stage))
    }

    /// The stages of the last link, in pipeline order. Empty where history lacks the shaders.
    pub fn stages(&self) -> Vec<ShaderStage> {
        ShaderStage::ALL.into_iter().filter(|&stage| self.shader(stage).is_some()).collect()
    }

    /// Such as "a vertex and a fragment shader".
    pub fn stages_text(&self) -> String {
        format!("{} shader", listed(self.stages().iter().map(|stage| format!("a {stage}")), "and"))
    }

    /// The last call that linked it or gave it a binary, whether or not that worked.
    pub fn last_link(&self) -> Option<&'a Past> {
        let object = self.history()?;
        let linked_when_made = object.made.as_ref().filter(|it| it.call().family() == Family::CreateShaderProgramv);
        let links = [object.last(Family::LinkProgram), object.last(Family::ProgramBinary), linked_when_made];
        links.into_iter().flatten().max_by_key(|past| past.order)
    }

    /// The size of a compute shader's work group.
    pub fn local_size(&self) -> Option<[u32; 3]> {
        self.shader(ShaderStage::Compute)?;
        let size = self.view.ask(Func::GetProgramiv, &[self.name, GL_COMPUTE_WORK_GROUP_SIZE])?.ints();
        Some(size.map(|side| side.max(1) as u32))
    }
}

impl fmt::Display for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Program, self.name))
    }
}
