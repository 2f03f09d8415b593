//! What an upload's bytes tell about the length of its rows.

use crate::state::Transfer;

/// How much of an upload is looked at.
const MOST_BYTES: u64 = 256 << 10;
const MOST_ROWS: u64 = 64;

/// The first rows of an upload.
pub struct Rows {
    bytes: Vec<u8>,
    row_bytes: usize,
    stride: usize,
    count: usize,
}

impl Rows {
    /// `None` unless two rows or more can be read, both as GL steps through them and with no gaps.
    pub fn of(transfer: &Transfer) -> Option<Self> {
        let layout = &transfer.layout;
        let (row_bytes, stride) = (layout.row_bytes(), layout.stride());
        let count = layout.height.min(MOST_ROWS).min(MOST_BYTES / stride.max(row_bytes).max(1));
        let length = count.checked_sub(1).filter(|&gaps| gaps > 0)? * stride.max(row_bytes) + row_bytes;
        let bytes = transfer.bytes(length).filter(|bytes| bytes.len() as u64 == length)?;
        Some(Self { bytes, row_bytes: row_bytes as usize, stride: stride as usize, count: count as usize })
    }

    /// How unlike their neighbours the rows are at a stride. Two rows apart counts too, for fine chequers.
    fn roughness(&self, stride: usize) -> f64 {
        let row = |at: usize| &self.bytes[at * stride..][..self.row_bytes];
        let apart = |step: usize| {
            (step..self.count).map(|at| distance(row(at - step), row(at))).sum::<f64>() / (self.count - step) as f64
        };
        if self.count > 2 { apart(1).min(apart(2)) } else { apart(1) }
    }

    /// Whether the picture holds together better with no gaps than as GL reads it, by this factor.
    pub fn is_smoother_tight(&self, factor: f64) -> bool {
        self.roughness(self.row_bytes) * factor + 0.5 < self.roughness(self.stride)
    }

    pub fn is_smoother_as_read(&self, factor: f64) -> bool {
        self.roughness(self.stride) * factor + 0.5 < self.roughness(self.row_bytes)
    }

    /// The bytes between rows, which GL steps over.
    pub fn gaps(&self) -> impl Iterator<Item = u8> {
        (0..self.count - 1)
            .flat_map(move |row| (self.row_bytes..self.stride).map(move |at| self.bytes[row * self.stride + at]))
    }
}

/// The mean difference between the bytes at the same places.
pub fn distance(one: &[u8], other: &[u8]) -> f64 {
    let sum: u64 = one.iter().zip(other).map(|(one, other)| u64::from(one.abs_diff(*other))).sum();
    sum as f64 / one.len().min(other.len()).max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Eight rows of five orange pixels, `gap` bytes apart, as GL reads them at a stride of 16.
    fn orange(gap: usize) -> Rows {
        let row = [[255, 128, 0].repeat(5), vec![0; gap]].concat();
        Rows { bytes: row.repeat(9), row_bytes: 15, stride: 16, count: 8 }
    }

    #[test]
    fn the_true_stride_is_the_smoother_one() {
        assert!(orange(0).is_smoother_tight(2.0) && !orange(0).is_smoother_as_read(1.0));
        assert!(orange(1).is_smoother_as_read(2.0) && !orange(1).is_smoother_tight(1.0));
        assert_eq!(orange(0).gaps().take(3).collect::<Vec<_>>(), [255, 128, 0]);
    }
}
