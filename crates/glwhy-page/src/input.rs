//! One row in a table of inputs.

use glwhy_report::capture::InputKind;
use glwhy_report::{Number, value_text};
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct InputRow {
    pub kind: InputKind,
    pub name: String,
    pub value: String,
    /// If it is a matrix, its rows.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The call that set it, among those of its answer.
    pub set_at: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub when: Option<&'static str>,
    /// Whether it is only shown on request.
    pub is_minor: bool,
    pub is_odd: bool,
    /// The sampler or image that it is the texture of.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reader: Option<String>,
    /// The target that it is, the shader that it is, and the event that wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shader: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub made_by: Option<usize>,
}

pub fn is_odd(numbers: &[Number]) -> bool {
    numbers.iter().any(|it| !it.0.is_finite())
}

/// `numbers` go column by column.
pub fn rows(numbers: &[Number], columns: u8) -> Vec<Vec<String>> {
    let height = if columns > 1 { numbers.len() / usize::from(columns) } else { 0 };
    let row = |at| numbers.iter().skip(at).step_by(height).map(|&it| value_text(&[it], 1)).collect();
    (0..height).map(row).collect()
}
