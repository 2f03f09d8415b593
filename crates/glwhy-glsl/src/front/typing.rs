//! What operators bind to and give, and which types convert to which.

use crate::tree::{BinaryOp, Scalar, Shape, Type};

pub(super) const fn scalar(scalar: Scalar) -> Type {
    Type::Numeric(Shape::vector(scalar, 1))
}

/// How tightly `,`, an assignment and `?:` bind. The operators of [`binary_operator`] bind more tightly.
pub(super) const COMMA: u8 = 0;
pub(super) const ASSIGNMENT: u8 = 1;
pub(super) const SELECTION: u8 = 2;

/// With how tightly it binds.
pub(super) fn binary_operator(text: &str) -> Option<(BinaryOp, u8)> {
    Some(match text {
        "||" => (BinaryOp::Or, 3),
        "^^" => (BinaryOp::Xor, 4),
        "&&" => (BinaryOp::And, 5),
        "|" => (BinaryOp::BitOr, 6),
        "^" => (BinaryOp::BitXor, 7),
        "&" => (BinaryOp::BitAnd, 8),
        "==" => (BinaryOp::Equal, 9),
        "!=" => (BinaryOp::NotEqual, 9),
        "<" => (BinaryOp::Less, 10),
        "<=" => (BinaryOp::LessOrEqual, 10),
        ">" => (BinaryOp::Greater, 10),
        ">=" => (BinaryOp::GreaterOrEqual, 10),
        "<<" => (BinaryOp::ShiftLeft, 11),
        ">>" => (BinaryOp::ShiftRight, 11),
        "+" => (BinaryOp::Add, 12),
        "-" => (BinaryOp::Subtract, 12),
        "*" => (BinaryOp::Multiply, 13),
        "/" => (BinaryOp::Divide, 13),
        "%" => (BinaryOp::Remainder, 13),
        _ => return None,
    })
}

/// The type that both convert to.
pub(super) fn common_scalar(a: Scalar, b: Scalar) -> Scalar {
    use Scalar::{Double, Float, Int64, Uint64};
    match (a, b) {
        (Int64 | Uint64, Float) | (Float, Int64 | Uint64) => Double,
        _ if a as u8 >= b as u8 => a,
        _ => b,
    }
}

/// The shape of an operation on each component, in which a scalar stands for all.
pub(super) fn common_shape(a: Shape, b: Shape) -> Shape {
    Shape { scalar: common_scalar(a.scalar, b.scalar), ..if a.components() >= b.components() { a } else { b } }
}

/// Whether `a * b` is a product of linear algebra.
pub(super) fn is_matrix_product(a: Shape, b: Shape) -> bool {
    (a.is_matrix() || b.is_matrix()) && a.rows > 1 && b.rows > 1
}

pub(super) fn binary_result(op: BinaryOp, left: &Type, right: &Type) -> Option<Type> {
    use BinaryOp::*;
    match op {
        Comma => return Some(right.clone()),
        Less | LessOrEqual | Greater | GreaterOrEqual | Equal | NotEqual | And | Or | Xor => {
            return Some(scalar(Scalar::Bool));
        }
        _ => {}
    }
    let (a, b) = (left.shape()?, right.shape()?);
    let common = common_shape(a, b);
    Some(Type::Numeric(match op {
        ShiftLeft | ShiftRight => Shape { scalar: a.scalar, ..common },
        Multiply if is_matrix_product(a, b) && a.is_matrix() => Shape { columns: b.columns, rows: a.rows, ..common },
        Multiply if is_matrix_product(a, b) => Shape::vector(common.scalar, b.columns),
        _ => common,
    }))
}

/// The type of `?:`.
pub(super) fn selection_result(then: &Type, otherwise: &Type) -> Type {
    match (then, otherwise) {
        (Type::Numeric(a), Type::Numeric(b)) => Type::Numeric(common_shape(*a, *b)),
        _ => then.clone(),
    }
}

/// What `[]` gives.
pub(super) fn element(ty: &Type) -> Option<Type> {
    match ty {
        Type::Array(element, _) => Some(Type::clone(element)),
        Type::Numeric(shape) if shape.is_matrix() => Some(Type::Numeric(Shape { columns: 1, ..*shape })),
        Type::Numeric(shape) => Some(scalar(shape.scalar)),
        _ => None,
    }
}

/// How bad an implicit conversion is when choosing an overload. It is 0 if none is needed.
pub(super) fn conversion_cost(from: &Type, to: &Type) -> Option<u32> {
    use Scalar::*;
    match (from, to) {
        (Type::Numeric(a), Type::Numeric(b)) if (a.columns, a.rows) == (b.columns, b.rows) => {
            match (a.scalar, b.scalar) {
                (a, b) if a == b => Some(0),
                (Float, Double) => Some(1),
                (Int, Uint) | (Int64, Uint64) => Some(2),
                (Int | Uint, Float) => Some(3),
                (Int, Int64) | (Int | Uint, Uint64) => Some(4),
                (Int | Uint | Int64 | Uint64, Double) => Some(5),
                _ => None,
            }
        }
        (Type::Array(a, m), Type::Array(b, n)) if m == n || m.is_none() || n.is_none() => {
            conversion_cost(a, b).filter(|&cost| cost == 0)
        }
        _ => (from == to).then_some(0),
    }
}

/// The components that a swizzle such as `xy` picks.
pub(super) fn swizzle(letters: &str) -> Option<Box<[u8]>> {
    let component = |letter| b"xyzwrgbastpq".iter().position(|&known| known == letter).map(|at| at as u8 % 4);
    letters.bytes().map(component).collect::<Option<Box<[u8]>>>().filter(|picked| picked.len() <= 4)
}
