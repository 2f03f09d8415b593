//! Whether a draw's range stays within its buffers, and within what was written of them.

use super::{mix, part_of};
use crate::base::host::cut;
use crate::base::memory;
use crate::tracker::Tracker;
use crate::tracker::record::{Format, Source, bound_to};
use glwhy_checks::history::{IndexBounds, IndexRange};
use glwhy_checks::state::{IndexSource, Indirect, elements_held};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family, Function, Kind, ObjectKind};
use std::ops::RangeInclusive;

/// The position of an argument that a function lacks.
const ABSENT: u8 = u8::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Batches {
    /// It has no arrays: `glBegin`, a display list.
    None,
    One,
    Many,
    /// They lie in a buffer.
    Indirect,
    /// It draws what transform feedback wrote.
    Captured,
    Dispatch,
}

/// Where a draw function's arguments are, so that a call looks nothing up by name.
#[derive(Clone, Copy)]
pub struct DrawForm {
    batches: Batches,
    mode: u8,
    /// The first vertex, or the base vertex.
    first: u8,
    count: u8,
    index_type: u8,
    indices: u8,
    instances: u8,
    base_instance: u8,
    draw_count: u8,
    /// `start`, before `end`.
    promised: u8,
    indirect: u8,
    stride: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    first: i32,
    count: u32,
    instances: u32,
    base_instance: u32,
    /// 0 without indices.
    index_type: u32,
    promised: [u32; 2],
    index_offset: u64,
}

impl Batch {
    #[inline(always)]
    pub fn is_within(&self, vertices: u32, instances: u32) -> bool {
        self.index_type == 0
            && u64::from(self.first as u32) + u64::from(self.count) <= vertices.into()
            && u64::from(self.base_instance) + u64::from(self.instances) <= instances.into()
    }
}

#[inline(always)]
fn argument(words: &[u64], position: u8) -> Option<u64> {
    words.get(usize::from(position)).copied()
}

impl DrawForm {
    pub fn of(function: &'static Function) -> Self {
        let at = |names: &[Arg]| function.position(names).map_or(ABSENT, |at| at as u8);
        let count = function.position(Arg::Count).map(|at| function.params[at].kind);
        let batches = match function.family {
            Family::DispatchCompute => Batches::Dispatch,
            Family::DrawArrays | Family::DrawElements if count == Some(Kind::Pointer) => Batches::Many,
            Family::DrawArrays | Family::DrawElements if count.is_some() => Batches::One,
            Family::DrawArrays | Family::DrawElements => Batches::Indirect,
            Family::DrawTransformFeedback => Batches::Captured,
            _ => Batches::None,
        };
        Self {
            batches,
            mode: at(&[Arg::Mode]),
            first: at(&[Arg::First, Arg::Basevertex]),
            count: at(&[Arg::Count]),
            index_type: at(&[Arg::Type]),
            indices: at(&[Arg::Indices]),
            instances: at(&[Arg::Instancecount]),
            base_instance: at(&[Arg::Baseinstance]),
            draw_count: at(&[Arg::DrawCount]),
            promised: at(&[Arg::Start]),
            // A draw that takes the number of its commands from a buffer too is not followed.
            indirect: if at(&[Arg::MaxDrawCount]) == ABSENT { at(&[Arg::Indirect]) } else { ABSENT },
            stride: at(&[Arg::Stride]),
        }
    }

    #[inline(always)]
    pub fn is_dispatch(&self) -> bool {
        self.batches == Batches::Dispatch
    }

    #[inline(always)]
    pub fn has_arrays(&self) -> bool {
        !matches!(self.batches, Batches::None | Batches::Dispatch)
    }

    #[inline(always)]
    pub fn only_batch(&self, words: &[u64]) -> Option<Batch> {
        let uint = |position, default| argument(words, position).map_or(default, |word| word as u32);
        (self.batches == Batches::One).then(|| Batch {
            first: uint(self.first, 0) as i32,
            count: uint(self.count, 0),
            instances: uint(self.instances, 1),
            base_instance: uint(self.base_instance, 0),
            index_type: uint(self.index_type, 0),
            promised: [uint(self.promised, 0), uint(self.promised.saturating_add(1), u32::MAX)],
            index_offset: argument(words, self.indices).unwrap_or(0),
        })
    }

    /// The mode, and what about the counts a rule may mind.
    #[inline(always)]
    pub fn shape(&self, words: &[u64], batch: Option<Batch>) -> u64 {
        let mode = argument(words, self.mode).unwrap_or(0) as u8;
        let Batch { count, instances, index_type, .. } = batch.unwrap_or_default();
        let is_ragged = u32::from(mode) == GL_TRIANGLES && !count.is_multiple_of(3);
        u64::from(mode)
            | u64::from(count.min(3) << 8 | instances.min(2) << 10 | u32::from(is_ragged) << 12 | index_type << 16)
    }

    #[inline(always)]
    pub fn shape_without_arrays(&self, words: &[u64]) -> u64 {
        if self.is_dispatch() { words.iter().map(|&count| u64::from(count as u32)).fold(0, mix) } else { 0 }
    }

