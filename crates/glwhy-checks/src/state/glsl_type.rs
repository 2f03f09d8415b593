//! The types of shader variables, worked out from the names of their enumerants.

use glwhy_gl::consts::*;
use glwhy_gl::registry::enums_with_value;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opaque {
    Sampler { target: u32, shadow: bool },
    Image { target: u32 },
}

/// Prints as GLSL spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlslType {
    /// For a sampler or image, the kind of number that it yields.
    pub number: Number,
    /// 1 unless it is a matrix.
    pub columns: u32,
    /// The components of a vector or of a matrix's column.
    pub rows: u32,
    pub opaque: Option<Opaque>,
}

/// The end of an enumerant's name, the texture target, and the end of the GLSL name.
const SHAPES: [(&str, u32, &str); 12] = [
    ("1D", GL_TEXTURE_1D, "1D"),
    ("1D_ARRAY", GL_TEXTURE_1D_ARRAY, "1DArray"),
    ("2D", GL_TEXTURE_2D, "2D"),
    ("2D_ARRAY", GL_TEXTURE_2D_ARRAY, "2DArray"),
    ("2D_MULTISAMPLE", GL_TEXTURE_2D_MULTISAMPLE, "2DMS"),
    ("2D_MULTISAMPLE_ARRAY", GL_TEXTURE_2D_MULTISAMPLE_ARRAY, "2DMSArray"),
    ("2D_RECT", GL_TEXTURE_RECTANGLE, "2DRect"),
    ("3D", GL_TEXTURE_3D, "3D"),
    ("BUFFER", GL_TEXTURE_BUFFER, "Buffer"),
    ("CUBE", GL_TEXTURE_CUBE_MAP, "Cube"),
    ("CUBE_MAP_ARRAY", GL_TEXTURE_CUBE_MAP_ARRAY, "CubeArray"),
    ("EXTERNAL_OES", GL_TEXTURE_EXTERNAL_OES, "ExternalOES"),
];

impl GlslType {
    /// From an enumerant such as `GL_FLOAT_VEC3`. `None` for atomic counters and the types of vendor extensions.
    pub fn of(value: u32) -> Option<Self> {
        enums_with_value(value).iter().find_map(|item| Self::parse(item.name.strip_prefix("GL_")?))
    }

    fn parse(name: &str) -> Option<Self> {
        use Number::*;
        let numbers =
            [("FLOAT", Float), ("DOUBLE", Double), ("INT", Int), ("UNSIGNED_INT", Uint), ("BOOL", Bool), ("", Float)];
        let (number, rest) = numbers.iter().find_map(|(word, number)| Some((*number, name.strip_prefix(word)?)))?;
        let rest = rest.trim_start_matches('_');
        let target = |shape: &str| SHAPES.iter().find(|known| known.0 == shape).map(|known| known.1);
        let mut parsed = Self { number, columns: 1, rows: 1, opaque: None };
        if let Some(rows) = rest.strip_prefix("VEC") {
            parsed.rows = rows.parse().ok()?;
        } else if let Some(size) = rest.strip_prefix("MAT") {
            let (columns, rows) = size.split_once('x').unwrap_or((size, size));
            (parsed.columns, parsed.rows) = (columns.parse().ok()?, rows.parse().ok()?);
        } else if let Some(shape) = rest.strip_prefix("SAMPLER_") {
            let shadow = shape.ends_with("_SHADOW");
            parsed.opaque = Some(Opaque::Sampler { target: target(shape.trim_end_matches("_SHADOW"))?, shadow });
        } else if let Some(shape) = rest.strip_prefix("IMAGE_") {
            parsed.opaque = Some(Opaque::Image { target: target(shape)? });
        } else if !rest.is_empty() {
            return None;
        }
        Some(parsed)
    }

    pub fn components(&self) -> u32 {
        self.columns * self.rows
    }

    /// Such as "a vec3" or "an int".
    pub fn with_article(&self) -> String {
        crate::words::with_article(self)
    }
}

impl fmt::Display for GlslType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (scalar, prefix) = match self.number {
            Number::Float => ("float", ""),
            Number::Double => ("double", "d"),
            Number::Int => ("int", "i"),
            Number::Uint => ("uint", "u"),
            Number::Bool => ("bool", "b"),
        };
        let shape = |target| SHAPES.iter().find(|known| known.1 == target).map_or("", |known| known.2);
        match (self.opaque, self.columns, self.rows) {
            (Some(Opaque::Sampler { target, shadow }), ..) => {
                write!(f, "{prefix}sampler{}{}", shape(target), if shadow { "Shadow" } else { "" })
            }
            (Some(Opaque::Image { target }), ..) => write!(f, "{prefix}image{}", shape(target)),
            (None, 1, 1) => f.write_str(scalar),
            (None, 1, rows) => write!(f, "{prefix}vec{rows}"),
            (None, columns, rows) if columns == rows => write!(f, "{prefix}mat{rows}"),
            (None, columns, rows) => write!(f, "{prefix}mat{columns}x{rows}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn types_print_as_glsl_spells_them() {
        let types = [GL_FLOAT, GL_UNSIGNED_INT_VEC3, GL_DOUBLE_MAT3x2, GL_SAMPLER_CUBE_SHADOW, GL_INT_IMAGE_2D_ARRAY];
        let names = types.map(|value| GlslType::of(value).unwrap().to_string());
        assert_eq!(names, ["float", "uvec3", "dmat3x2", "samplerCubeShadow", "iimage2DArray"]);
        assert_eq!(GlslType::of(GL_UNSIGNED_INT_ATOMIC_COUNTER), None);
    }
}
