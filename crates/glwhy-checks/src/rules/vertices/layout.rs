//! How arrays lie in their buffers, and the words for it.

use crate::rules::prelude::*;
use crate::state::{Attribute, Buffer, Fetch};

/// "3 × GL_FLOAT".
pub(super) fn format_of(attribute: &Attribute) -> String {
    format!("{} × {}", attribute.components(), name_in(Group::VertexAttribPointerType, attribute.component_type))
}

pub(super) fn describe(attribute: &Attribute) -> String {
    let (format, bytes) = (format_of(attribute), counted(attribute.bytes(), "byte"));
    format!("{attribute} is {format} ({bytes}) with stride {} at offset {}", attribute.stride, attribute.offset)
}

/// The other arrays of the draw in the same buffer.
pub(super) fn neighbours<'d>(draw: &'d Draw, fetch: &'d Fetch) -> impl Iterator<Item = &'d Attribute> {
    let sharing = draw.fetches().iter().filter(move |other| other.buffer.name == fetch.buffer.name);
    sharing.filter(move |other| !std::ptr::addr_eq(*other, fetch)).map(|other| &other.attribute)
}

/// Whether any of the first `count` elements of one array shares a byte with one of the other's.
pub(super) fn overlap(a: &Attribute, b: &Attribute, count: u64) -> bool {
    let touches = |i, j| a.end_of(i) - a.bytes() < b.end_of(j) && b.end_of(j) - b.bytes() < a.end_of(i);
    let count = count.min(16);
    (0..count).any(|i| (0..count).any(|j| touches(i, j)))
}

/// Adds why a buffer may be too small, where its size gives it away, and the call that allocated it.
/// `needed` is in bytes, and `unit` is the size of one number.
pub(super) fn explain_size(diagnosis: Diagnosis, buffer: Buffer, size: u64, needed: u64, unit: u64) -> Diagnosis {
    let diagnosis = diagnosis.related(buffer.allocated(), format!("allocated with {} here", counted(size, "byte")));
    if size == size_of::<usize>() as u64 {
        diagnosis
            .note(format!("{size} bytes is the size of a pointer, which is what sizeof gives for an array parameter"))
            .rooted_in(buffer.allocated())
            .help("give glBufferData the number of elements times the size of one")
    } else if unit > 1 && needed.div_ceil(unit) == size {
        diagnosis
            .note(format!("{size} is the number of values, not their size in bytes, which is {needed}"))
            .rooted_in(buffer.allocated())
            .help(format!("multiply the size given to glBufferData by {unit}"))
    } else {
        diagnosis
    }
}

/// Reading past a buffer is undefined, unless the context was made robust.
pub(super) fn overrun(draw: &Draw, message: String) -> Diagnosis {
    let diagnosis = Diagnosis::new(message).about(draw.input_subject());
    if draw.is_robust() { diagnosis.severity(Severity::Warning).tried(Trial::writes()) } else { diagnosis }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn interleaved_arrays_overlap_only_with_a_wrong_stride() {
        let vec3 =
            |offset, stride| Attribute { size: 3, component_type: GL_FLOAT, offset, stride, ..Attribute::default() };
        assert!(!overlap(&vec3(0, 24), &vec3(12, 24), 3));
        assert!(!overlap(&vec3(0, 12), &vec3(36, 12), 3));
        assert!(overlap(&vec3(0, 12), &vec3(12, 24), 3));
        assert!(overlap(&vec3(0, 24), &vec3(8, 24), 1));
    }
}
