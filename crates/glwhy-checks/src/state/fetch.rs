//! An enabled array together with the buffer that it reads.

use super::{Attribute, Buffer};
use crate::{Draw, Subject};

pub struct Fetch<'a> {
    pub attribute: Attribute,
    pub buffer: Buffer<'a>,
    /// Of the buffer, in bytes. Never 0.
    pub size: u64,
}

impl Fetch<'_> {
    /// How many whole elements the buffer holds. With a stride of 0, one serves for any number.
    pub fn held(&self) -> u64 {
        elements_held(self.size, self.attribute.end_of(0), self.attribute.stride)
    }

    pub fn is_per_vertex(&self) -> bool {
        self.attribute.divisor == 0
    }
}

/// How many elements of an array fit in `size` bytes, where the first ends at `first_end`.
#[inline]
pub fn elements_held(size: u64, first_end: u64, stride: u64) -> u64 {
    size.checked_sub(first_end).map_or(0, |rest| rest.checked_div(stride).map_or(u64::MAX, |more| more + 1))
}

impl<'a> Draw<'a> {
    /// Whether this is an array draw that is known to draw anything.
    pub fn is_live(&self) -> bool {
        self.decoded().is_some_and(|decoded| decoded.live_batches().next().is_some())
    }

    pub(crate) fn read_fetches(&self) -> Vec<Fetch<'a>> {
        let fetch = |attribute: &Attribute| {
            let buffer = self.view.attribute_buffer(attribute)?;
            Some(Fetch { attribute: attribute.clone(), buffer, size: buffer.size().filter(|&size| size > 0)? })
        };
        let enabled = || self.attributes().iter().filter(|attribute| attribute.enabled);
        if self.is_live() { enabled().filter_map(fetch).collect() } else { Vec::new() }
    }

    /// One more than the highest vertex that the draw is known to use.
    pub fn vertices_used(&self) -> Option<u64> {
        self.reaches().iter().map(|reach| reach.highest + 1).max()?.try_into().ok()
    }

    /// How many vertices the shortest per-vertex array holds, of those in buffers.
    pub fn vertices_held(&self) -> Option<u64> {
        self.fetches().iter().filter(|fetch| fetch.is_per_vertex()).map(Fetch::held).min()
    }

    /// What a mistake in this draw's vertex input spoils. Its consequences fold under it.
    pub fn input_subject(&self) -> Subject {
        let program = self.program().map_or(0, |program| program.name);
        Subject::Topic("vertex input", u64::from(program) << 32 | u64::from(self.vertex_array()))
    }
}
