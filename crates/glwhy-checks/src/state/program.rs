//! Program objects and their active variables.

use super::GlslType;
use crate::history::{Linked, Object};
use crate::{Answer, Call, Diagnosis, Draw, Interface, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func, ObjectKind};
use glwhy_glsl::ShaderStage;
use std::cell::OnceCell;
use std::fmt;

/// Prints as its title, such as `program 3 "phong"`.
pub struct Program<'a> {
    view: View<'a>,
    pub name: u32,
    /// By interface.
    variables: [OnceCell<Vec<Variable>>; 5],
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
}

impl<'a> Draw<'a> {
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

    /// The value of an integer uniform, or a sampler's unit.
    pub fn int(&self, location: i32) -> Option<i32> {
        Some(self.view.ask(Func::GetUniformiv, &[self.name, location as u32])?.int())
    }

    pub fn history(&self) -> Option<&'a Object> {
        self.view.object(ObjectKind::Program, self.name)
    }

    /// The shaders of the last link. Empty where history lacks them, as for a program binary.
    pub fn shaders(&self) -> &'a [Linked] {
        self.history().and_then(|object| object.program.as_ref()).map_or(&[], |program| &program.shaders)
    }

    pub fn shader(&self, stage: ShaderStage) -> Option<&'a Linked> {
        self.shaders().iter().find(|shader| shader.source.stage() == Some(stage))
    }

    /// Quotes the declaration of a global variable or a block, if a shader of the last link has one of this name.
    pub fn quote(&self, diagnosis: Diagnosis, name: &str, message: &str) -> Diagnosis {
        for shader in self.shaders().iter().filter(|shader| shader.source.text().contains(name)) {
            let scan = shader.source.scan();
            if let Some(token) = scan.variable(name).map(|it| it.name).or_else(|| Some(scan.block(name)?.name)) {
                return diagnosis.quote(shader.source.quote(&shader.label, token.span(), message), &shader.source);
            }
        }
        diagnosis
    }
}

impl fmt::Display for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Program, self.name))
    }
}
