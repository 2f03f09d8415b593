//! The bound vertex array's attributes.

use super::{Buffer, FIXED_ARRAYS, FixedArray, GlslType, IndexSource, Program};
use crate::history::{Object, Part, Setting};
use crate::{Interface, Past, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::name;
use glwhy_gl::{Arg, Family, Func, ObjectKind};
use glwhy_glsl::ShaderStage;
use std::fmt;

/// One attribute location. Prints as ``attribute 0 (`position`)``.
#[derive(Clone, Debug, Default)]
pub struct Attribute {
    pub index: u32,
    /// For a fixed-function array, whose `index` means nothing.
    pub fixed: Option<&'static FixedArray>,
    /// The vertex buffer binding that it reads.
    pub binding: u32,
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

    pub fn components(&self) -> u32 {
        if self.size == GL_BGRA { 4 } else { self.size }
    }

    pub fn input_type(&self) -> Option<GlslType> {
        GlslType::of(self.input.as_ref()?.glsl_type)
    }

    /// The offset just past an element.
    pub fn end_of(&self, element: u64) -> u64 {
        element.saturating_mul(self.stride).saturating_add(self.offset).saturating_add(self.bytes())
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
        match (self.fixed, &self.input) {
            (Some(array), _) => write!(f, "{}", name(array.capability)),
            (None, Some(input)) => write!(f, "attribute {} (`{}`)", self.index, input.name),
            (None, None) => write!(f, "attribute {}", self.index),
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
            fixed: None,
            binding: index,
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
        let binding = has(Func::BindVertexBuffer).then(|| ask(GL_VERTEX_ATTRIB_BINDING)).flatten();
        attribute.binding = binding.unwrap_or(index);
        // Where formats and buffers are set apart, only the binding has the true offset and stride.
        if let Some(binding) = binding.filter(|_| attribute.buffer != 0) {
            let start = self.ask(Func::GetInteger64i_v, &[GL_VERTEX_BINDING_OFFSET, binding]).map(|it| it.long());
            let start = start.or_else(|| self.indexed(GL_VERTEX_BINDING_OFFSET, binding)?.try_into().ok())?;
            let offset = start.wrapping_add(ask(GL_VERTEX_ATTRIB_RELATIVE_OFFSET)?.into());
            // Mesa reports only 32 bits of a binding's offset, but all of the pointer that it came from.
            if offset as u32 != attribute.offset as u32 {
                attribute.offset = offset;
            }
            attribute.stride = self.indexed(GL_VERTEX_BINDING_STRIDE, binding)?.try_into().ok()?;
        }
        Some(attribute)
    }

    /// Every enabled generic array, whether a shader reads it or not.
    pub fn enabled_attributes(&self) -> Vec<Attribute> {
        let is_enabled = |&index: &u32| {
            self.ask(Func::GetVertexAttribiv, &[index, GL_VERTEX_ATTRIB_ARRAY_ENABLED]).is_some_and(|it| it.int() != 0)
        };
        let enabled = (0..self.uint(GL_MAX_VERTEX_ATTRIBS).unwrap_or(0)).filter(is_enabled);
        enabled.filter_map(|index| self.attribute(index)).collect()
    }

    /// The call that gave an attribute its format.
    pub fn described_by(&self, attribute: &Attribute) -> Option<&'a Past> {
        match attribute.fixed {
            Some(array) => self.history.last_of(&[array.pointer, Family::InterleavedArrays]),
            None => self.vertex_array_history()?.part(Part::AttributeFormat(attribute.index)),
        }
    }

    /// The call that gave an attribute its buffer, offset and stride.
    pub fn sourced_by(&self, attribute: &Attribute) -> Option<&'a Past> {
        let pointer = self.described_by(attribute).filter(|past| past.call().family() != Family::VertexAttribFormat);
        let array = self.vertex_array_history().filter(|_| attribute.fixed.is_none());
        let binding = array.and_then(|array| array.part(Part::VertexBuffer(attribute.binding)));
        pointer.into_iter().chain(binding).max_by_key(|past| past.order)
    }

    /// The last call that enabled or disabled an attribute's array.
    pub fn switched_by(&self, attribute: &Attribute) -> Option<&'a Past> {
        match attribute.fixed {
            Some(array) => self.history.set(Setting::Capability(array.capability)),
            None => self.vertex_array_history()?.part(Part::AttributeSwitch(attribute.index)),
        }
    }

    /// The buffer that an attribute was given, and the call that has deleted it since.
    pub fn deleted_source(&self, attribute: &Attribute) -> Option<(Buffer<'a>, &'a Past)> {
        let source = self.sourced_by(attribute)?;
        let buffers = self.objects.visible(self.history.context).filter(|(kind, ..)| *kind == ObjectKind::Buffer);
        // Only a buffer's last pointer call is kept, which for interleaved data comes soon after this one.
        let pointed = buffers.filter(|(.., object)| object.born.as_ref().is_some_and(|born| source.is_after(born)));
        let pointed = pointed.filter_map(|(_, name, object)| Some((object.last(source.call().family())?.order, name)));
        let name =
            source.call().uint(Arg::Buffer).or_else(|| Some(pointed.filter(|it| it.0 >= source.order).min()?.1))?;
        let buffer = self.buffer(name)?;
        Some((buffer, buffer.history()?.deleted.as_ref().filter(|deleted| deleted.is_after(source))?))
    }

    /// The buffer that an attribute reads. `None` also where it was deleted: a vertex array keeps such a buffer alive,
    /// but the name no longer leads to it.
    pub fn attribute_buffer(&self, attribute: &Attribute) -> Option<Buffer<'a>> {
        self.buffer_attached(attribute.buffer, self.sourced_by(attribute))
    }

    /// As [`View::attribute_buffer`], for the element buffer.
    pub fn element_buffer(&self, source: IndexSource) -> Option<Buffer<'a>> {
        let attached = self.vertex_array_history().and_then(|array| array.part(Part::ElementBuffer));
        self.buffer_attached(source.buffer, attached)
    }

    fn buffer_attached(&self, name: u32, attached: Option<&Past>) -> Option<Buffer<'a>> {
        let buffer = self.buffer(name)?;
        let made = buffer.history().and_then(|object| object.made.as_ref());
        let is_successor = made.zip(attached).is_some_and(|(made, attached)| made.is_after(attached));
        (!is_successor && self.exists(ObjectKind::Buffer, name)?).then_some(buffer)
    }

    /// What the vertex stage reads, given the program in use.
    pub fn vertex_inputs(&self, current: Option<&Program>) -> Vec<Attribute> {
        let staged = if current.is_none() { self.pipeline_vertex_program() } else { None };
        let program = current.or(staged.as_ref());
        let mut attributes = program.map_or_else(Vec::new, |program| self.attributes_read_by(program));
        if !self.driver.has(Func::VertexPointer) {
            return attributes;
        }
        let has_shader =
            |program: &&Program| program.shaders().is_empty() || program.shader(ShaderStage::Vertex).is_some();
        let is_read = |array: &&FixedArray| match program.filter(has_shader) {
            Some(program) => program.variables(Interface::Attribute).iter().any(|input| input.name == array.built_in),
            None => self.fixed_function_reads(array),
        };
        attributes.extend(FIXED_ARRAYS.iter().filter(is_read).filter_map(|array| self.fixed_array(array)));
        attributes
    }

    fn pipeline_vertex_program(&self) -> Option<Program<'a>> {
        let has_pipelines = self.driver.has(Func::BindProgramPipeline);
        let pipeline = has_pipelines.then(|| self.uint(GL_PROGRAM_PIPELINE_BINDING))?.filter(|&name| name != 0)?;
        self.program_named(self.ask(Func::GetProgramPipelineiv, &[pipeline, GL_VERTEX_SHADER])?.uint())
    }

    /// Each location that a program's inputs take up. A matrix takes one for each column.
    pub fn attributes_read_by(&self, program: &Program) -> Vec<Attribute> {
        let mut attributes = Vec::new();
        for input in program.variables(Interface::Attribute).iter().filter(|input| !input.name.starts_with("gl_")) {
            let Ok(first) = u32::try_from(input.location) else { continue };
            let slots = GlslType::of(input.glsl_type).map_or(1, |glsl_type| glsl_type.columns) * input.size;
            let read = (first..first + slots).filter_map(|index| self.attribute(index));
            attributes.extend(read.map(|attribute| Attribute { input: Some(input.clone()), ..attribute }));
        }
        attributes.sort_by_key(|attribute| attribute.index);
        attributes
    }
}
