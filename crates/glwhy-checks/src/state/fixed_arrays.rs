//! The vertex arrays of the fixed-function pipeline.

use super::Attribute;
use crate::{Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Family, Func};

#[derive(Debug)]
pub struct FixedArray {
    /// What `glEnableClientState` takes.
    pub capability: u32,
    /// The call that describes it.
    pub pointer: Family,
    pub pointer_name: &'static str,
    /// The GLSL input that reads it.
    pub built_in: &'static str,
    /// What to ask for its size (0 where that is always 3), type, stride, buffer and address.
    queries: [u32; 5],
}

/// Of texture coordinates, only those of unit 0.
pub static FIXED_ARRAYS: [FixedArray; 4] = [
    FixedArray {
        capability: GL_VERTEX_ARRAY,
        pointer: Family::VertexPointer,
        pointer_name: "glVertexPointer",
        built_in: "gl_Vertex",
        queries: [
            GL_VERTEX_ARRAY_SIZE,
            GL_VERTEX_ARRAY_TYPE,
            GL_VERTEX_ARRAY_STRIDE,
            GL_VERTEX_ARRAY_BUFFER_BINDING,
            GL_VERTEX_ARRAY_POINTER,
        ],
    },
    FixedArray {
        capability: GL_COLOR_ARRAY,
        pointer: Family::ColorPointer,
        pointer_name: "glColorPointer",
        built_in: "gl_Color",
        queries: [
            GL_COLOR_ARRAY_SIZE,
            GL_COLOR_ARRAY_TYPE,
            GL_COLOR_ARRAY_STRIDE,
            GL_COLOR_ARRAY_BUFFER_BINDING,
            GL_COLOR_ARRAY_POINTER,
        ],
    },
    FixedArray {
        capability: GL_NORMAL_ARRAY,
        pointer: Family::NormalPointer,
        pointer_name: "glNormalPointer",
        built_in: "gl_Normal",
        queries: [
            0,
            GL_NORMAL_ARRAY_TYPE,
            GL_NORMAL_ARRAY_STRIDE,
            GL_NORMAL_ARRAY_BUFFER_BINDING,
            GL_NORMAL_ARRAY_POINTER,
        ],
    },
    FixedArray {
        capability: GL_TEXTURE_COORD_ARRAY,
        pointer: Family::TexCoordPointer,
        pointer_name: "glTexCoordPointer",
        built_in: "gl_MultiTexCoord0",
        queries: [
            GL_TEXTURE_COORD_ARRAY_SIZE,
            GL_TEXTURE_COORD_ARRAY_TYPE,
            GL_TEXTURE_COORD_ARRAY_STRIDE,
            GL_TEXTURE_COORD_ARRAY_BUFFER_BINDING,
            GL_TEXTURE_COORD_ARRAY_POINTER,
        ],
    },
];

impl View<'_> {
    /// `None` in a context without fixed-function arrays.
    pub fn fixed_array(&self, array: &'static FixedArray) -> Option<Attribute> {
        if !self.driver.has(Func::VertexPointer) {
            return None;
        }
        let scope = if array.capability == GL_TEXTURE_COORD_ARRAY { Scope::ClientUnit(0) } else { Scope::Current };
        let ask = |name| Some(self.driver.ask(scope, Func::GetIntegerv, &[name])?.uint());
        let [size, component_type, stride, buffer, pointer] = array.queries;
        let mut attribute = Attribute {
            fixed: Some(array),
            enabled: self.driver.test(scope, Func::IsEnabled, &[array.capability])? != 0,
            size: if size == 0 { 3 } else { ask(size)? },
            component_type: ask(component_type)?,
            normalized: matches!(array.capability, GL_COLOR_ARRAY | GL_NORMAL_ARRAY),
            stride: ask(stride)?.into(),
            offset: self.driver.ask(scope, Func::GetPointerv, &[pointer])?.long(),
            buffer: ask(buffer)?,
            ..Attribute::default()
        };
        if attribute.stride == 0 {
            attribute.stride = attribute.bytes();
        }
        Some(attribute)
    }

    /// Whether the fixed-function vertex stage would read an array.
    pub(super) fn fixed_function_reads(&self, array: &FixedArray) -> bool {
        match array.capability {
            GL_COLOR_ARRAY => !self.is_enabled(GL_LIGHTING) || self.is_enabled(GL_COLOR_MATERIAL),
            GL_NORMAL_ARRAY => self.is_enabled(GL_LIGHTING),
            GL_TEXTURE_COORD_ARRAY => {
                let is_on = |capability| self.driver.test(Scope::Unit(0), Func::IsEnabled, &[capability]);
                is_on(GL_TEXTURE_2D) == Some(1) && is_on(GL_TEXTURE_GEN_S) != Some(1)
            }
            _ => true,
        }
    }
}
