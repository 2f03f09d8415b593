//! The bytes behind a draw's uniform blocks, storage blocks and atomic counters.

use super::description::Description;
use super::store::{Bytes, ShaderWriter, Store, read_bytes};
use crate::replay::own_buffer::OwnBuffer;
use crate::replay::undo::Undo;
use crate::replay::uniform_value::number_in;
use glwhy_checks::View;
use glwhy_checks::history::Moment;
use glwhy_checks::state::{Buffer, Member, Number, ShaderBlock};
use glwhy_gl::consts::*;
use glwhy_report::capture::{Age, InputKind};
use std::ops::Range;
use std::sync::Arc;
use xxhash_rust::xxh3::xxh3_64;

/// The elements of one member that are described one by one. The rest have one digest.
const MOST_ELEMENTS: u64 = 16;

pub struct BlockRead {
    pub name: String,
    pub target: u32,
    pub binding: u32,
    /// Which of the draw's programs has it.
    pub program: usize,
    /// The buffer and the bytes of it, if shaders may write them.
    pub written: Option<(u32, Range<u64>)>,
    size: u64,
    members: Arc<[Member]>,
    bytes: Option<Arc<Bytes>>,
    /// The buffer's title, and where the block starts in it.
    buffer: Option<(String, u64)>,
    bound_by: Option<(Moment, Age)>,
    /// By bytes of the block.
    writers: Vec<(Range<u64>, Moment, Age)>,
    unwritten: Vec<Range<u64>>,
    /// The draw or dispatch that could write the buffer after those calls.
    shader_writer: Option<(Moment, Age)>,
}

/// The calls that last wrote the parts of a range.
pub fn writers_of(view: &View, buffer: &Buffer, range: Range<u64>) -> Vec<(Range<u64>, Moment)> {
    let filled = buffer.history().and_then(|it| it.filled.as_ref()).map(Moment::from);
    match view
        .history
        .setters
        .bytes
        .get(&buffer.name)
        .filter(|_| filled.is_none_or(|it| it.context == view.history.context))
    {
        _ if range.is_empty() => Vec::new(),
        Some(writers) => writers.overlapping(range).map(|(bytes, writer)| (bytes.clone(), *writer)).collect(),
        None => filled.map(|it| (range, it)).into_iter().collect(),
    }
}

pub fn last_writer(view: &View, buffer: &Buffer, range: Range<u64>) -> Option<Moment> {
    writers_of(view, buffer, range).into_iter().map(|it| it.1).max_by_key(|it| it.order)
}

fn one_element(member: &Member, element: u64) -> Member {
    Member { offset: member.offset + element * member.array_stride, elements: 1, name: String::new(), ..*member }
}

/// Of a member that is no array, a matrix's column by column.
fn decode(member: &Member, bytes: &[u8]) -> Option<Vec<f64>> {
    let number = member.glsl_type.number;
    let mut vectors = Vec::new();
    for piece in member.pieces() {
        let piece = bytes.get(piece.start as usize..piece.end as usize)?;
        vectors.push(match number {
            Number::Double => piece.as_chunks().0.iter().map(|it| f64::from_ne_bytes(*it)).collect::<Vec<_>>(),
            _ => piece.as_chunks().0.iter().map(|it| number_in(u32::from_ne_bytes(*it), number)).collect(),
        });
    }
    let by_column = || (0..vectors[0].len()).flat_map(|column| vectors.iter().map(move |row| row[column])).collect();
    Some(if member.is_row_major { by_column() } else { vectors.concat() })
}

