//! GLSL's types.

use super::{StructId, Tree};
use std::sync::Arc;

/// Types of 8 and 16 bits count as those of 32.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Bool,
    Int,
    Uint,
    Int64,
    Uint64,
    Float,
    Double,
}

/// A scalar, a vector or a matrix. A vector is one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape {
    pub scalar: Scalar,
    pub columns: u8,
    pub rows: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Numeric(Shape),
    /// A sampler, an image, `atomic_uint` or a subroutine type, by its name.
    Opaque(Arc<str>),
    /// Also the instance of a block.
    Struct(StructId),
    /// The length is `None` where the text does not fix it.
    Array(Arc<Type>, Option<u32>),
}

impl Scalar {
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float | Self::Double)
    }

    pub fn is_integer(self) -> bool {
        !self.is_float() && self != Self::Bool
    }

    /// The name of the scalar type, and the prefix of its vectors and matrices.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Bool => ("bool", "b"),
            Self::Int => ("int", "i"),
            Self::Uint => ("uint", "u"),
            Self::Int64 => ("int64_t", "i64"),
            Self::Uint64 => ("uint64_t", "u64"),
            Self::Float => ("float", ""),
            Self::Double => ("double", "d"),
        }
    }
}

impl Shape {
    /// A scalar where `rows` is 1.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self { scalar, columns: 1, rows }
    }

    pub fn components(self) -> u8 {
        self.columns * self.rows
    }

    pub fn is_matrix(self) -> bool {
        self.columns > 1
    }

    /// As GLSL spells it.
    pub fn name(self) -> String {
        let (scalar, prefix) = self.scalar.names();
        match (self.columns, self.rows) {
            (1, 1) => scalar.to_owned(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (columns, rows) if columns == rows => format!("{prefix}mat{rows}"),
            (columns, rows) => format!("{prefix}mat{columns}x{rows}"),
        }
    }
}

impl Type {
    pub fn shape(&self) -> Option<Shape> {
        match self {
            Self::Numeric(shape) => Some(*shape),
            _ => None,
        }
    }

    /// Without any dimension of an array.
    pub fn innermost(&self) -> &Self {
        match self {
            Self::Array(element, _) => element.innermost(),
            other => other,
        }
    }

    /// The elements of an array, the columns of a matrix or the components of a vector.
    pub fn length(&self) -> Option<u32> {
        match self {
            Self::Array(_, length) => *length,
            Self::Numeric(shape) => Some(if shape.is_matrix() { shape.columns } else { shape.rows }.into()),
            _ => None,
        }
    }
}

impl Tree {
    /// Such as `vec3` or `Light[4]`.
    pub fn type_name(&self, ty: &Type) -> String {
        let (mut ty, mut dimensions) = (ty, String::new());
        loop {
            let name = match ty {
                Type::Void => "void".to_owned(),
                Type::Numeric(shape) => shape.name(),
                Type::Opaque(name) => name.to_string(),
                Type::Struct(id) => self[*id].name.to_string(),
                Type::Array(element, length) => {
                    dimensions += &length.map_or_else(|| "[]".to_owned(), |length| format!("[{length}]"));
                    ty = element;
                    continue;
                }
            };
            return name + &dimensions;
        }
    }
}
