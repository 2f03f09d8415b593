//! What is known of a buffer's bytes without reading it back.

use super::{IndexBounds, IndexRange};
use rangemap::RangeSet;
use rustc_hash::FxHashMap;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

/// The largest buffer that is copied for its indices.
const MAX_COPY: u64 = 16 << 20;
/// The largest that is copied while its use is not known.
const MAX_UNKNOWN_USE: u64 = 64 << 10;
/// The largest that is copied for any use, in a context that cannot read buffers back.
const MAX_UNREADABLE: u64 = 256 << 10;
/// The stretches of NaN that are kept of one upload. More than that are most likely integers.
const MAX_NAN_RUNS: usize = 256;
/// A read-back waits for the GPU, so a buffer that is rewritten through a mapping in every frame is not followed.
const MAX_READ_BACKS: u8 = 2;
/// The longest mapping that is read when it ends. Mapped memory can be slow to read.
const MAX_MAPPING: u64 = 64 << 10;
const MAX_INDEX_RANGES: usize = 16_384;

/// What a buffer has been seen to serve as.
#[derive(Clone, Copy, Debug, Default)]
pub struct Uses {
    pub vertices: bool,
    pub indices: bool,
    pub uniforms: bool,
    pub pixels: bool,
    /// The context has no way to read it back.
    pub is_unreadable: bool,
    /// The user asks about a picture, which takes the bytes of every buffer.
    pub is_asked_about: bool,
}

/// Bytes that the program may write through a pointer, until it unmaps them.
#[derive(Clone, Debug)]
pub struct Mapping {
    pub address: u64,
    pub bytes: Range<u64>,
    /// Whether only the parts that the program flushes reach the buffer.
    pub is_flushed_in_part: bool,
}

#[derive(Clone, Debug, Default)]
pub struct BufferHistory {
    /// 0 also where its allocation was not seen.
    pub size: u64,
    pub uses: Uses,
    /// Whether it is mapped in a way that bars draws from reading it.
    pub is_locked: bool,
    /// A few facts about its first bytes, which all buffers of ordinary floats have in common.
    pub first_bytes: u8,
    /// Whether the GPU or a persistent mapping may write it at any time.
    is_written_unseen: bool,
    /// The number of the call from which on the GPU could in fact reach it for writing.
    writable_since: Option<u64>,
    /// Whether any of it was written with values that were not seen.
    pub has_unknown_values: bool,
    mapping: Option<Mapping>,
    unwritten: RangeSet<u64>,
    /// The uploaded words that are NaN if read as floats. Only for what may be uniform data.
    nans: RangeSet<u64>,
    copy: Option<Arc<Vec<u8>>>,
    read_backs: u8,
    index_bounds: FxHashMap<IndexRange, IndexBounds>,
}

impl BufferHistory {
    /// New storage, with its contents if it was given any.
    pub fn allocate(&mut self, size: u64, data: Option<&[u8]>) {
        let Self { uses, is_written_unseen, writable_since, read_backs, .. } = *self;
        *self = Self {
            size,
            uses,
            is_written_unseen,
            writable_since,
            read_backs,
            has_unknown_values: is_written_unseen,
            ..Self::default()
        };
        if self.is_worth_a_copy() {
            self.copy = Some(Arc::new(data.map_or_else(Vec::new, <[u8]>::to_vec)));
        }
        match data {
            Some(data) => self.inspect(0, data),
            None if size > 0 && !self.is_written_unseen => self.unwritten.insert(0..size),
            None => {}
        }
    }

    fn is_worth_a_copy(&self) -> bool {
        let Uses { vertices, indices, uniforms, is_unreadable, is_asked_about, .. } = self.uses;
        let most = match (indices, is_unreadable) {
            _ if self.is_written_unseen => 0,
            (_, true) if is_asked_about => u64::MAX,
            (true, _) => MAX_COPY,
            (_, true) => MAX_UNREADABLE,
            _ if vertices || uniforms => 0,
            _ => MAX_UNKNOWN_USE,
        };
        (1..=most).contains(&self.size)
    }

    pub fn used_as(&mut self, set: impl FnOnce(&mut Uses)) {
        set(&mut self.uses);
        if !self.is_worth_a_copy() {
            self.copy = None;
        }
    }

