//! The vertices of a draw, and drawing any part of them again from buffers of our own.

mod take;

use super::store::Bytes;
use crate::replay::Recording;
use crate::replay::undo::Undo;
use glwhy_checks::state::{Attribute, Batch, IndexSource, Number, buffer_binding_name, unpack_indices};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl};
use std::ops::Range;
use std::sync::Arc;

/// The elements of an attribute that a draw fetches, with no gaps between them.
struct Array {
    attribute: Attribute,
    first: u64,
    bytes: Arc<Bytes>,
}

pub enum Vertices {
    Arrays(Option<(IndexSource, Arc<Bytes>)>),
    Immediate(Recording),
    List(u32),
    Rect([f64; 4]),
}

pub struct Geometry {
    pub vertices: Vertices,
    pub mode: u32,
    /// Their index offsets are into the kept indices.
    pub batches: Vec<Batch>,
    restart: Option<u32>,
    arrays: Vec<Array>,
    /// The current values of the attributes that have no array, as words.
    constants: Vec<(Attribute, [u32; 4])>,
}

/// Some of the vertices of one batch, in each of its first instances.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub batch: usize,
    pub instances: u64,
    pub elements: Range<u64>,
}

/// Binds a new buffer of our own that has these bytes at an offset.
pub fn upload(undo: &mut Undo, target: u32, offset: u64, bytes: &[u8]) -> Option<u32> {
    let (gl, binding, own) = (undo.gl, buffer_binding_name(target)?, undo.make(Gl::GenBuffers, Gl::DeleteBuffers));
    undo.bind_buffer(target, binding, own);
    (own != 0 && undo.get(binding) == own).then_some(())?;
    // SAFETY: `Undo`'s promise. The buffer is our own, and the size is that of the bytes.
    undo.attempt(|| unsafe {
        gl.BufferData(target, offset as isize + bytes.len() as isize, std::ptr::null(), GL_STATIC_DRAW);
        gl.BufferSubData(target, offset as isize, bytes.len() as isize, bytes.as_ptr().cast());
    })?;
    Some(own)
}

impl Geometry {
    /// Binds a vertex array of our own with these vertices.
    pub fn bind(&self, undo: &mut Undo) -> Option<()> {
        let (gl, own) = (undo.gl, Some(undo.make(Gl::GenVertexArrays, Gl::DeleteVertexArrays)).filter(|&it| it != 0)?);
        // SAFETY: `Undo`'s promise.
        undo.set(GL_VERTEX_ARRAY_BINDING, own, move |name| unsafe { gl.BindVertexArray(name) });
        (undo.get(GL_VERTEX_ARRAY_BINDING) == own).then_some(())?;
        if gl.has(Func::ClientActiveTexture) {
            // SAFETY: as above.
            undo.set(GL_CLIENT_ACTIVE_TEXTURE, GL_TEXTURE0, move |unit| unsafe { gl.ClientActiveTexture(unit) });
        }
        if let Vertices::Arrays(Some((_, bytes))) = &self.vertices {
            upload(undo, GL_ELEMENT_ARRAY_BUFFER, 0, &bytes.data)?;
        }
        for Array { attribute, first, bytes } in &self.arrays {
            upload(undo, GL_ARRAY_BUFFER, first * attribute.bytes(), &bytes.data)?;
            point(undo, attribute)?;
        }
        // Only a compatibility context has a stack from which the program's own current values come back.
        for (attribute, words) in self.constants.iter().filter(|_| gl.profile.api != glwhy_gl::Api::Compatibility) {
            let vertices = self
                .arrays
                .iter()
                .filter(|it| it.attribute.divisor == 0)
                .map(|it| it.first + it.bytes.data.len() as u64 / it.attribute.bytes());
            let count = vertices.max().or_else(|| self.highest_vertex().map(|it| it + 1))?;
            upload(
                undo,
                GL_ARRAY_BUFFER,
                0,
                &words.map(u32::to_ne_bytes).as_flattened().repeat(Some(count as usize).filter(|&it| it <= 1 << 24)?),
            )?;
            point(undo, attribute)?;
        }
        Some(())
    }

