//! The words that start a declaration.

use crate::tree::{Scalar, Shape, Type};

#[rustfmt::skip]
const QUALIFIERS: &[&str] = &[
    "const", "in", "out", "inout", "attribute", "varying", "uniform", "buffer", "shared", "lowp", "mediump", "highp",
    "flat", "smooth", "noperspective", "centroid", "sample", "patch", "invariant", "precise", "coherent", "volatile",
    "restrict", "readonly", "writeonly", "subroutine", "layout",
];

pub(in crate::front) fn qualifier(word: &str) -> Option<&'static str> {
    QUALIFIERS.iter().copied().find(|&known| known == word)
}

pub(in crate::front) fn type_named(word: &str) -> Option<Type> {
    match word {
        "void" => Some(Type::Void),
        _ => shape_named(word).map(Type::Numeric).or_else(|| is_opaque(word).then(|| Type::Opaque(word.into()))),
    }
}

fn shape_named(word: &str) -> Option<Shape> {
    let only = |scalar| Some(Shape::vector(scalar, 1));
    let (prefix, columns, rows) = match word.as_bytes() {
        b"float" | b"float16_t" | b"float32_t" => return only(Scalar::Float),
        b"int" | b"int8_t" | b"int16_t" | b"int32_t" => return only(Scalar::Int),
        b"uint" | b"uint8_t" | b"uint16_t" | b"uint32_t" => return only(Scalar::Uint),
        b"bool" => return only(Scalar::Bool),
        b"double" | b"float64_t" => return only(Scalar::Double),
        b"int64_t" => return only(Scalar::Int64),
        b"uint64_t" => return only(Scalar::Uint64),
        [prefix @ .., b'v', b'e', b'c', rows @ b'2'..=b'4'] => (prefix, b'1', *rows),
        [prefix @ .., b'm', b'a', b't', side @ b'2'..=b'4'] => (prefix, *side, *side),
        [prefix @ .., b'm', b'a', b't', columns @ b'2'..=b'4', b'x', rows @ b'2'..=b'4'] => (prefix, *columns, *rows),
        _ => return None,
    };
    let scalar = match prefix {
        b"" | b"f16" | b"f32" => Scalar::Float,
        b"d" | b"f64" => Scalar::Double,
        b"b" => Scalar::Bool,
        b"i" | b"i8" | b"i16" | b"i32" => Scalar::Int,
        b"u" | b"u8" | b"u16" | b"u32" => Scalar::Uint,
        b"i64" => Scalar::Int64,
        b"u64" => Scalar::Uint64,
        _ => return None,
    };
    Some(Shape { scalar, columns: columns - b'0', rows: rows - b'0' })
}

fn is_opaque(word: &str) -> bool {
    word == "atomic_uint" || Texture::named(word).is_some()
}

/// What the name of a sampler or image type says.
pub(super) struct Texture {
    pub scalar: Scalar,
    /// How many components its size has.
    pub dimensions: u8,
    pub is_shadow: bool,
}

impl Texture {
    pub fn named(word: &str) -> Option<Self> {
        const PREFIXES: [(&str, Scalar); 6] = [
            ("", Scalar::Float),
            ("i", Scalar::Int),
            ("u", Scalar::Uint),
            ("i64", Scalar::Int64),
            ("u64", Scalar::Uint64),
            ("__", Scalar::Float),
        ];
        let (scalar, rest) = PREFIXES.iter().find_map(|&(prefix, scalar)| {
            let rest = word.strip_prefix(prefix)?;
            Some((scalar, rest.strip_prefix("sampler").or(rest.strip_prefix("image"))?))
        })?;
        let (rest, is_shadow) = rest.strip_suffix("Shadow").map_or((rest, false), |rest| (rest, true));
        let dimensions = match rest {
            "1D" | "Buffer" => 1,
            "2D" | "1DArray" | "2DRect" | "2DMS" | "Cube" | "ExternalOES" | "External2DY2YEXT" => 2,
            "3D" | "2DArray" | "2DMSArray" | "CubeArray" => 3,
            _ => return None,
        };
        Some(Self { scalar, dimensions, is_shadow })
    }
}
