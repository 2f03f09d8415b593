//! The calls that set up and use vertex arrays.

use crate::rules::prelude::*;

pub(super) const ARRAY_DRAWS: &[Family] = &[Family::DrawArrays, Family::DrawElements, Family::DrawTransformFeedback];

/// The calls that give an array its format.
pub(super) const FORMATS: &[Family] = &[
    Family::VertexAttribPointer,
    Family::VertexAttribFormat,
    Family::VertexPointer,
    Family::NormalPointer,
    Family::ColorPointer,
    Family::SecondaryColorPointer,
    Family::TexCoordPointer,
];

/// The calls that take an attribute's index or a vertex buffer binding.
pub(super) const INDEXED: &[Family] = &[
    Family::VertexAttribPointer,
    Family::VertexAttribFormat,
    Family::EnableVertexAttribArray,
    Family::DisableVertexAttribArray,
    Family::VertexAttribDivisor,
    Family::VertexAttribBinding,
    Family::VertexBindingDivisor,
    Family::BindVertexBuffer,
    Family::BindVertexBuffers,
    Family::VertexAttrib,
    Family::GetVertexAttrib,
    Family::GetVertexAttribPointerv,
];

/// How a pointer or format call hands values to the shader.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Delivery {
    Float,
    Integer,
    Double,
}

pub(super) fn delivery(call: &Call) -> Delivery {
    match call.name() {
        name if name.contains("AttribI") => Delivery::Integer,
        name if name.contains("AttribL") => Delivery::Double,
        _ => Delivery::Float,
    }
}

/// The name of the form of a pointer or format call that has another delivery.
pub(super) fn form_for(call: &Call, delivery: Delivery) -> String {
    let letter = match delivery {
        Delivery::Float => "",
        Delivery::Integer => "I",
        Delivery::Double => "L",
    };
    let start = call.func().name().split("Attrib").next().unwrap_or_default();
    let end = if call.family() == Family::VertexAttribFormat { "Format" } else { "Pointer" };
    format!("{start}Attrib{letter}{end}")
}

/// Whether a pointer argument is too large to have been meant as an offset, and leads to the program's memory.
pub(super) fn is_address(view: &View, pointer: u64) -> bool {
    pointer >= 1 << 20 && view.bytes_in(0, pointer, 1).is_some()
}

/// Whether reading at a pointer would crash.
pub(super) fn is_unreadable(view: &View, pointer: u64) -> bool {
    pointer < 4096 || view.driver.memory(pointer, 1).is_some_and(|bytes| bytes.is_empty())
}

/// "vertex array 1", or what stands in for one.
pub(super) fn array_title(view: &View) -> String {
    match view.vertex_array() {
        0 => "the default vertex array".to_owned(),
        name => view.title(ObjectKind::VertexArray, name),
    }
}
