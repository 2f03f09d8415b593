//! The indices and attribute values that a draw fetches.

use super::{Attribute, Batch, DrawCall, IndexSource};
use crate::View;
use crate::history::{IndexBounds, IndexRange};
use glwhy_gl::consts::*;
use std::ops::Range;

/// How many indices are read back from each end of a batch.
const SAMPLED_INDICES: u64 = 4096;

/// How many batches of an indexed multi draw have their indices read back.
const SAMPLED_BATCHES: usize = 4;

/// The most bytes of one attribute that are read at once.
const MAX_SPAN: u64 = 1 << 20;

/// The vertices that one batch uses.
#[derive(Clone, Debug)]
pub struct Reach {
    pub batch: Batch,
    /// The base vertex is included, so either may be negative.
    pub lowest: i64,
    pub highest: i64,
    /// As stored, restart indices too. Of a long batch, only those at its two ends, and of a late batch none.
    pub indices: Vec<u32>,
}

impl View<'_> {
    /// The index that restarts a primitive, if restart is on.
    pub fn restart_index(&self, source: IndexSource) -> Option<u32> {
        let profile = self.profile();
        let is_on = |capability| profile.offers_enum(capability) && self.is_enabled(capability);
        if is_on(GL_PRIMITIVE_RESTART_FIXED_INDEX) {
            Some(source.max_value())
        } else if profile.gl(3, 1) && self.is_enabled(GL_PRIMITIVE_RESTART) {
            self.uint(GL_PRIMITIVE_RESTART_INDEX)
        } else {
            is_on(GL_PRIMITIVE_RESTART_NV).then(|| self.uint(GL_PRIMITIVE_RESTART_INDEX_NV))?
        }
    }

    /// Some of a batch's indices as they are stored, by their positions in the batch.
    pub fn indices(&self, source: IndexSource, batch: &Batch, positions: Range<u64>) -> Option<Vec<u32>> {
        let start = batch.index_offset.checked_add(positions.start * source.bytes())?;
        let count = positions.end.min(batch.count).saturating_sub(positions.start);
        self.element_source(source)?;
        Some(unpack_indices(&self.bytes_in(source.buffer, start, count * source.bytes())?, source.bytes()))
    }

    /// Nothing where the element buffer's name no longer means it.
    fn element_source(&self, source: IndexSource) -> Option<()> {
        (source.buffer == 0 || self.element_buffer(source).is_some()).then_some(())
    }

    /// The numbers of a batch's first `limit` vertices, in the order in which they are drawn, without restarts.
    pub fn vertices(&self, draw: &DrawCall, batch: &Batch, limit: u64) -> Option<Vec<i64>> {
        let Some(source) = draw.indices else {
            return Some((0..batch.count.min(limit)).map(|at| batch.first + at as i64).collect());
        };
        let restart = self.restart_index(source);
        let indices = self.indices(source, batch, 0..limit)?.into_iter().filter(|&index| Some(index) != restart);
        Some(indices.map(|index| batch.first + i64::from(index)).collect())
    }

    /// What each batch that draws anything uses, as far as its indices can be read.
    pub fn reaches(&self, draw: &DrawCall) -> Vec<Reach> {
        let Some(source) = draw.indices else {
            let reach = |&batch: &Batch| {
                let highest = batch.first + batch.count as i64 - 1;
                Reach { batch, lowest: batch.first, highest, indices: Vec::new() }
            };
            return draw.live_batches().map(reach).collect();
        };
        let restart = self.restart_index(source);
        let reach = |(at, &batch): (usize, &Batch)| {
            let tail = batch.count.saturating_sub(SAMPLED_INDICES).max(SAMPLED_INDICES);
            let read = || {
                Some(
                    [
                        self.indices(source, &batch, 0..SAMPLED_INDICES)?,
                        self.indices(source, &batch, tail..batch.count)?,
                    ]
                    .concat(),
                )
            };
            let indices = if at < SAMPLED_BATCHES { read()? } else { Vec::new() };
            let rest = (indices.len() as u64 != batch.count).then(|| self.known_extremes(source, &batch, restart));
            let all = || indices.iter().copied().chain(rest.flatten().into_iter().flatten());
            let used = || all().filter(|&index| Some(index) != restart).map(i64::from);
            let (lowest, highest) = (batch.first + used().min()?, batch.first + used().max()?);
            Some(Reach { batch, lowest, highest, indices })
        };
        draw.live_batches().enumerate().filter_map(reach).collect()
    }

    /// A batch's lowest and highest index, where they are known without reading a buffer back.
    fn known_extremes(&self, source: IndexSource, batch: &Batch, restart: Option<u32>) -> Option<[u32; 2]> {
        let marker = restart.unwrap_or(source.max_value());
        let range = IndexRange { offset: batch.index_offset, count: batch.count, width: source.bytes(), marker };
        let IndexBounds { lowest, highest, has_marker } = match source.buffer {
            0 => range.bounds_in(&self.bytes_in(0, range.offset, range.count * range.width)?),
            _ => self.element_buffer(source)?.bytes_history()?.find_index_bounds(range)?,
        };
        (lowest <= highest).then_some([lowest, if has_marker && restart.is_none() { marker } else { highest }])
    }

    /// What the shader gets from an enabled array for each of `elements`: vertex numbers, or for an attribute with a
    /// divisor, places in the array. `None` if any cannot be read, or they lie over a megabyte apart.
    pub fn attribute_values(&self, attribute: &Attribute, elements: &[i64]) -> Option<Vec<[f32; 4]>> {
        let (lowest, highest) = (*elements.iter().min()?, *elements.iter().max()?);
        let start = attribute.end_of(lowest.try_into().ok()?) - attribute.bytes();
        let length = Some(attribute.end_of(highest as u64) - start).filter(|&length| length <= MAX_SPAN)?;
        if attribute.buffer != 0 {
            self.attribute_buffer(attribute)?;
        }
        let bytes = self.bytes_in(attribute.buffer, start, length)?;
        let value = |&element: &i64| {
            attribute.decode(bytes.get(((element - lowest) as u64).checked_mul(attribute.stride)? as usize..)?)
        };
        elements.iter().map(value).collect()
    }
}

