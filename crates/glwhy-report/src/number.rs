//! Numbers that may be NaN or infinite, which JSON has no form for.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// In JSON, a number, or one of the strings `NaN`, `inf` and `-inf`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Number(pub f64);

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || (self.0.is_nan() && other.0.is_nan())
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            value if !value.is_finite() => serializer.collect_str(&value),
            value if value.fract() == 0.0 && value.abs() < 1e15 => serializer.serialize_i64(value as i64),
            // Most come from floats, whose digits as a double would be noise.
            value => serializer.serialize_f32(value as f32),
        }
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        #[serde(untagged, expecting = "a number, \"NaN\", \"inf\" or \"-inf\"")]
        enum Written {
            Number(f64),
            Text(String),
        }
        match Written::deserialize(deserializer)? {
            Written::Number(value) => Ok(Self(value)),
            Written::Text(text) => text.parse().map(Self).map_err(de::Error::custom),
        }
    }
}

pub fn numbers<T: Into<f64>>(values: impl IntoIterator<Item = T>) -> Vec<Number> {
    values.into_iter().map(|value| Number(value.into())).collect()
}

/// A number to about four digits.
pub fn number_text(value: f32) -> String {
    // Adding zero turns -0 into 0.
    let rounded = format!("{value:.3e}").parse().unwrap_or(value) + 0.0;
    if rounded == 0.0 || (1e-5..1e9).contains(&rounded.abs()) { rounded.to_string() } else { format!("{rounded:e}") }
}

/// Numbers as `(0.5, 1, NaN)`, each to about four digits.
pub fn vector_text(values: impl IntoIterator<Item = f32>) -> String {
    format!("({})", values.into_iter().map(number_text).collect::<Vec<_>>().join(", "))
}

/// A scalar alone, and anything longer as a vector.
pub fn numbers_text(values: &[f32]) -> String {
    value_text(&numbers(values.iter().copied()), 1)
}

/// A scalar, a vector, or a matrix as its columns. Whole numbers keep all their digits.
pub fn value_text(values: &[Number], columns: usize) -> String {
    let one = |&Number(value): &Number| match value.fract() == 0.0 && value.abs() < 1e10 {
        true => (value as i64).to_string(),
        false => number_text(value as f32),
    };
    let vector = |values: &[Number]| format!("({})", values.iter().map(one).collect::<Vec<_>>().join(", "));
    match values {
        [only] => one(only),
        _ if columns <= 1 || values.is_empty() => vector(values),
        _ => format!(
            "columns {}",
            values.chunks(values.len().div_ceil(columns)).map(vector).collect::<Vec<_>>().join(", ")
        ),
    }
}