    pub fn upload(&mut self, offset: u64, data: &[u8]) {
        let range = offset..offset.saturating_add(data.len() as u64);
        if range.is_empty() || range.end > self.size {
            return;
        }
        self.overwrite(range.clone());
        if let Some(copy) = self.copy.as_mut().map(Arc::make_mut) {
            // The copy ends with the last byte that was written, so that a large, nearly empty buffer costs little.
            copy.resize(copy.len().max(range.end as usize), 0);
            copy[range.start as usize..range.end as usize].copy_from_slice(data);
        }
        self.inspect(offset, data);
    }

    /// A mapping, a copy or a clear has written these bytes.
    pub fn write_unknown(&mut self, range: Range<u64>) {
        if !range.is_empty() {
            self.overwrite(range);
            (self.copy, self.has_unknown_values) = (None, true);
        }
    }

    /// The program may now write these bytes.
    pub fn map(&mut self, mut mapping: Mapping) {
        mapping.bytes.end = mapping.bytes.end.min(self.size);
        let is_of_interest = self.copy.is_some() || self.may_be_uniform();
        if is_of_interest && mapping.bytes.end.saturating_sub(mapping.bytes.start) <= MAX_MAPPING {
            self.mapping = Some(mapping);
        } else {
            self.write_unknown(mapping.bytes);
        }
    }

    /// The mapping that should be read before it ends, and be given to [`Self::end_mapping`].
    pub fn mapping(&self) -> Option<Mapping> {
        self.mapping.clone()
    }

    /// `data` is what the mapping held, if it could be read.
    pub fn end_mapping(&mut self, data: Option<&[u8]>) {
        let Some(Mapping { bytes, is_flushed_in_part, .. }) = self.mapping.take() else { return };
        self.copy.take_if(|_| is_flushed_in_part);
        match data.filter(|data| bytes.start + data.len() as u64 == bytes.end) {
            Some(data) => self.upload(bytes.start, data),
            None => self.write_unknown(bytes),
        }
    }

    /// From now on, it may be written with no call that says so. Returns whether that is news.
    pub fn open_to_unseen_writes(&mut self) -> bool {
        self.write_unknown(0..u64::MAX);
        !std::mem::replace(&mut self.is_written_unseen, true)
    }

    /// As [`Self::open_to_unseen_writes`], for the call of this number, after which the GPU needs no further binding.
    pub fn open_to_gpu_writes(&mut self, order: u64) -> bool {
        self.writable_since.get_or_insert(order);
        self.open_to_unseen_writes()
    }

    pub fn writable_since(&self) -> Option<u64> {
        self.writable_since
    }

    pub fn forget_contents(&mut self) {
        (self.copy, self.index_bounds) = (None, FxHashMap::default());
    }

    fn overwrite(&mut self, range: Range<u64>) {
        for set in [&mut self.unwritten, &mut self.nans].into_iter().filter(|set| !set.is_empty()) {
            set.remove(range.clone());
        }
        self.index_bounds.clear();
    }

    fn may_be_uniform(&self) -> bool {
        let is_use_unknown = !self.uses.vertices && !self.uses.indices && !self.uses.pixels;
        (self.uses.uniforms || is_use_unknown) && !self.is_written_unseen
    }

    fn inspect(&mut self, offset: u64, data: &[u8]) {
        let words = data.as_chunks::<4>().0;
        if offset == 0 && !self.uses.indices && !self.uses.uniforms {
            self.first_bytes = describe(&words[..words.len().min(16)]);
        }
        let is_nan = |word: &[u8; 4]| has_nan_bits(u32::from_ne_bytes(*word));
        if !self.may_be_uniform()
            || !offset.is_multiple_of(4)
            || !words.iter().fold(false, |any, word| any | is_nan(word))
        {
            return;
        }
        let runs = words.chunk_by(|a, b| is_nan(a) == is_nan(b)).scan(offset, |start, run| {
            let range = *start..*start + 4 * run.len() as u64;
            *start = range.end;
            Some(is_nan(&run[0]).then_some(range))
        });
        self.nans.extend(runs.flatten().take(MAX_NAN_RUNS));
    }

