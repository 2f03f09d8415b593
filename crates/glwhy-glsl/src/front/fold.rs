//! Arithmetic on one component of a constant. `None` is a result that is undefined, or not certain.

use crate::tree::{BinaryOp, Scalar, UnaryOp};

/// Up to here an `f64` holds every integer.
const EXACT: f64 = (1u64 << 53) as f64;

/// As a constructor converts.
pub(super) fn convert(value: f64, to: Scalar) -> Option<f64> {
    let converted = match to {
        Scalar::Bool => f64::from(value != 0.0),
        Scalar::Float => f64::from(value as f32),
        Scalar::Double => value,
        _ => wrap(whole(value)?, to)?,
    };
    converted.is_finite().then_some(converted)
}

fn whole(value: f64) -> Option<i128> {
    (value.abs() < EXACT).then_some(value as i128)
}

fn wrap(value: i128, to: Scalar) -> Option<f64> {
    let wrapped = match to {
        Scalar::Int => f64::from(value as i32),
        Scalar::Uint => f64::from(value as u32),
        Scalar::Int64 => value as i64 as f64,
        _ => value as u64 as f64,
    };
    (wrapped.abs() < EXACT).then_some(wrapped)
}

pub(super) fn unary(op: UnaryOp, value: f64, scalar: Scalar) -> Option<f64> {
    match op {
        UnaryOp::Plus => Some(value),
        UnaryOp::Minus => convert(-value, scalar),
        UnaryOp::Not => Some(f64::from(value == 0.0)),
        UnaryOp::Complement => wrap(!whole(value)?, scalar),
        UnaryOp::Increment | UnaryOp::Decrement => None,
    }
}

/// `scalar` is the type that the operation works in.
pub(super) fn binary(op: BinaryOp, a: f64, b: f64, scalar: Scalar) -> Option<f64> {
    let (a, b) = (convert(a, scalar)?, convert(b, scalar)?);
    let truth = match op {
        BinaryOp::Less => a < b,
        BinaryOp::LessOrEqual => a <= b,
        BinaryOp::Greater => a > b,
        BinaryOp::GreaterOrEqual => a >= b,
        BinaryOp::Equal => a == b,
        BinaryOp::NotEqual | BinaryOp::Xor => a != b,
        BinaryOp::And => a != 0.0 && b != 0.0,
        BinaryOp::Or => a != 0.0 || b != 0.0,
        _ if scalar.is_integer() => return wrap(integer_arithmetic(op, whole(a)?, whole(b)?, scalar)?, scalar),
        BinaryOp::Add => return convert(a + b, scalar),
        BinaryOp::Subtract => return convert(a - b, scalar),
        BinaryOp::Multiply => return convert(a * b, scalar),
        BinaryOp::Divide => return convert(a / b, scalar),
        _ => return None,
    };
    Some(truth.into())
}

fn integer_arithmetic(op: BinaryOp, a: i128, b: i128, scalar: Scalar) -> Option<i128> {
    let bits = if matches!(scalar, Scalar::Int | Scalar::Uint) { 32 } else { 64 };
    Some(match op {
        BinaryOp::Add => a + b,
        BinaryOp::Subtract => a - b,
        BinaryOp::Multiply => a * b,
        BinaryOp::Divide => a.checked_div(b)?,
        BinaryOp::Remainder if a >= 0 && b > 0 => a % b,
        BinaryOp::ShiftLeft if (0..bits).contains(&b) => a << b,
        BinaryOp::ShiftRight if (0..bits).contains(&b) => a >> b,
        BinaryOp::BitAnd => a & b,
        BinaryOp::BitOr => a | b,
        BinaryOp::BitXor => a ^ b,
        _ => return None,
    })
}

/// A built-in function that works on each component alone.
pub(super) fn built_in(name: &str, arguments: &[f64]) -> Option<f64> {
    Some(match (name, arguments) {
        ("abs", &[x]) => x.abs(),
        ("sign", &[x]) => f64::from(x > 0.0) - f64::from(x < 0.0),
        ("floor", &[x]) => x.floor(),
        ("ceil", &[x]) => x.ceil(),
        ("trunc", &[x]) => x.trunc(),
        ("round", &[x]) if x.fract().abs() != 0.5 => x.round(),
        ("roundEven", &[x]) => x.round_ties_even(),
        ("fract", &[x]) => x - x.floor(),
        ("radians", &[x]) => x.to_radians(),
        ("degrees", &[x]) => x.to_degrees(),
        ("sin", &[x]) => x.sin(),
        ("cos", &[x]) => x.cos(),
        ("tan", &[x]) => x.tan(),
        ("asin", &[x]) => x.asin(),
        ("acos", &[x]) => x.acos(),
        ("atan", &[x]) => x.atan(),
        ("exp", &[x]) => x.exp(),
        ("exp2", &[x]) => x.exp2(),
        ("log", &[x]) => x.ln(),
        ("log2", &[x]) => x.log2(),
        ("sqrt", &[x]) => x.sqrt(),
        ("inversesqrt", &[x]) => x.sqrt().recip(),
        ("pow", &[x, y]) if x > 0.0 || (x == 0.0 && y > 0.0) => x.powf(y),
        ("mod", &[x, y]) => x - y * (x / y).floor(),
        ("min", &[x, y]) => x.min(y),
        ("max", &[x, y]) => x.max(y),
        ("step", &[edge, x]) => f64::from(x >= edge),
        ("clamp", &[x, low, high]) if low <= high => x.max(low).min(high),
        ("mix", &[x, y, share]) => x * (1.0 - share) + y * share,
        _ => return None,
    })
}
