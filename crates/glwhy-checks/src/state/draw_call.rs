//! One form for every array draw: plain, indexed, instanced, multi and indirect.

use crate::{Call, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};

/// The most batches of a multi draw that are read from the program's memory, and back from a buffer.
const MAX_BATCHES: u64 = 1 << 20;
const MAX_COMMANDS: u64 = 64;

/// A `glDrawArrays`, a `glDrawElements` or any of their relatives.
#[derive(Clone, Debug)]
pub struct DrawCall {
    pub mode: u32,
    /// `None` where vertices are taken in order.
    pub indices: Option<IndexSource>,
    /// The lowest and highest index that a `glDrawRangeElements` promises.
    pub promised: Option<(u32, u32)>,
    /// Whether this form of the call takes a number of instances.
    pub is_instanced: bool,
    pub indirect: Option<Indirect>,
    /// One, or one for each draw of a multi draw.
    pub batches: Vec<Batch>,
    /// False where there are more batches than `batches` holds: too many, or unreadable.
    pub is_whole: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct IndexSource {
    pub index_type: u32,
    /// The element buffer, or 0 where indices are in the program's memory.
    pub buffer: u32,
}

/// Where an indirect draw's commands are.
#[derive(Clone, Copy, Debug)]
pub struct Indirect {
    /// 0 where they are in the program's memory.
    pub buffer: u32,
    pub offset: u64,
    /// For a draw that takes its count from a buffer, the most that it may be.
    pub commands: u64,
    pub stride: u64,
    pub command_bytes: u64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    /// The first vertex, or in an indexed draw the base vertex that is added to each index.
    pub first: i64,
    /// Of vertices or indices.
    pub count: u64,
    pub instances: u64,
    pub base_instance: u64,
    /// In bytes into the element buffer, or an address where there is none.
    pub index_offset: u64,
}

impl IndexSource {
    /// The size of one index.
    pub fn bytes(&self) -> u64 {
        match self.index_type {
            GL_UNSIGNED_BYTE => 1,
            GL_UNSIGNED_SHORT => 2,
            _ => 4,
        }
    }

    /// The highest value that the type can hold.
    pub fn max_value(&self) -> u32 {
        u32::MAX >> (32 - 8 * self.bytes())
    }
}

impl Indirect {
    /// A `stride` of 0 means that the commands are packed.
    pub fn new(buffer: u32, offset: u64, commands: u64, stride: u64, indices: Option<IndexSource>) -> Self {
        let command_bytes = if indices.is_some() { 20 } else { 16 };
        Self { buffer, offset, commands, stride: if stride == 0 { command_bytes } else { stride }, command_bytes }
    }

    /// The commands that `bytes`, which start with the first, hold whole.
    pub fn batches_in(self, bytes: &[u8], indices: Option<IndexSource>) -> impl Iterator<Item = Batch> {
        (0..self.commands).map_while(move |at| parse_command(bytes.get((at * self.stride) as usize..)?, indices))
    }

    /// The offset just past the last command.
    pub fn end(&self) -> u64 {
        let length = self.commands.checked_sub(1).map_or(0, |last| last * self.stride + self.command_bytes);
        self.offset.saturating_add(length)
    }
}

impl Batch {
    pub fn is_empty(&self) -> bool {
        self.count == 0 || self.instances == 0
    }
}

impl DrawCall {
    /// The batches that draw anything.
    pub fn live_batches(&self) -> impl Iterator<Item = &Batch> {
        self.batches.iter().filter(|batch| !batch.is_empty())
    }
}

impl View<'_> {
    /// `None` for any other call, and where a count is negative.
    pub fn decode_draw(&self, call: &Call) -> Option<DrawCall> {
        self.decode_draw_up_to(call, MAX_COMMANDS)
    }

    /// The same, with at most this many commands read back from a buffer.
    pub fn decode_draw_up_to(&self, call: &Call, most: u64) -> Option<DrawCall> {
        let indices = match call.family() {
            Family::DrawArrays => None,
            Family::DrawElements => Some(IndexSource {
                index_type: call.uint(Arg::Type)?,
                buffer: self.buffer_binding(GL_ELEMENT_ARRAY_BUFFER)?,
            }),
            _ => return None,
        };
        let mut draw = DrawCall {
            mode: call.uint(Arg::Mode)?,
            indices,
            promised: call.uint(Arg::Start).zip(call.uint(Arg::End)),
            is_instanced: call.position([Arg::Instancecount, Arg::Indirect]).is_some(),
            indirect: None,
            batches: Vec::new(),
            is_whole: true,
        };
        if let Some(offset) = call.pointer(Arg::Indirect) {
            self.read_commands(call, offset, most, &mut draw)?;
        } else if let Some(counts) = call.pointer(Arg::Count) {
            let total = u64::try_from(call.int(Arg::DrawCount)?).ok()?;
            draw.batches = self.multi_batches(call, counts, total.min(MAX_BATCHES) as usize).unwrap_or_default();
            draw.is_whole = draw.batches.len() as u64 == total;
        } else {
            draw.batches.push(Batch {
                first: call.int([Arg::First, Arg::Basevertex]).unwrap_or(0),
                count: call.int(Arg::Count)?.try_into().ok()?,
                instances: call.int(Arg::Instancecount).unwrap_or(1).try_into().ok()?,
                base_instance: call.uint(Arg::Baseinstance).unwrap_or(0).into(),
                index_offset: call.pointer(Arg::Indices).unwrap_or(0),
            });
        }
        Some(draw)
    }

