//! Buffer objects.

use crate::history::Object;
use crate::{Call, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, ObjectKind};
use std::fmt;

/// The name under which `glGet*` tells what is bound to a buffer target.
pub fn buffer_binding_name(target: u32) -> Option<u32> {
    Some(match target {
        GL_ARRAY_BUFFER => GL_ARRAY_BUFFER_BINDING,
        GL_ATOMIC_COUNTER_BUFFER => GL_ATOMIC_COUNTER_BUFFER_BINDING,
        GL_COPY_READ_BUFFER | GL_COPY_WRITE_BUFFER | GL_TEXTURE_BUFFER => target,
        GL_DISPATCH_INDIRECT_BUFFER => GL_DISPATCH_INDIRECT_BUFFER_BINDING,
        GL_DRAW_INDIRECT_BUFFER => GL_DRAW_INDIRECT_BUFFER_BINDING,
        GL_ELEMENT_ARRAY_BUFFER => GL_ELEMENT_ARRAY_BUFFER_BINDING,
        GL_PARAMETER_BUFFER => GL_PARAMETER_BUFFER_BINDING,
        GL_PIXEL_PACK_BUFFER => GL_PIXEL_PACK_BUFFER_BINDING,
        GL_PIXEL_UNPACK_BUFFER => GL_PIXEL_UNPACK_BUFFER_BINDING,
        GL_QUERY_BUFFER => GL_QUERY_BUFFER_BINDING,
        GL_SHADER_STORAGE_BUFFER => GL_SHADER_STORAGE_BUFFER_BINDING,
        GL_TRANSFORM_FEEDBACK_BUFFER => GL_TRANSFORM_FEEDBACK_BUFFER_BINDING,
        GL_UNIFORM_BUFFER => GL_UNIFORM_BUFFER_BINDING,
        _ => return None,
    })
}

/// Prints as its title, such as `buffer 2 "mesh"`.
#[derive(Clone, Copy)]
pub struct Buffer<'a> {
    view: View<'a>,
    pub name: u32,
}

impl<'a> View<'a> {
    /// `None` for name 0.
    pub fn buffer(&self, name: u32) -> Option<Buffer<'a>> {
        (name != 0).then_some(Buffer { view: *self, name })
    }

    /// The name bound to a target, which may be 0.
    pub fn buffer_binding(&self, target: u32) -> Option<u32> {
        self.uint(buffer_binding_name(target)?)
    }

    pub fn bound_buffer(&self, target: u32) -> Option<Buffer<'a>> {
        self.buffer(self.buffer_binding(target)?)
    }

    /// The buffer that a call names, or else the one bound to its `target`.
    pub fn buffer_of(&self, call: &Call) -> Option<Buffer<'a>> {
        self.buffer(call.object(ObjectKind::Buffer).or_else(|| self.buffer_binding(call.uint("target")?))?)
    }
}

impl<'a> Buffer<'a> {
    pub fn parameter(&self, name: u32) -> Option<i32> {
        Some(
            self.view.driver.ask(Scope::Buffer(self.name), Func::GetBufferParameteriv, &[GL_ARRAY_BUFFER, name])?.int(),
        )
    }

    /// In bytes.
    pub fn size(&self) -> Option<u64> {
        let arguments = [GL_ARRAY_BUFFER, GL_BUFFER_SIZE];
        let wide = self.view.driver.ask(Scope::Buffer(self.name), Func::GetBufferParameteri64v, &arguments);
        wide.map(|answer| answer.long()).or_else(|| self.parameter(GL_BUFFER_SIZE)?.try_into().ok())
    }

    pub fn is_mapped(&self) -> bool {
        self.parameter(GL_BUFFER_MAPPED) == Some(1)
    }

    pub fn history(&self) -> Option<&'a Object> {
        self.view.object(ObjectKind::Buffer, self.name)
    }
}

impl fmt::Display for Buffer<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.view.title(ObjectKind::Buffer, self.name))
    }
}