impl BlockRead {
    /// The error says why it cannot be given to a copy.
    pub fn take(
        block: &ShaderBlock,
        (program, members): (usize, Arc<[Member]>),
        store: &mut Store,
        description: &mut Description,
    ) -> Result<Self, &'static str> {
        let (view, name, ShaderBlock { target, binding, size, .. }) =
            (description.view, block.full_name().to_owned(), *block);
        description
            .add(InputKind::Block, &name, "binding point", block.binding_set_by().map(Moment::from))
            .text(binding.to_string())
            .means();
        let (written, bytes, buffer, bound_by, writers, unwritten) = Default::default();
        let mut read = Self {
            name,
            target,
            binding,
            program,
            written,
            size,
            members,
            bytes,
            buffer,
            bound_by,
            writers,
            unwritten,
            shader_writer: None,
        };
        let Some(range) = block.range() else {
            description.add(InputKind::Block, &read.name, "", None).text("no buffer is bound");
            return Ok(read);
        };
        let (start, bound_by) = (range.bytes.start, range.bound_by.map(Moment::from));
        let length = if target == GL_SHADER_STORAGE_BUFFER { range.size() } else { range.size().min(size) };
        description.add_binding(InputKind::Block, &read.name, range.buffer.to_string(), bound_by);
        description.add(InputKind::Block, &read.name, "offset", bound_by).text(start.to_string()).means();
        let within = |it: &Range<u64>| it.start.saturating_sub(start)..it.end - start;
        let writers = writers_of(&view, &range.buffer, start..start + length).into_iter();
        read.writers = writers.map(|(bytes, writer)| (within(&bytes), writer, description.age(Some(writer)))).collect();
        read.unwritten = range
            .buffer
            .bytes_history()
            .into_iter()
            .flat_map(|it| it.gaps(start..start + length))
            .map(within)
            .collect();
        read.bound_by = bound_by.map(|it| (it, description.age(bound_by)));
        read.buffer = Some((range.buffer.to_string(), start));
        read.written =
            (target != GL_UNIFORM_BUFFER && block.access().changes()).then(|| (range.buffer.name, range.bytes.clone()));
        let bytes = read_bytes(&view, range.buffer.name, start, length)
            .ok_or("the buffer behind one of its blocks cannot be read")?;
        let shader = store.shader_writer(&view, range.buffer.name, read.writer_of(&(0..length)).map(|it| it.0));
        read.shader_writer = shader.map(|it| (it.moment, description.age(Some(it.moment))));
        read.describe(&bytes, shader, description);
        read.bytes = Some(store.keep(bytes)?);
        Ok(read)
    }

    /// Each member is a part of the block. The block's own name stands in front of it, as in GL's names.
    fn describe(&self, bytes: &[u8], shader: Option<ShaderWriter>, description: &mut Description) {
        let mut described = 0;
        for member in self.members.iter().filter(|_| shader.is_none()) {
            for element in 0..if member.elements == 0 { 1 } else { member.elements.min(MOST_ELEMENTS) } {
                let one = one_element(member, element);
                let Some(values) = decode(&one, bytes) else { break };
                let name = member.name_of(element);
                let part = name.strip_prefix(&self.name).and_then(|it| it.strip_prefix('.')).unwrap_or(&name);
                let set = self.writer_of(&(one.offset..one.end())).or(self.bound_by);
                description
                    .add(InputKind::Block, &self.name, &format!(".{part}"), set.map(|it| it.0))
                    .typed(&values, member.glsl_type);
            }
            described += usize::from((1..=MOST_ELEMENTS).contains(&member.elements));
        }
        if described < self.members.len() || self.members.is_empty() {
            let set = self.writer_of(&(0..bytes.len() as u64)).map(|it| it.0);
            description
                .add_contents(InputKind::Block, &self.name, "", (set, shader))
                .text(format!("{} bytes", bytes.len()))
                .digest(xxh3_64(bytes));
        }
    }

    fn writer_of(&self, bytes: &Range<u64>) -> Option<(Moment, Age)> {
        let writers = self.writers.iter().filter(|it| it.0.start < bytes.end && bytes.start < it.0.end);
        writers.map(|it| (it.1, it.2)).max_by_key(|it| it.0.order)
    }

    /// The bytes of a member that has a name such as `Lights.all[2].colour`.
    fn bytes_of(&self, name: &str) -> Option<Range<u64>> {
        let element_of = |member: &Member| {
            if member.name == name {
                return Some(0);
            }
            // GL lists an array by its first element, and in a storage block an array of structs too.
            let (before, after) =
                if member.elements == 0 { member.name.split_once("[0]")? } else { member.name.rsplit_once("[0]")? };
            name.strip_prefix(before)?.strip_suffix(after)?.strip_prefix('[')?.strip_suffix(']')?.parse().ok()
        };
        let one = self.members.iter().find_map(|member| Some(one_element(member, element_of(member)?)))?;
        Some(one.offset..one.end())
    }

    /// Where a member's value lay, and the call that wrote it or else bound it.
    pub fn explain(&self, member: &str) -> (String, Option<(Moment, Age)>) {
        let Some((buffer, start)) = &self.buffer else {
            return (format!("no buffer is bound at point {}", self.binding), None);
        };
        let Some(bytes) = self.bytes_of(member) else { return (format!("in {buffer}"), self.bound_by) };
        let remark = match &self.bytes {
            Some(held) if bytes.end > held.data.len() as u64 => ", past the end of what is bound",
            _ if self.shader_writer.is_some() => ", which the shaders of an earlier call could write",
            _ if self.unwritten.iter().any(|gap| gap.start <= bytes.start && bytes.end <= gap.end) => {
                ", which was never written"
            }
            _ => "",
        };
        (
            format!("at byte {} of {buffer}{remark}", start + bytes.start),
            self.shader_writer.or(self.writer_of(&bytes)).or(self.bound_by),
        )
    }

    /// Binds a buffer of our own with these bytes.
    pub fn bind(&self, undo: &mut Undo, view: &View) -> Option<()> {
        let mut bytes = self.bytes.as_ref().map_or_else(Vec::new, |it| it.data.clone());
        bytes.resize(bytes.len().max(self.size as usize), 0);
        OwnBuffer::bind(undo, view, (self.target, self.binding), bytes.len() as u64)?.write(undo, &bytes)
    }
}
