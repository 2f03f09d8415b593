//! The vertices of a draw, and drawing any part of them again from buffers of our own.

use super::blocks::last_writer;
use super::description::Description;
use super::store::{Bytes, Store, read_bytes};
use crate::replay::Recording;
use crate::replay::undo::Undo;
use crate::tracker::record::numbers_of;
use glwhy_checks::history::{Moment, Part as ObjectPart, Setting};
use glwhy_checks::state::{Attribute, Batch, IndexSource, Number, buffer_binding_name, unpack_indices};
use glwhy_checks::{Draw, Scope, View};
use glwhy_gl::consts::*;
use glwhy_gl::registry::{name, name_in};
use glwhy_gl::{Arg, Family, Func, Gl, Group, ObjectKind};
use glwhy_report::capture::InputKind;
use glwhy_report::numbers_text;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

const UNREADABLE: &str = "its vertices cannot be read back";
const MOST_COMMANDS: u64 = 1 << 18;
/// The elements of an array that are described one by one.
const MOST_LISTED: usize = 24;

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

fn name_of(attribute: &Attribute) -> String {
    match (attribute.fixed, &attribute.input) {
        (Some(array), _) => array.built_in.to_owned(),
        (None, Some(input)) if input.location as u32 == attribute.index => input.name.clone(),
        (None, input) => format!("{}+{}", input.as_ref().map_or("", |it| &it.name), attribute.index),
    }
}

impl Geometry {
    pub fn take(
        draw: &Draw,
        own: Moment,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<Self, &'static str> {
        let (call, unit) = (&draw.call, Batch { count: 1, instances: 1, ..Batch::default() });
        let mode = call.uint(Arg::Mode).unwrap_or(GL_POLYGON);
        let mut argument =
            |name, text: String| _ = description.add(InputKind::Argument, name, "", Some(own)).text(text);
        let vertices = match call.family() {
            Family::Begin => Vertices::Immediate(Recording::default()),
            Family::CallList => Vertices::List(call.words[0] as u32),
            Family::Rect => {
                let corners = numbers_of(call).try_into().map_err(|_| UNREADABLE)?;
                argument("the rectangle", format!("{corners:?}"));
                Vertices::Rect(corners)
            }
            Family::DrawArrays | Family::DrawElements => Vertices::Arrays(None),
            _ => return Err(UNREADABLE),
        };
        if call.position(Arg::Mode).is_some() {
            argument("the primitive", name_in(Group::PrimitiveType, mode).to_string());
        }
        let mut geometry =
            Self { vertices, mode, batches: vec![unit], restart: None, arrays: Vec::new(), constants: Vec::new() };
        let used = if geometry.has_arrays() { geometry.take_batches(draw, own, store, description)? } else { None };
        for attribute in draw.attributes() {
            match used.clone().filter(|_| attribute.enabled) {
                Some(used) => geometry.take_array(draw, attribute, used, store, description)?,
                None => geometry.take_constant(draw, attribute, used.is_some(), description),
            }
        }
        Ok(geometry)
    }

