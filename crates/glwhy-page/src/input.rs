//! One row in a table of inputs.

use glwhy_report::Number;
use glwhy_report::capture::InputKind;
use serde::Serialize;

#[derive(Default, Serialize)]
pub struct InputRow {
    pub kind: InputKind,
    pub name: String,
    pub value: String,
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