    /// Whether all of it was written, and none with NaN.
    pub fn is_plain(&self) -> bool {
        self.unwritten.is_empty() && self.nans.is_empty()
    }

    pub fn is_all_written(&self) -> bool {
        self.unwritten.is_empty()
    }

    /// Whether no byte of a range was written since the buffer was allocated.
    pub fn is_unwritten(&self, range: &Range<u64>) -> bool {
        !range.is_empty() && self.unwritten.get(&range.start).is_some_and(|gap| gap.end >= range.end)
    }

    /// The first of these elements of an array that lies wholly in a stretch that was never written.
    pub fn first_unwritten(&self, offset: u64, stride: u64, bytes: u64, elements: RangeInclusive<u64>) -> Option<u64> {
        // An interleaved array whose other parts are not written has a gap after each element.
        const MAX_GAPS: usize = 64;
        let start_of = |element: u64| element.saturating_mul(stride).saturating_add(offset);
        let (first, last) = elements.into_inner();
        let gaps = self.gaps(start_of(first)..start_of(last).saturating_add(bytes)).take(MAX_GAPS);
        let candidates = gaps.map(|gap| gap.start.saturating_sub(offset).div_ceil(stride.max(1)).max(first).min(last));
        candidates.chain([last]).find(|&it| self.is_unwritten(&(start_of(it)..start_of(it).saturating_add(bytes))))
    }

    /// The stretches that were never written and that meet a range.
    pub fn gaps(&self, range: Range<u64>) -> impl Iterator<Item = &Range<u64>> {
        (!range.is_empty()).then(|| self.unwritten.overlapping(range)).into_iter().flatten()
    }

    pub fn nans(&self, range: Range<u64>) -> impl Iterator<Item = &Range<u64>> {
        (!range.is_empty()).then(|| self.nans.overlapping(range)).into_iter().flatten()
    }

    /// Whether a NaN was uploaded to a range, or it was written in a way that does not show the values.
    pub fn may_hold_nan(&self, range: Range<u64>) -> bool {
        self.has_unknown_values || self.nans(range).next().is_some()
    }

    /// Bytes of the copy, if there is one. What was never written reads as zero.
    pub fn copied(&self, range: Range<u64>) -> Option<Vec<u8>> {
        let copy = self.copy.as_ref().filter(|_| range.start <= range.end && range.end <= self.size)?;
        let mut bytes = copy.get(range.start as usize..copy.len().min(range.end as usize)).unwrap_or(&[]).to_vec();
        bytes.resize((range.end - range.start) as usize, 0);
        Some(bytes)
    }

    /// Whether its indices could be known by reading it back.
    pub fn lacks_copy(&self) -> bool {
        self.copy.is_none() && self.read_backs < MAX_READ_BACKS && !self.is_locked && self.is_worth_a_copy()
    }

    /// Takes the whole buffer as it was read back, or word that it cannot be.
    pub fn keep_copy(&mut self, bytes: Option<Vec<u8>>) {
        self.copy = bytes.filter(|bytes| bytes.len() as u64 == self.size).map(Arc::new);
        self.read_backs += 1;
    }

    /// `None` where the indices are not known.
    pub fn find_index_bounds(&self, range: IndexRange) -> Option<IndexBounds> {
        self.index_bounds.get(&range).copied().or_else(|| {
            let Range { start, end } = range.bytes();
            Some(range.bounds_in(self.copy.as_ref()?.get(start.try_into().ok()?..end.try_into().ok()?)?))
        })
    }

    /// The same, and remembers the answer for a long range until the buffer changes.
    pub fn index_bounds(&mut self, range: IndexRange) -> Option<IndexBounds> {
        const LEAST_REMEMBERED: u64 = 48;
        let bounds = self.find_index_bounds(range)?;
        if range.count >= LEAST_REMEMBERED && self.index_bounds.len() < MAX_INDEX_RANGES {
            self.index_bounds.insert(range, bounds);
        }
        Some(bounds)
    }
}

/// Whether a word is NaN if read as a float. Comparing it as one would trap, in a program that has asked for that.
#[inline(always)]
pub fn has_nan_bits(word: u32) -> bool {
    word << 1 > f32::INFINITY.to_bits() << 1
}

