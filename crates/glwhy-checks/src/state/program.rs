//! Program objects and their active variables.

use super::GlslType;
use crate::history::{Linked, Object};
use crate::{Answer, Call, Interface, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, ObjectKind};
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
            let pipeline = self.uint(GL_PROGRAM_PIPELINE_BINDING).filter(|&name| name != 0)?;
            self.program_named(self.ask(Func::GetProgramPipelineiv, &[pipeline, GL_ACTIVE_PROGRAM])?.uint())
        })
    }
}

impl<'a> Program<'a> {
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
}

impl fmt::Display for Program<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Program, self.name))
    }
}