    /// Each of these batches, whole.
    pub fn parts(&self, batches: Range<u64>) -> impl Iterator<Item = Part> {
        let part = |batch: u64| (batch as usize, &self.batches[batch as usize]);
        batches.map(part).map(|(batch, it)| Part { batch, instances: it.instances, elements: 0..it.count })
    }

    pub fn all_parts(&self) -> impl Iterator<Item = Part> {
        self.parts(0..self.batches.len() as u64)
    }

    fn highest_vertex(&self) -> Option<u64> {
        let of_batch =
            |(at, batch): (usize, &Batch)| (0..batch.count).filter_map(|element| self.vertex_at(at, element)).max();
        self.batches.iter().enumerate().filter_map(of_batch).max()
    }

    /// The number of the vertex at a position in a batch. `None` where the primitive restarts.
    pub fn vertex_at(&self, batch: usize, element: u64) -> Option<u64> {
        let batch = &self.batches[batch];
        let index = match &self.vertices {
            Vertices::Arrays(Some((source, bytes))) => {
                let stored = bytes
                    .data
                    .get((batch.index_offset + element * source.bytes()) as usize..)?
                    .get(..source.bytes() as usize)?;
                Some(unpack_indices(stored, source.bytes())[0]).filter(|&it| Some(it) != self.restart)?.into()
            }
            _ => element,
        };
        index.checked_add_signed(batch.first)
    }

    /// Whether a part may start anywhere between two primitives.
    pub fn can_start_anywhere(&self) -> bool {
        self.has_arrays() && self.restart.is_none()
    }

    pub fn has_arrays(&self) -> bool {
        matches!(self.vertices, Vertices::Arrays(_))
    }

    pub fn has_single_vertices(&self) -> bool {
        matches!(self.vertices, Vertices::Arrays(_) | Vertices::Immediate(_))
    }

    /// Sets the current values, which each draw may change. Their stack must have been pushed.
    unsafe fn set_constants(&self, gl: &Gl) {
        for (attribute, words) in self.constants.iter().filter(|_| gl.profile.api == glwhy_gl::Api::Compatibility) {
            // SAFETY: the caller's promise; none of these reads more than four parts.
            unsafe {
                match attribute.fixed.map(|it| it.capability) {
                    Some(GL_COLOR_ARRAY) => gl.Color4fv(words.as_ptr().cast()),
                    Some(GL_NORMAL_ARRAY) => gl.Normal3fv(words.as_ptr().cast()),
                    Some(_) => gl.TexCoord4fv(words.as_ptr().cast()),
                    None if attribute.integer => gl.VertexAttribI4iv(attribute.index, words.as_ptr().cast()),
                    None => gl.VertexAttrib4fv(attribute.index, words.as_ptr().cast()),
                }
            }
        }
    }