    /// Gives the lowest and the highest vertex that they use.
    fn take_batches(
        &mut self,
        draw: &Draw,
        own: Moment,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<Option<RangeInclusive<u64>>, &'static str> {
        let call = draw.decode_draw_up_to(&draw.call, MOST_COMMANDS).filter(|it| it.is_whole).ok_or(UNREADABLE)?;
        let commands = call.indirect.and_then(|it| last_writer(draw, &draw.buffer(it.buffer)?, it.offset..it.end()));
        let sum = |part: fn(&Batch) -> i64| call.batches.iter().map(part).sum::<i64>().to_string();
        for (name, text) in
            [("the vertex count", sum(|it| it.count as i64)), ("the instance count", sum(|it| it.instances as i64))]
        {
            description.add(InputKind::Argument, name, "", commands.or(Some(own))).text(text);
        }
        let starts = format!(
            "vertex {}, index byte {}",
            sum(|it| it.first),
            if call.indices.is_some_and(|it| it.buffer != 0) { sum(|it| it.index_offset as i64) } else { "0".into() }
        );
        description.add(InputKind::Argument, "the start", "", commands.or(Some(own))).text(starts).means();
        let bound = draw.history.set(Setting::VertexArray).map(Moment::from);
        description.add_binding(
            InputKind::Argument,
            "the vertex array",
            draw.title(ObjectKind::VertexArray, draw.vertex_array()),
            bound,
        );
        self.batches = call.batches;
        let (mut lowest, mut highest) = (i64::MAX, -1);
        if let Some(source) = call.indices {
            let (mut all, mut set) = (Vec::new(), None);
            let buffer = (source.buffer != 0).then(|| draw.element_buffer(source).ok_or(UNREADABLE)).transpose()?;
            self.restart = draw.restart_index(source);
            for batch in self.batches.iter_mut().filter(|it| !it.is_empty()) {
                let length = batch.count * source.bytes();
                let bytes = read_bytes(draw, source.buffer, batch.index_offset, length).ok_or(UNREADABLE)?;
                set = set
                    .or_else(|| last_writer(draw, buffer.as_ref()?, batch.index_offset..batch.index_offset + length));
                for index in unpack_indices(&bytes, source.bytes()).into_iter().filter(|&it| Some(it) != self.restart) {
                    (lowest, highest) =
                        (lowest.min(batch.first + i64::from(index)), highest.max(batch.first + i64::from(index)));
                }
                batch.index_offset = all.len() as u64;
                all.extend(bytes);
            }
            let bytes = store.keep(all)?;
            let listed = unpack_indices(
                &bytes.data[..bytes.data.len().min(MOST_LISTED * source.bytes() as usize)],
                source.bytes(),
            );
            let attached =
                draw.vertex_array_history().and_then(|it| it.part(ObjectPart::ElementBuffer)).map(Moment::from);
            buffer.map(|it| description.add_binding(InputKind::Indices, "the indices", it.to_string(), attached));
            description
                .add(InputKind::Indices, "the indices", "type", Some(own))
                .text(name(source.index_type).to_string())
                .means();
            let given = description
                .add(InputKind::Indices, "the indices", "", set.or(Some(own)))
                .text(format!("from {lowest} to {highest}"))
                .digest(bytes.digest);
            given.input.elements = Some(listed.iter().map(u32::to_string).collect::<Vec<_>>().join(";"));
            self.vertices = Vertices::Arrays(Some((source, bytes)));
        } else {
            for batch in self.batches.iter().filter(|it| !it.is_empty()) {
                (lowest, highest) = (lowest.min(batch.first), highest.max(batch.first + batch.count as i64 - 1));
            }
        }
        Ok((highest >= 0).then(|| lowest.max(0) as u64..=highest as u64))
    }