/// Tells floats from doubles, integers, addresses and nothing at all.
fn describe(words: &[[u8; 4]]) -> u8 {
    let sizes = || words.iter().map(|word| u32::from_ne_bytes(*word) & 0x7FFF_FFFF);
    let facts = [
        sizes().any(|size| size != 0 && !(1e-20_f32.to_bits()..1e15_f32.to_bits()).contains(&size)),
        sizes().step_by(2).all(|size| size == 0),
        words.iter().all(|word| *word == words[0]),
    ];
    facts.into_iter().fold(0, |bits, fact| bits << 1 | u8::from(fact))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn buffer(set: impl FnOnce(&mut Uses), size: u64) -> BufferHistory {
        let mut buffer = BufferHistory::default();
        buffer.used_as(set);
        buffer.allocate(size, None);
        buffer
    }

    #[test]
    fn a_range_is_unwritten_until_any_call_writes_part_of_it_and_again_after_allocation() {
        let mut buffer = buffer(|uses| uses.uniforms = true, 1024);
        buffer.upload(0, &[1; 32]);
        buffer.write_unknown(512..520);
        assert_eq!([0..32, 16..48, 256..288, 512..544].map(|it| buffer.is_unwritten(&it)), [false, false, true, false]);
        buffer.allocate(1024, None);
        assert!(buffer.is_unwritten(&(0..32)));
        buffer.open_to_unseen_writes();
        buffer.allocate(1024, None);
        assert!(buffer.is_all_written());
    }

    #[test]
    fn an_unwritten_element_is_found_between_written_ones() {
        let mut buffer = buffer(|uses| uses.vertices = true, 80);
        buffer.upload(0, &[1; 20]);
        buffer.upload(48, &[1; 32]);
        assert_eq!(
            [0..=9, 0..=2, 4..=9, 6..=9].map(|it| buffer.first_unwritten(0, 8, 8, it)),
            [Some(3), None, Some(4), None]
        );
    }

    #[test]
    fn nan_is_known_by_its_place_until_it_is_overwritten() {
        let mut buffer = buffer(|uses| uses.uniforms = true, 64);
        buffer.upload(16, [1.0, f32::NAN, f32::NAN, 0.0].map(f32::to_ne_bytes).as_flattened());
        assert_eq!(buffer.nans(0..64).collect::<Vec<_>>(), [&(20..28)]);
        buffer.upload(20, &[0; 4]);
        assert_eq!(buffer.nans(0..64).collect::<Vec<_>>(), [&(24..28)]);
    }

    #[test]
    fn a_mapping_counts_as_an_upload_if_it_can_be_read_and_else_as_unknown_values() {
        let mut buffer = buffer(|uses| uses.uniforms = true, 64);
        buffer.map(Mapping { address: 1, bytes: 16..20, is_flushed_in_part: false });
        buffer.end_mapping(Some(&f32::NAN.to_ne_bytes()));
        assert_eq!(
            [0..16, 16..20].map(|it| (buffer.may_hold_nan(it.clone()), buffer.is_unwritten(&it))),
            [(false, true), (true, false)]
        );
        buffer.map(Mapping { address: 1, bytes: 0..u64::MAX, is_flushed_in_part: false });
        buffer.end_mapping(None);
        assert!(buffer.is_all_written() && buffer.may_hold_nan(0..16));
    }

    #[test]
    fn index_bounds_follow_uploads_and_leave_out_markers() {
        let mut buffer = buffer(|uses| uses.indices = true, 200);
        let range = IndexRange { offset: 0, count: 100, width: 2, marker: 0xFFFF };
        buffer.upload(0, [3_u16; 100].map(u16::to_ne_bytes).as_flattened());
        assert_eq!(buffer.index_bounds(range), Some(IndexBounds { lowest: 3, highest: 3, has_marker: false }));
        buffer.upload(100, [0xFFFF_u16, 900].map(u16::to_ne_bytes).as_flattened());
        assert_eq!(buffer.index_bounds(range), Some(IndexBounds { lowest: 3, highest: 900, has_marker: true }));
        for is_read_back in [true, true, false] {
            buffer.write_unknown(0..2);
            assert_eq!((buffer.index_bounds(range), buffer.lacks_copy()), (None, is_read_back));
            buffer.keep_copy(Some(vec![0; 200]));
        }
    }
}
