//! The buffers that a call acts on, and the bytes of each.

use crate::rules::prelude::*;
use crate::state::Buffer;

/// The calls that act on a buffer's storage.
pub(super) const STORAGE_USERS: &[Family] = &[
    Family::BufferSubData,
    Family::GetBufferSubData,
    Family::CopyBufferSubData,
    Family::ClearBufferData,
    Family::ClearBufferSubData,
    Family::InvalidateBufferData,
    Family::InvalidateBufferSubData,
    Family::MapBuffer,
    Family::MapBufferRange,
    Family::TexBuffer,
];

pub(super) struct Operand<'a> {
    pub buffer: Buffer<'a>,
    /// The offset and length, where the call gives them.
    pub range: Option<(i64, i64)>,
    /// What the call does to them, such as "writes".
    pub verb: &'static str,
}

pub(super) fn operands<'a>(failure: &Failure<'a>) -> Vec<Operand<'a>> {
    let call = &failure.call;
    let range = |offset| call.int(offset).zip(call.int("size|length"));
    if call.family() == Family::CopyBufferSubData {
        let side = |name, target, offset, verb| {
            let name = call.uint(name).or_else(|| failure.buffer_binding(call.uint(target)?))?;
            Some(Operand { buffer: failure.buffer(name)?, range: range(offset), verb })
        };
        let source = side("readBuffer", "readTarget", "readOffset", "reads");
        return source.into_iter().chain(side("writeBuffer", "writeTarget", "writeOffset", "writes")).collect();
    }
    let verb = match call.family() {
        Family::BufferSubData => "writes",
        Family::GetBufferSubData => "reads",
        Family::MapBuffer | Family::MapBufferRange => "maps",
        Family::ClearBufferData | Family::ClearBufferSubData => "clears",
        _ => "uses",
    };
    failure.buffer_of(call).map(|buffer| Operand { buffer, range: range("offset"), verb }).into_iter().collect()
}

/// The calls that bind a buffer to a numbered binding point.
pub(super) const INDEXED_BINDS: &[Family] = &[
    Family::BindBufferBase,
    Family::BindBufferRange,
    Family::BindBuffersBase,
    Family::BindBuffersRange,
    Family::TransformFeedbackBufferBase,
    Family::TransformFeedbackBufferRange,
];

/// The direct forms for transform feedback name no target.
pub(super) fn indexed_target(call: &Call) -> u32 {
    call.uint("target").unwrap_or(GL_TRANSFORM_FEEDBACK_BUFFER)
}

/// The limit on the binding points of a target that has them.
pub(super) fn binding_limit(target: u32) -> Option<u32> {
    Some(match target {
        GL_UNIFORM_BUFFER => GL_MAX_UNIFORM_BUFFER_BINDINGS,
        GL_SHADER_STORAGE_BUFFER => GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS,
        GL_ATOMIC_COUNTER_BUFFER => GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS,
        GL_TRANSFORM_FEEDBACK_BUFFER => GL_MAX_TRANSFORM_FEEDBACK_BUFFERS,
        _ => return None,
    })
}

/// The offset and size of each range that a call binds, leaving out those that unbind.
pub(super) fn bound_ranges(failure: &Failure) -> Option<Vec<(i64, i64)>> {
    let call = &failure.call;
    let Some(buffers) = call.pointer("buffers") else {
        return (call.uint("buffer")? != 0).then_some(vec![(call.int("offset")?, call.int("size")?)]);
    };
    let count = usize::try_from(call.int("count")?).ok()?.min(1024);
    let offsets = failure.sizes_at(call.pointer("offsets")?, count)?;
    let ranges = offsets.into_iter().zip(failure.sizes_at(call.pointer("sizes")?, count)?);
    Some(ranges.zip(failure.uints_at(buffers, count)?).filter(|(_, name)| *name != 0).map(|(range, _)| range).collect())
}