    /// `length` bytes of a buffer or, for buffer 0, of the program's memory. `None` unless all can be read.
    pub fn bytes_in(&self, buffer: u32, offset: u64, length: u64) -> Option<Vec<u8>> {
        let bytes = match buffer {
            _ if length == 0 => Vec::new(),
            0 => self.driver.memory(offset, length.try_into().ok()?)?,
            _ => self.driver.buffer_bytes(buffer, offset..offset.checked_add(length)?)?,
        };
        (bytes.len() as u64 == length).then_some(bytes)
    }

    /// `count` pointers, offsets or sizes at an address in the program, if all can be read.
    pub fn sizes_at(&self, address: u64, count: usize) -> Option<Vec<i64>> {
        let bytes = self.bytes_in(0, address, count.checked_mul(size_of::<isize>())? as u64)?;
        Some(bytes.as_chunks().0.iter().map(|word| isize::from_ne_bytes(*word) as i64).collect())
    }

    fn multi_batches(&self, call: &Call, counts: u64, total: usize) -> Option<Vec<Batch>> {
        let counts = self.uints_at(counts, total)?;
        let firsts =
            call.pointer([Arg::First, Arg::Basevertex]).map_or(Some(vec![0; total]), |at| self.uints_at(at, total))?;
        let offsets = call.pointer(Arg::Indices).map_or(Some(vec![0; total]), |at| self.sizes_at(at, total))?;
        let batch = |at: usize| {
            Some(Batch {
                first: (firsts[at] as i32).into(),
                count: (counts[at] as i32).try_into().ok()?,
                instances: 1,
                base_instance: 0,
                index_offset: offsets[at] as u64,
            })
        };
        (0..total).map(batch).collect()
    }

    fn read_commands(&self, call: &Call, offset: u64, most: u64, draw: &mut DrawCall) -> Option<()> {
        let commands = call.int([Arg::MaxDrawCount, Arg::DrawCount]).unwrap_or(1).try_into().ok()?;
        let stride = u64::try_from(call.int(Arg::Stride).unwrap_or(0)).ok()?;
        let indirect =
            Indirect::new(self.buffer_binding(GL_DRAW_INDIRECT_BUFFER)?, offset, commands, stride, draw.indices);
        draw.indirect = Some(indirect);
        let total = self.command_count(call, indirect.commands);
        let all = Indirect { commands: total.unwrap_or(0), ..indirect };
        let first = Indirect { commands: all.commands.min(most), ..all };
        let copied = self.buffer(all.buffer).and_then(|buffer| buffer.bytes_history()?.copied(offset..all.end()));
        let read = || self.bytes_in(first.buffer, offset, Some(first.end() - offset).filter(|&it| it <= most << 10)?);
        draw.batches = all.batches_in(&copied.or_else(read).unwrap_or_default(), draw.indices).collect();
        draw.is_whole = Some(draw.batches.len() as u64) == total;
        Some(())
    }

    fn command_count(&self, call: &Call, most: u64) -> Option<u64> {
        if call.position(Arg::MaxDrawCount).is_none() {
            return Some(most);
        }
        let buffer = self.bound_buffer(GL_PARAMETER_BUFFER)?;
        let count = self.bytes_in(buffer.name, call.int(Arg::DrawCount)? as u64, 4)?;
        Some(most.min(u32::from_ne_bytes(*count.first_chunk()?).into()))
    }
}

fn parse_command(bytes: &[u8], indices: Option<IndexSource>) -> Option<Batch> {
    let word = |at: usize| Some(u64::from(u32::from_ne_bytes(*bytes.as_chunks().0.get(at)?)));
    let batch = Batch { count: word(0)?, instances: word(1)?, ..Batch::default() };
    Some(match indices {
        None => Batch { first: word(2)? as i64, base_instance: word(3)?, ..batch },
        Some(source) => Batch {
            index_offset: word(2)? * source.bytes(),
            first: (word(3)? as i32).into(),
            base_instance: word(4)?,
            ..batch
        },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn indirect_commands_are_read_in_both_layouts() {
        let bytes: Vec<u8> = [6, 2, 3, -4, 5].into_iter().flat_map(i32::to_ne_bytes).collect();
        let shorts = IndexSource { index_type: GL_UNSIGNED_SHORT, buffer: 1 };
        let indexed = Batch { count: 6, instances: 2, index_offset: 6, first: -4, base_instance: 5 };
        assert_eq!(parse_command(&bytes, Some(shorts)), Some(indexed));
        assert_eq!(parse_command(&bytes, None).map(|batch| (batch.count, batch.first)), Some((6, 3)));
        assert_eq!(parse_command(&bytes[..16], Some(shorts)), None);
    }
}
