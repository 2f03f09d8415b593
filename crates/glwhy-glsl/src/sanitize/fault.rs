//! The ways in which an operation's result can be undefined.

/// The operands that a site gives are listed with each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    /// `sqrt`, `inversesqrt` or a logarithm of a negative number: the argument.
    Negative,
    /// `acos`, `asin`, `acosh` or `atanh`: the argument.
    OutsideDomain,
    /// The base and the exponent.
    Power,
    /// `atan(0, 0)`.
    AngleOfNothing,
    /// `normalize` of a vector of length 0.
    ZeroVector,
    /// `inverse`.
    SingularMatrix,
    /// 0 / 0, `mod`, or whole numbers divided by 0: both operands.
    ByZero,
    /// Any other float divided by 0, which is an infinity: both operands.
    InfiniteQuotient,
    /// A logarithm of 0.
    LogOfZero,
    /// `inversesqrt(0)`, or an exponential that no float can hold: the argument.
    Overflow,
    /// `clamp`: the value, the minimum and the maximum.
    Bounds,
    /// `smoothstep`: the two edges and the value.
    Edges,
    /// The index and the length.
    Index,
    /// `texelFetch`: this many coordinates, as many sides, and the level.
    Texel(u8),
    /// `imageLoad`: this many coordinates, and as many sides.
    ImageTexel(u8),
    /// A variable or a result that may have no value. Only replacing it shows whether it is read.
    Unset,
    /// `dFdx` or its like, where only some fragments of a quad get to it.
    Derivative,
    /// A texture lookup that works out its own mipmap level in such a place.
    Lookup,
    /// A `mediump` value that 16 bits hold only roughly, or not at all: the value.
    HalfPrecision,
    /// A `mediump` length, whose square 16 bits do not hold: the length.
    HalfLength,
    /// An output holds NaN.
    Output,
}

impl Fault {
    pub fn operands(self) -> u32 {
        match self {
            Self::Negative | Self::OutsideDomain | Self::Overflow | Self::HalfPrecision | Self::HalfLength => 1,
            Self::Power | Self::ByZero | Self::InfiniteQuotient | Self::Index => 2,
            Self::Bounds | Self::Edges => 3,
            Self::Texel(sides) => 2 * u32::from(sides) + 1,
            Self::ImageTexel(sides) => 2 * u32::from(sides),
            _ => 0,
        }
    }

    /// Whether it is a fault only on a target whose `mediump` has 16 bits.
    pub fn is_of_precision(self) -> bool {
        matches!(self, Self::HalfPrecision | Self::HalfLength)
    }

    pub fn is_access(self) -> bool {
        matches!(self, Self::Index | Self::Texel(_) | Self::ImageTexel(_))
    }
}