    /// The batches of a multi-draw, whose arrays the driver has not seen yet.
    fn many_batches(&self, words: &[u64]) -> Option<Vec<Batch>> {
        let total = usize::try_from(argument(words, self.draw_count)? as i32).ok()?;
        let read = |position, width: usize| match argument(words, position) {
            Some(address) => memory::read(address, total * width).filter(|bytes| bytes.len() == total * width),
            None => Some(Vec::new()),
        };
        let (counts, firsts, offsets) =
            (read(self.count, 4)?, read(self.first, 4)?, read(self.indices, size_of::<usize>())?);
        let batch = |(at, count): (usize, &[u8; 4])| Batch {
            first: firsts.as_chunks().0.get(at).map_or(0, |first| i32::from_ne_bytes(*first)),
            count: u32::from_ne_bytes(*count),
            instances: 1,
            base_instance: 0,
            index_type: argument(words, self.index_type).unwrap_or(0) as u32,
            promised: [0, u32::MAX],
            index_offset: offsets.as_chunks().0.get(at).map_or(0, |offset| usize::from_ne_bytes(*offset) as u64),
        };
        Some(counts.as_chunks().0.iter().enumerate().map(batch).collect())
    }

    /// The batches of an indirect draw, if the program uploaded its commands.
    fn indirect_batches(&self, tracker: &mut Tracker, words: &[u64]) -> Option<Vec<Batch>> {
        let uint = |position, default| argument(words, position).map_or(default, |word| word as u32);
        let (index_type, buffer) =
            (uint(self.index_type, 0), bound_to(tracker, ObjectKind::Buffer, GL_DRAW_INDIRECT_BUFFER)?);
        let indices = (index_type != 0).then_some(IndexSource { index_type, buffer: 0 });
        let (commands, stride) = (uint(self.draw_count, 1).into(), uint(self.stride, 0).into());
        let indirect = Indirect::new(buffer, argument(words, self.indirect)?, commands, stride, indices);
        let objects = tracker.group.objects.lock();
        let known = objects.get(tracker.history.context, ObjectKind::Buffer, buffer)?.buffer.as_ref()?;
        let bytes = known.copied(indirect.offset..indirect.end())?;
        let batch = |it: glwhy_checks::state::Batch| Batch {
            first: it.first as i32,
            count: it.count as u32,
            instances: it.instances as u32,
            base_instance: it.base_instance as u32,
            index_type,
            promised: [0, u32::MAX],
            index_offset: it.index_offset,
        };
        Some(indirect.batches_in(&bytes, indices).map(batch).collect())
    }

    fn several_batches(&self, tracker: &mut Tracker, words: &[u64]) -> Option<Vec<Batch>> {
        match self.batches {
            Batches::Many => self.many_batches(words),
            Batches::Indirect => self.indirect_batches(tracker, words).or_else(|| {
                cut("in most draws, the ranges in commands that the GPU or a mapping writes, or that pass 64 KiB");
                None
            }),
            _ => None,
        }
    }
}

/// How many elements of an attribute a buffer of this size holds.
pub fn held(format: Format, source: Source, size: u64) -> u64 {
    let first_end = source.offset.saturating_add(u64::from(format.relative_offset) + u64::from(format.bytes));
    elements_held(size, first_end, source.stride.into())
}

#[derive(Default)]
pub struct Fault {
    /// 0 if nothing is amiss.
    pub value: u64,
    /// Whether it holds until a call changes the vertex array or its buffers.
    pub is_lasting: bool,
}

/// What the batches of one draw reach.
#[derive(Default)]
struct Reach {
    vertices: Option<RangeInclusive<i64>>,
    /// The first instance and the count, of the batch that reaches furthest.
    instances: (u64, u64),
    /// A bit for each thing that is amiss with the indices.
    index_faults: u8,
}

#[inline(never)]
pub fn fault(tracker: &mut Tracker, name: u32, form: &DrawForm, words: &[u64]) -> Fault {
    let Some(elements) = tracker.vertex_arrays.all.get(name).map(|array| array.element_buffer) else {
        return Fault::default();
    };
    let (one, many) = (form.only_batch(words), form.several_batches(tracker, words));
    let mut reach = Reach::default();
    for batch in one.iter().chain(many.iter().flatten()).filter(|it| it.count as i32 > 0 && it.instances as i32 > 0) {
        reach.add(tracker, name, elements, batch);
    }
    let objects = tracker.group.objects.lock();
    let object_of = |buffer| objects.get(tracker.history.context, ObjectKind::Buffer, buffer).filter(|_| buffer != 0);
    let origin = |buffer| object_of(buffer).and_then(|object| Some(object.allocated.as_ref()?.site));
    let mut value = if reach.index_faults == 0 { 0 } else { part_of((reach.index_faults, origin(elements))) };
    for (index, format, source) in tracker.vertex_arrays.all.get(name).into_iter().flat_map(|array| array.enabled()) {
        let Some(buffer) = object_of(source.buffer).and_then(|object| object.buffer.as_ref()) else { continue };
        let Some(used) = reach.elements(source.divisor) else { continue };
        let start = source.offset.saturating_add(format.relative_offset.into());
        let has_unwritten = |first: i64, last: i64| {
            buffer
                .first_unwritten(start, source.stride.into(), format.bytes.into(), first as u64..=last as u64)
                .is_some()
        };
        let (first, last) = used.into_inner();
        let faults = [
            first < 0 || last as u64 >= held(format, source, buffer.size),
            has_unwritten(first, first) || has_unwritten(last, last),
            has_unwritten(first, last),
        ];
        if faults != [false; 3] {
            value = mix(value, part_of((index, faults, origin(source.buffer))));
        }
    }
    Fault { value, is_lasting: elements != 0 || form.index_type == ABSENT }
}

