//! Writes by shaders, which later commands see only after a memory barrier.
//!
//! They are recorded only at the draws and dispatches that rules look at, so a steady frame pays nothing. Every
//! barrier is recorded, so a write that was left out can hide a missing barrier, but cannot invent one.

use std::ops::Range;

/// A part of a buffer or a texture.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Extent {
    Bytes(Range<u64>),
    /// `layer` is `None` for all layers.
    Image {
        levels: Range<u32>,
        layer: Option<u32>,
    },
}

impl Extent {
    pub fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bytes(a), Self::Bytes(b)) => a.start.max(b.start) < a.end.min(b.end),
            (Self::Image { levels: a, layer }, Self::Image { levels: b, layer: other }) => {
                a.start.max(b.start) < a.end.min(b.end) && layer.zip(*other).is_none_or(|(a, b)| a == b)
            }
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct ShaderWrite {
    /// What was bound. The shader may have written less.
    pub extent: Extent,
    pub program: u32,
    /// Such as ``image `canvas` ``.
    pub variable: String,
    pub is_dispatch: bool,
    /// Whether all its writes are atomic operations.
    pub is_atomic: bool,
    pub is_coherent: bool,
}
