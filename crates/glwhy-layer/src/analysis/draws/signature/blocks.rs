//! The buffer ranges behind a program's blocks: too small, never written, or holding NaN.

use super::{mix, part_of};
use crate::base::host::cut;
use crate::tracker::Tracker;
use crate::tracker::record::BlockBinding;
use glwhy_checks::history::{BufferHistory, Object};
use glwhy_checks::state::{Number, Program, ShaderBlock};
use glwhy_gl::ObjectKind;
use glwhy_gl::consts::*;
use std::ops::Range;

struct Block {
    target: u32,
    point: u32,
    size: u64,
    /// The bytes that hold floats, in order.
    floats: Vec<Range<u64>>,
}

#[derive(Default)]
pub struct Blocks {
    all: Vec<Block>,
    /// The last part, with the counts of changes to bindings and to buffers that it holds for.
    last: Option<([u64; 2], u64)>,
    /// Whether the collector has been told of values that are not known.
    has_told: bool,
}

impl Block {
    fn of(block: ShaderBlock) -> Self {
        let members = if block.target == GL_UNIFORM_BUFFER { block.members() } else { Vec::new() };
        let floats = members.iter().filter(|member| member.glsl_type.number == Number::Float);
        let mut floats: Vec<_> = floats.flat_map(|member| member.pieces()).collect();
        floats.sort_by_key(|piece| piece.start);
        Self { target: block.target, point: block.binding, size: block.size, floats }
    }

    /// 0 if nothing is amiss.
    fn fault(&self, binding: BlockBinding, buffer: &BufferHistory, is_dispatch: bool) -> u64 {
        let (start, rest) = (binding.offset, buffer.size.saturating_sub(binding.offset));
        let size = if binding.size == 0 { rest } else { rest.min(binding.size) };
        // What a dispatch reads of a storage block depends on its counts.
        if size < self.size || buffer.is_locked || (is_dispatch && self.target != GL_UNIFORM_BUFFER) {
            return part_of((size, buffer.is_locked));
        } else if buffer.is_plain() || self.target != GL_UNIFORM_BUFFER {
            return 0;
        }
        let range = start..start + self.size;
        let within = |bytes: &Range<u64>| bytes.start.max(start) - start..bytes.end.min(range.end) - start;
        let first_float = |nan: Range<u64>| {
            let piece = self.floats.get(self.floats.partition_point(|piece| piece.end <= nan.start))?;
            (piece.start < nan.end).then_some(piece.start)
        };
        let gaps = buffer.gaps(range.clone()).map(within).map(part_of);
        gaps.chain(buffer.nans(range.clone()).map(within).filter_map(first_float).map(|at| !at)).fold(0, mix)
    }
}

impl Blocks {
    pub fn of(programs: &[Program]) -> Self {
        let blocks = programs.iter().flat_map(Program::blocks).filter(|it| it.target != GL_ATOMIC_COUNTER_BUFFER);
        Self { all: blocks.map(Block::of).collect(), ..Self::default() }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn points(&self) -> impl Iterator<Item = u32> {
        self.all.iter().map(|block| block.point)
    }

    #[inline(always)]
    pub fn part(&mut self, tracker: &Tracker, buffer_changes: u64, is_dispatch: bool) -> u64 {
        let changes = [tracker.bindings.block_changes, buffer_changes];
        match self.last {
            Some((known, part)) if known == changes => part,
            _ => {
                let part = self.judge(tracker, is_dispatch);
                self.last.insert((changes, part)).1
            }
        }
    }

    #[inline(never)]
    fn judge(&mut self, tracker: &Tracker, is_dispatch: bool) -> u64 {
        let mut objects = tracker.group.objects.lock();
        for block in self.all.iter().filter(|block| block.target == GL_UNIFORM_BUFFER) {
            // A buffer that is filled by name, and holds vertices too, shows this use only here.
            let (context, name) = (tracker.history.context, tracker.bindings.block(block.target, block.point).buffer);
            let known = objects.get(context, ObjectKind::Buffer, name).and_then(|object| object.buffer.as_ref());
            if known.is_some_and(|buffer| !buffer.uses.uniforms) {
                objects
                    .entry(context, ObjectKind::Buffer, name)
                    .buffer
                    .iter_mut()
                    .for_each(|it| it.uses.uniforms = true);
            }
        }
        let mut has_unknown = false;
        let of_block = |block: &Block| {
            let binding = tracker.bindings.block(block.target, block.point);
            let object = objects.get(tracker.history.context, ObjectKind::Buffer, binding.buffer).map(|it| &**it);
            let Some(Object { buffer: Some(buffer), allocated, .. }) = object.filter(|_| binding.buffer != 0) else {
                return 1 + u64::from(binding.buffer == 0);
            };
            has_unknown |= buffer.has_unknown_values && !block.floats.is_empty();
            match block.fault(binding, buffer, is_dispatch) {
                0 => 0,
                fault => part_of((fault, allocated.as_ref().map(|past| past.site))),
            }
        };
        let part = self.all.iter().map(of_block).fold(0, mix);
        drop(objects);
        if has_unknown && !std::mem::replace(&mut self.has_told, true) {
            cut(
                "in most draws, the search for NaN in uniform blocks that a long-lived or large mapping, or the GPU, writes",
            );
        }
        part
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_lies_in_a_block_and_only_nan_among_its_floats_is_amiss() {
        let block = Block { target: GL_UNIFORM_BUFFER, point: 0, size: 16, floats: vec![0..4, 8..16] };
        let mut buffer = BufferHistory::default();
        buffer.allocate(1024, None);
        let nan = f32::NAN;
        for (offset, values) in [(0, [1.0; 4]), (256, [1.0, nan, 1.0, 1.0]), (512, [1.0, 1.0, 1.0, nan])] {
            buffer.upload(offset, values.map(f32::to_ne_bytes).as_flattened());
        }
        let fault = |offset| block.fault(BlockBinding { buffer: 1, offset, size: 0 }, &buffer, false);
        assert_eq!([0, 256, 512, 768, 1016].map(|offset| fault(offset) != 0), [false, false, true, true, true]);
        assert_eq!(fault(768), fault(128));
    }
}