/// Indices of `width` bytes each.
pub fn unpack_indices(bytes: &[u8], width: u64) -> Vec<u32> {
    match width {
        1 => bytes.iter().map(|&byte| byte.into()).collect(),
        2 => bytes.as_chunks().0.iter().map(|pair| u16::from_ne_bytes(*pair).into()).collect(),
        _ => bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)).collect(),
    }
}

impl Attribute {
    /// The element at the start of `bytes`, filled up from (0, 0, 0, 1). `None` for packed and half-float types.
    pub fn decode(&self, bytes: &[u8]) -> Option<[f32; 4]> {
        let mut value = [0.0, 0.0, 0.0, 1.0];
        for (at, component) in value.iter_mut().enumerate().take(self.components() as usize) {
            *component = self.component(bytes.get(at * self.component_bytes() as usize..)?)?;
        }
        if self.size == GL_BGRA {
            value.swap(0, 2);
        }
        Some(value)
    }

    fn component(&self, bytes: &[u8]) -> Option<f32> {
        macro_rules! read {
            ($number:ty) => {
                <$number>::from_ne_bytes(*bytes.first_chunk()?) as f32
            };
        }
        let (value, unit) = match self.component_type {
            GL_FLOAT => return Some(f32::from_ne_bytes(*bytes.first_chunk()?)),
            GL_DOUBLE => return Some(read!(f64)),
            GL_FIXED => return Some(read!(i32) / 65536.0),
            GL_BYTE => (read!(i8), f32::from(i8::MAX)),
            GL_UNSIGNED_BYTE => (read!(u8), f32::from(u8::MAX)),
            GL_SHORT => (read!(i16), f32::from(i16::MAX)),
            GL_UNSIGNED_SHORT => (read!(u16), f32::from(u16::MAX)),
            GL_INT => (read!(i32), i32::MAX as f32),
            GL_UNSIGNED_INT => (read!(u32), u32::MAX as f32),
            _ => return None,
        };
        Some(if self.normalized && !self.integer { (value / unit).max(-1.0) } else { value })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_are_converted_as_the_shader_sees_them() {
        let bytes = Attribute { size: 2, component_type: GL_UNSIGNED_BYTE, ..Attribute::default() };
        assert_eq!(bytes.decode(&[255, 0, 9]), Some([255.0, 0.0, 0.0, 1.0]));
        let colour = Attribute { size: GL_BGRA, normalized: true, ..bytes.clone() };
        assert_eq!(colour.decode(&[255, 0, 0, 0]), Some([0.0, 0.0, 1.0, 0.0]));
        let signed = Attribute { size: 1, component_type: GL_BYTE, normalized: true, ..bytes.clone() };
        assert_eq!(signed.decode(&[128]), Some([-1.0, 0.0, 0.0, 1.0]));
        assert_eq!(bytes.decode(&[1]), None);
    }
}
