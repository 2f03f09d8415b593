//! A range of indices, and the values in it.

use std::ops::Range;

/// The indices of one draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct IndexRange {
    pub offset: u64,
    pub count: u64,
    /// The bytes of one index.
    pub width: u64,
    /// The value that may restart a primitive.
    pub marker: u32,
}

/// The values among them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct IndexBounds {
    /// Of all but the markers. Where there are only markers, `lowest` is above `highest`.
    pub lowest: u32,
    pub highest: u32,
    pub has_marker: bool,
}

impl IndexRange {
    pub fn bytes(&self) -> Range<u64> {
        self.offset..self.offset.saturating_add(self.count.saturating_mul(self.width))
    }

    /// `bytes` are those of the range.
    pub fn bounds_in(&self, bytes: &[u8]) -> IndexBounds {
        fn of(values: impl Iterator<Item = u32>, marker: u32) -> IndexBounds {
            let none = IndexBounds { lowest: u32::MAX, highest: 0, has_marker: false };
            values.fold(none, |all, value| IndexBounds {
                lowest: all.lowest.min(if value == marker { u32::MAX } else { value }),
                highest: all.highest.max(if value == marker { 0 } else { value }),
                has_marker: all.has_marker | (value == marker),
            })
        }
        match self.width {
            1 => of(bytes.iter().map(|&byte| byte.into()), self.marker),
            2 => of(bytes.as_chunks().0.iter().map(|pair| u16::from_ne_bytes(*pair).into()), self.marker),
            _ => of(bytes.as_chunks().0.iter().map(|word| u32::from_ne_bytes(*word)), self.marker),
        }
    }
}
