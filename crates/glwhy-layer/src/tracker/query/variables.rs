//! Lists a program's active variables.

use super::Query;
use glwhy_checks::{Driver, Interface, Scope, Variable};
use glwhy_gl::Func;
use glwhy_gl::consts::*;

/// Names are cut at this length, and lists at this count.
const MAX_NAME: usize = 512;
const MAX_VARIABLES: u32 = 4096;

/// Of the interfaces that only `glGetProgramResource*` lists.
fn resource_of(interface: Interface) -> u32 {
    match interface {
        Interface::Output => GL_PROGRAM_OUTPUT,
        Interface::BufferVariable => GL_BUFFER_VARIABLE,
        _ => GL_SHADER_STORAGE_BLOCK,
    }
}

impl Query<'_> {
    pub(super) fn list_variables(&self, program: u32, interface: Interface) -> Option<Vec<Variable>> {
        let ask = |getter, arguments: &[u32]| self.ask(Scope::Current, getter, arguments);
        let count = match interface {
            Interface::Attribute => ask(Func::GetProgramiv, &[program, GL_ACTIVE_ATTRIBUTES]),
            Interface::Uniform => ask(Func::GetProgramiv, &[program, GL_ACTIVE_UNIFORMS]),
            Interface::UniformBlock if !self.has(Func::GetActiveUniformBlockiv) => None,
            Interface::UniformBlock => ask(Func::GetProgramiv, &[program, GL_ACTIVE_UNIFORM_BLOCKS]),
            _ => ask(Func::GetProgramInterfaceiv, &[program, resource_of(interface), GL_ACTIVE_RESOURCES]),
        };
        (0..count?.uint().min(MAX_VARIABLES)).map(|index| self.variable(program, interface, index)).collect()
    }

    fn variable(&self, program: u32, interface: Interface, index: u32) -> Option<Variable> {
        let (gl, mut text) = (self.gl, [0_u8; MAX_NAME]);
        let (room, name) = (MAX_NAME as i32, text.as_mut_ptr().cast());
        let (mut length, mut size, mut glsl_type) = (0, 0, 0);
        let resource = resource_of(interface);
        // SAFETY: the context is current, and the name has the room that is stated.
        self.checked(Func::GetProgramiv, || unsafe {
            match interface {
                Interface::Attribute => {
                    gl.GetActiveAttrib(program, index, room, &mut length, &mut size, &mut glsl_type, name)
                }
                Interface::Uniform => {
                    gl.GetActiveUniform(program, index, room, &mut length, &mut size, &mut glsl_type, name)
                }
                Interface::UniformBlock => gl.GetActiveUniformBlockName(program, index, room, &mut length, name),
                _ => gl.GetProgramResourceName(program, resource, index, room, &mut length, name),
            }
        })?;
        let name = String::from_utf8_lossy(text.get(..usize::try_from(length).ok()?)?).into_owned();
        let of_block =
            |name| Some(self.ask(Scope::Current, Func::GetActiveUniformBlockiv, &[program, index, name])?.int());
        let of_resource =
            |name| Some(self.ask(Scope::Current, Func::GetProgramResourceiv, &[program, resource, index, name])?.int());
        let located =
            |getter| if name.starts_with("gl_") { -1 } else { self.location(getter, program, &name).unwrap_or(-1) };
        let (size, location) = match interface {
            Interface::Attribute => (size, located(Func::GetAttribLocation)),
            Interface::Uniform => (size, located(Func::GetUniformLocation)),
            Interface::UniformBlock => (of_block(GL_UNIFORM_BLOCK_DATA_SIZE)?, of_block(GL_UNIFORM_BLOCK_BINDING)?),
            Interface::StorageBlock => (of_resource(GL_BUFFER_DATA_SIZE)?, of_resource(GL_BUFFER_BINDING)?),
            Interface::BufferVariable => (1, -1),
            Interface::Output => {
                glsl_type = of_resource(GL_TYPE)? as u32;
                (of_resource(GL_ARRAY_SIZE)?, of_resource(GL_LOCATION)?)
            }
        };
        Some(Variable { name, index, glsl_type, size: size.max(0) as u32, location })
    }
}