    /// Draws a part, after [`Self::bind`] and with the draw's state in force. With `keeps_draw_id`, as many empty
    /// draws come first as it had batches before it.
    pub fn submit(&self, undo: &Undo, part: &Part, mode: u32, keeps_draw_id: bool) {
        let (gl, batch) = (undo.gl, &self.batches[part.batch]);
        // The start of a loop is a strip.
        let mode = if mode == GL_LINE_LOOP && part.elements.end < batch.count { GL_LINE_STRIP } else { mode };
        let [start, count, instances] =
            [part.elements.start, part.elements.end - part.elements.start, part.instances].map(|it| it as i32);
        let (first, base) = (batch.first as i32, batch.base_instance as u32);
        // SAFETY: `Undo`'s promise. Every array is a buffer of our own that holds all the batch's vertices.
        unsafe {
            self.set_constants(gl);
            match &self.vertices {
                Vertices::Arrays(indices)
                    if keeps_draw_id && part.batch > 0 && gl.has(Func::MultiDrawArraysIndirect) =>
                {
                    let command = match indices {
                        Some((source, _)) => {
                            [count, instances, (batch.index_offset / source.bytes()) as i32 + start, first, base as i32]
                        }
                        None => [count, instances, first + start, base as i32, 0],
                    };
                    let bytes = [&vec![0; 20 * part.batch], command.map(i32::to_ne_bytes).as_flattened()].concat();
                    let (mut undo, total) = (undo.nested(), part.batch as i32 + 1);
                    match (upload(&mut undo, GL_DRAW_INDIRECT_BUFFER, 0, &bytes), indices) {
                        (Some(_), Some((source, _))) => {
                            gl.MultiDrawElementsIndirect(mode, source.index_type, std::ptr::null(), total, 20)
                        }
                        (Some(_), None) => gl.MultiDrawArraysIndirect(mode, std::ptr::null(), total, 20),
                        (None, _) => {}
                    }
                }
                Vertices::Arrays(None) if base != 0 => {
                    gl.DrawArraysInstancedBaseInstance(mode, first + start, count, instances, base)
                }
                Vertices::Arrays(None) if instances != 1 => {
                    gl.DrawArraysInstanced(mode, first + start, count, instances)
                }
                Vertices::Arrays(None) => gl.DrawArrays(mode, first + start, count),
                Vertices::Arrays(Some((source, _))) => {
                    let (of, at) =
                        (source.index_type, (batch.index_offset + part.elements.start * source.bytes()) as *const _);
                    match (first, instances, base) {
                        (0, 1, 0) => gl.DrawElements(mode, count, of, at),
                        (0, _, 0) => gl.DrawElementsInstanced(mode, count, of, at, instances),
                        (_, 1, 0) => gl.DrawElementsBaseVertex(mode, count, of, at, first),
                        (_, _, 0) => gl.DrawElementsInstancedBaseVertex(mode, count, of, at, instances, first),
                        _ => {
                            gl.DrawElementsInstancedBaseVertexBaseInstance(mode, count, of, at, instances, first, base)
                        }
                    }
                }
                Vertices::Immediate(recording) => recording.replay_start(Some(mode), part.elements.end),
                Vertices::List(name) => gl.CallList(*name),
                &Vertices::Rect([left, bottom, right, top]) => gl.Rectd(left, bottom, right, top),
            }
        }
    }
}

/// Makes an attribute read the bound buffer from its start.
fn point(undo: &Undo, attribute: &Attribute) -> Option<()> {
    let (gl, start, &Attribute { index, component_type: of, divisor, .. }) = (undo.gl, std::ptr::null(), attribute);
    let size = attribute.size as i32;
    // SAFETY: `Undo`'s promise; a buffer is bound, so the pointer is an offset.
    undo.attempt(|| unsafe {
        match attribute.fixed.map(|it| it.capability) {
            Some(GL_VERTEX_ARRAY) => gl.VertexPointer(size, of, 0, start),
            Some(GL_COLOR_ARRAY) => gl.ColorPointer(size, of, 0, start),
            Some(GL_NORMAL_ARRAY) => gl.NormalPointer(of, 0, start),
            Some(_) => gl.TexCoordPointer(size, of, 0, start),
            None if attribute.integer => gl.VertexAttribIPointer(index, size, of, 0, start),
            None if attribute.input_type().is_some_and(|it| it.number == Number::Double) => {
                gl.VertexAttribLPointer(index, size, of, 0, start)
            }
            None => gl.VertexAttribPointer(index, size, of, attribute.normalized.into(), 0, start),
        }
        match attribute.fixed {
            Some(array) => gl.EnableClientState(array.capability),
            None => gl.EnableVertexAttribArray(index),
        }
        if divisor > 0 {
            gl.VertexAttribDivisor(index, divisor);
        }
    })
}
