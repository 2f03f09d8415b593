//! The bound vertex array's attributes.

use super::{GlslType, Program};
use crate::history::Object;
use crate::{Interface, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, ObjectKind};
use std::fmt;

/// One attribute location. Prints as ``attribute 0 (`position`)``.
#[derive(Clone, Debug, Default)]
pub struct Attribute {
    pub index: u32,
    /// The shader input that reads it.
    pub input: Option<Variable>,
    pub enabled: bool,
    /// 1 to 4, or `GL_BGRA`.
    pub size: u32,
    pub component_type: u32,
    pub normalized: bool,
    /// Whether it was described with `glVertexAttribIPointer` or `glVertexAttribIFormat`.
    pub integer: bool,
    /// The bytes from one element to the next.
    pub stride: u64,
    /// Into the buffer, or an address where there is none.
    pub offset: u64,
    pub buffer: u32,
    pub divisor: u32,
}

impl Attribute {
    pub fn component_bytes(&self) -> u64 {
        match self.component_type {
            GL_BYTE | GL_UNSIGNED_BYTE => 1,
            GL_SHORT | GL_UNSIGNED_SHORT | GL_HALF_FLOAT | GL_HALF_FLOAT_OES => 2,
            GL_DOUBLE | GL_INT64_ARB | GL_UNSIGNED_INT64_ARB => 8,
            _ => 4,
        }
    }

    /// The size of one element.
    pub fn bytes(&self) -> u64 {
        match (self.component_type, self.size) {
            (GL_INT_2_10_10_10_REV | GL_UNSIGNED_INT_2_10_10_10_REV | GL_UNSIGNED_INT_10F_11F_11F_REV, _) => 4,
            (_, GL_BGRA) => 4,
            (_, size) => u64::from(size) * self.component_bytes(),
        }
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.input {
            Some(input) => write!(f, "attribute {} (`{}`)", self.index, input.name),
            None => write!(f, "attribute {}", self.index),
        }
    }
}

impl<'a> View<'a> {
    /// The bound vertex array's name. 0 also in a context that has none.
    pub fn vertex_array(&self) -> u32 {
        self.uint(GL_VERTEX_ARRAY_BINDING).unwrap_or(0)
    }

    pub fn vertex_array_history(&self) -> Option<&'a Object> {
        self.object(ObjectKind::VertexArray, self.vertex_array())
    }

    pub fn attribute(&self, index: u32) -> Option<Attribute> {
        let ask = |name| Some(self.ask(Func::GetVertexAttribiv, &[index, name])?.uint());
        let has = |func| self.driver.has(func);
        let mut attribute = Attribute {
            index,
            input: None,
            enabled: ask(GL_VERTEX_ATTRIB_ARRAY_ENABLED)? != 0,
            size: ask(GL_VERTEX_ATTRIB_ARRAY_SIZE)?,
            component_type: ask(GL_VERTEX_ATTRIB_ARRAY_TYPE)?,
            normalized: ask(GL_VERTEX_ATTRIB_ARRAY_NORMALIZED)? != 0,
            integer: has(Func::VertexAttribIPointer) && ask(GL_VERTEX_ATTRIB_ARRAY_INTEGER) == Some(1),
            stride: ask(GL_VERTEX_ATTRIB_ARRAY_STRIDE)?.into(),
            offset: self.ask(Func::GetVertexAttribPointerv, &[index, GL_VERTEX_ATTRIB_ARRAY_POINTER])?.long(),
            buffer: ask(GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING)?,
            divisor: if has(Func::VertexAttribDivisor) { ask(GL_VERTEX_ATTRIB_ARRAY_DIVISOR).unwrap_or(0) } else { 0 },
        };
        if attribute.stride == 0 {
            attribute.stride = attribute.bytes();
        }
        // Where formats and buffers are set apart, only the binding has the true offset and stride.
        if attribute.buffer != 0
            && has(Func::BindVertexBuffer)
            && let Some(binding) = ask(GL_VERTEX_ATTRIB_BINDING)
        {
            let start = self.ask(Func::GetInteger64i_v, &[GL_VERTEX_BINDING_OFFSET, binding]).map(|it| it.long());
            let start = start.or_else(|| self.indexed(GL_VERTEX_BINDING_OFFSET, binding)?.try_into().ok())?;
            attribute.offset = start.wrapping_add(ask(GL_VERTEX_ATTRIB_RELATIVE_OFFSET)?.into());
            attribute.stride = self.indexed(GL_VERTEX_BINDING_STRIDE, binding)?.try_into().ok()?;
        }
        Some(attribute)
    }

    /// Each location that a program's inputs take up. A matrix takes one for each column.
    pub fn attributes_read_by(&self, program: &Program) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        for input in program.variables(Interface::Attribute) {
            let Ok(first) = u32::try_from(input.location) else { continue };
            let slots = GlslType::of(input.glsl_type).map_or(1, |glsl_type| glsl_type.columns) * input.size;
            let read = (first..first + slots).filter_map(|index| self.attribute(index));
            attributes.extend(read.map(|attribute| Attribute { input: Some(input.clone()), ..attribute }));
        }
        attributes.sort_by_key(|attribute| attribute.index);
        attributes
    }
}
