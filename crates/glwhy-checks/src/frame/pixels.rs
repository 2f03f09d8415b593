//! Pictures that were read back.

use crate::evidence::Rgba;

pub const BLACK: Rgba = [0; 4];

/// Alpha does not count.
#[inline]
pub fn is_same_colour(a: Rgba, b: Rgba) -> bool {
    (u32::from_le_bytes(a) ^ u32::from_le_bytes(b)) << 8 == 0
}

/// A picture, row by row from the bottom.
#[derive(Clone, Debug)]
pub enum Pixels {
    /// Alpha may vary.
    Uniform(Rgba),
    Varied(Vec<Rgba>),
}

impl Pixels {
    #[inline]
    pub fn at(&self, index: usize) -> Rgba {
        match self {
            Self::Uniform(colour) => *colour,
            Self::Varied(pixels) => pixels[index],
        }
    }

    pub fn uniform(&self) -> Option<Rgba> {
        match self {
            Self::Uniform(colour) => Some(*colour),
            Self::Varied(_) => None,
        }
    }

    #[inline]
    pub fn looks_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Uniform(a), Self::Uniform(b)) => is_same_colour(*a, *b),
            (Self::Varied(a), Self::Varied(b)) => a == b || a.iter().zip(b).all(|(a, b)| is_same_colour(*a, *b)),
            _ => false,
        }
    }
}