    fn take_array(
        &mut self,
        view: &View,
        attribute: &Attribute,
        vertices: RangeInclusive<u64>,
        store: &mut Store,
        description: &mut Description,
    ) -> Result<(), &'static str> {
        let live = || self.batches.iter().filter(|it| !it.is_empty());
        let (first, last) = match u64::from(attribute.divisor) {
            0 => vertices.into_inner(),
            divisor => (
                live().map(|it| it.base_instance).min().unwrap_or(0),
                live().map(|it| it.base_instance + (it.instances - 1) / divisor).max().unwrap_or(0),
            ),
        };
        let (name, size, described) =
            (name_of(attribute), attribute.bytes(), view.described_by(attribute).map(Moment::from));
        let (sourced, switched) =
            (view.sourced_by(attribute).map(Moment::from), view.switched_by(attribute).map(Moment::from));
        let divided = view
            .vertex_array_history()
            .and_then(|it| it.part(ObjectPart::AttributeDivisor(attribute.binding)))
            .map(Moment::from);
        let form = if attribute.integer {
            " as integers"
        } else if attribute.normalized {
            ", normalised"
        } else {
            ""
        };
        description.add(InputKind::Attribute, &name, "array", switched).text("enabled");
        description.add(InputKind::Attribute, &name, "format", described).text(format!(
            "{} x {}{form}",
            attribute.components(),
            glwhy_gl::registry::name(attribute.component_type)
        ));
        description.add(InputKind::Attribute, &name, "divisor", divided).text(attribute.divisor.to_string());
        let offset = if attribute.buffer == 0 { String::new() } else { format!(", offset {}", attribute.offset) };
        description
            .add(InputKind::Attribute, &name, "layout", sourced)
            .text(format!("stride {}{offset}", attribute.stride))
            .means();
        let buffer = (attribute.buffer != 0).then(|| view.attribute_buffer(attribute).ok_or(UNREADABLE)).transpose()?;
        buffer.map(|it| description.add_binding(InputKind::Attribute, &name, it.to_string(), sourced));
        // What lies past the end of a buffer is left out.
        let end = attribute.end_of(last).min(buffer.and_then(|it| it.size()).unwrap_or(u64::MAX));
        let start = (attribute.end_of(first) - size).min(end);
        let mut packed = read_bytes(view, attribute.buffer, start, end - start).ok_or(UNREADABLE)?;
        if attribute.stride != size {
            let elements =
                (0..=last - first).map_while(|at| packed.get((at * attribute.stride) as usize..)?.get(..size as usize));
            packed = elements.flatten().copied().collect();
        }
        let bytes = store.keep(packed)?;
        let listed = bytes
            .data
            .chunks(size as usize)
            .take(MOST_LISTED)
            .filter_map(|it| Some(numbers_text(&attribute.decode(it)?[..attribute.components() as usize])));
        let set = buffer.and_then(|it| last_writer(view, &it, start..end)).or(sourced);
        let given = description
            .add(InputKind::Attribute, &name, "", set)
            .text(format!("elements {first} to {last}"))
            .digest(bytes.digest);
        given.input.elements = Some(listed.collect::<Vec<_>>().join(";"));
        given.input.made_by = store.buffer_writers.get(&attribute.buffer).copied();
        let missing = (last - first + 1).saturating_mul(size).saturating_sub(bytes.data.len() as u64);
        self.arrays.push(Array { attribute: attribute.clone(), first, bytes });
        if missing > 0 { Err("it reads past the end of a vertex buffer") } else { Ok(()) }
    }

    fn take_constant(&mut self, view: &View, attribute: &Attribute, has_arrays: bool, description: &mut Description) {
        let is_integer = attribute.input_type().is_some_and(|it| matches!(it.number, Number::Int | Number::Uint));
        let current =
            |name, family| (view.driver.ask(Scope::Unit(0), Func::GetFloatv, &[name]), view.history.last(family));
        let (answer, set) = match attribute.fixed.map(|it| it.capability) {
            Some(GL_COLOR_ARRAY) => current(GL_CURRENT_COLOR, Family::Color),
            Some(GL_NORMAL_ARRAY) => current(GL_CURRENT_NORMAL, Family::Normal),
            Some(GL_TEXTURE_COORD_ARRAY) => current(GL_CURRENT_TEXTURE_COORDS, Family::TexCoord),
            Some(_) => (None, None),
            None => {
                let getter = if is_integer { Func::GetVertexAttribIiv } else { Func::GetVertexAttribfv };
                (
                    view.ask(getter, &[attribute.index, GL_CURRENT_VERTEX_ATTRIB]),
                    view.history.set(Setting::ConstantAttribute(attribute.index)),
                )
            }
        };
        let name = name_of(attribute);
        if has_arrays {
            description
                .add(InputKind::Attribute, &name, "array", view.switched_by(attribute).map(Moment::from))
                .text("disabled");
        }
        let Some(answer) = answer else { return };
        let values = if is_integer { answer.ints::<4>().map(f64::from) } else { answer.floats::<4>().map(f64::from) };
        description.add(InputKind::Attribute, &name, "current value", set.map(Moment::from)).floats(&values, 0);
        let component_type = if is_integer { GL_INT } else { GL_FLOAT };
        let attribute = Attribute {
            size: 4,
            component_type,
            integer: is_integer,
            normalized: false,
            divisor: 0,
            ..attribute.clone()
        };
        self.constants.push((attribute, answer.ints().map(|it| it as u32)));
    }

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