impl Reach {
    fn add(&mut self, tracker: &mut Tracker, array: u32, elements: u32, batch: &Batch) {
        let instances = (batch.base_instance.into(), batch.instances.into());
        self.instances = std::cmp::max_by_key(self.instances, instances, |(first, count)| first + count);
        let own = match batch.index_type {
            0 => Some((0, batch.count - 1)),
            _ => self.index_bounds(tracker, array, elements, batch).map(|bounds| (bounds.lowest, bounds.highest)),
        };
        if let Some((lowest, highest)) = own.filter(|(lowest, highest)| lowest <= highest) {
            let [lowest, highest] = [lowest, highest].map(|it| i64::from(batch.first) + i64::from(it));
            let (start, end) = self.vertices.take().map_or((lowest, highest), RangeInclusive::into_inner);
            self.vertices = Some(start.min(lowest)..=end.max(highest));
        }
    }

    fn elements(&self, divisor: u32) -> Option<RangeInclusive<i64>> {
        let (first, count) = self.instances;
        match divisor {
            0 => self.vertices.clone(),
            _ => (count > 0).then(|| first as i64..=(first + (count - 1) / u64::from(divisor)) as i64),
        }
    }

    fn index_bounds(&mut self, tracker: &mut Tracker, array: u32, elements: u32, batch: &Batch) -> Option<IndexBounds> {
        let source = IndexSource { index_type: batch.index_type, buffer: elements };
        let chosen = tracker
            .history
            .last(Family::PrimitiveRestartIndex)
            .filter(|_| tracker.bindings.is_enabled(GL_PRIMITIVE_RESTART));
        let marker = chosen.map_or(source.max_value(), |past| past.words[0] as u32);
        let range = IndexRange { offset: batch.index_offset, count: batch.count.into(), width: source.bytes(), marker };
        let bounds = if elements == 0 {
            self.in_memory(tracker, array, range)
        } else {
            self.in_buffer(tracker, elements, range)
        }?;
        let breaks_promise = bounds.lowest < batch.promised[0] || bounds.highest > batch.promised[1];
        self.index_faults |= u8::from(bounds.has_marker) << 3 | u8::from(breaks_promise) << 4;
        Some(bounds)
    }

    fn in_memory(&mut self, tracker: &Tracker, array: u32, range: IndexRange) -> Option<IndexBounds> {
        // Arrays in the program's memory have no known end.
        let has_buffers = tracker.vertex_arrays.all.get(array)?.enabled().any(|(.., source)| source.buffer != 0);
        let length = usize::try_from(range.count * range.width).ok().filter(|_| has_buffers)?;
        let bytes = memory::read(range.offset, length)?;
        self.index_faults |= u8::from(bytes.len() < length);
        Some(range.bounds_in(&bytes))
    }

    fn in_buffer(&mut self, tracker: &mut Tracker, name: u32, range: IndexRange) -> Option<IndexBounds> {
        let (context, bytes) = (tracker.history.context, range.bytes());
        let mut objects = tracker.group.objects.lock();
        let buffer = objects.entry(context, ObjectKind::Buffer, name).buffer.as_mut()?;
        let is_unwritten =
            buffer.first_unwritten(range.offset, range.width, range.width, 0..=range.count - 1).is_some();
        let faults = u8::from(bytes.end > buffer.size)
            | u8::from(is_unwritten) << 1
            | u8::from(!bytes.start.is_multiple_of(range.width)) << 2;
        self.index_faults |= faults;
        let (bounds, lacks_copy, size) = (buffer.index_bounds(range), buffer.lacks_copy(), buffer.size);
        drop(objects);
        if bounds.is_some() || faults != 0 {
            return bounds;
        } else if !lacks_copy {
            cut("in most draws, the values of indices that a mapping or the GPU keeps rewriting, or that pass 16 MiB");
            return None;
        }
        let copy = tracker.view(|view| view.driver.buffer_bytes(name, 0..size));
        let mut objects = tracker.group.objects.lock();
        let buffer = objects.entry(context, ObjectKind::Buffer, name).buffer.as_mut()?;
        buffer.keep_copy(copy);
        buffer.index_bounds(range)
    }
}
