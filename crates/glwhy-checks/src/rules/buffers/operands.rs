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

pub(super) const INDEXED_BINDS: &[Family] =
    &[Family::BindBufferBase, Family::BindBufferRange, Family::BindBuffersBase, Family::BindBuffersRange];

pub(super) struct Operand<'a> {
    pub buffer: Buffer<'a>,
    /// The offset and length, where the call gives them.
    pub range: Option<(i64, i64)>,
    /// What the call does to them, such as "writes".
    pub verb: &'static str,
}

pub(super) fn operands<'a>(failure: &Failure<'a>) -> Vec<Operand<'a>> {
    let call = &failure.call;
    let range = |offset| call.int(offset).zip(call.int([Arg::Size, Arg::Length]));
    if call.family() == Family::CopyBufferSubData {
        let side = |name, target, offset, verb| {
            let name = call.uint(name).or_else(|| failure.buffer_binding(call.uint(target)?))?;
            Some(Operand { buffer: failure.buffer(name)?, range: range(offset), verb })
        };
        let source = side(Arg::ReadBuffer, Arg::ReadTarget, Arg::ReadOffset, "reads");
        return source
            .into_iter()
            .chain(side(Arg::WriteBuffer, Arg::WriteTarget, Arg::WriteOffset, "writes"))
            .collect();
    }
    let verb = match call.family() {
        Family::BufferSubData => "writes",
        Family::GetBufferSubData => "reads",
        Family::MapBuffer | Family::MapBufferRange => "maps",
        Family::ClearBufferData | Family::ClearBufferSubData => "clears",
        _ => "uses",
    };
    failure.buffer_of(call).map(|buffer| Operand { buffer, range: range(Arg::Offset), verb }).into_iter().collect()
}

/// The direct forms for transform feedback name no target.
pub(super) fn indexed_target(call: &Call) -> u32 {
    call.uint(Arg::Target).unwrap_or(GL_TRANSFORM_FEEDBACK_BUFFER)
}

/// The offset and size of each range that a call binds, leaving out those that unbind.
pub(super) fn bound_ranges(failure: &Failure) -> Option<Vec<(i64, i64)>> {
    let call = &failure.call;
    let Some(buffers) = call.pointer(Arg::Buffers) else {
        return (call.uint(Arg::Buffer)? != 0).then_some(vec![(call.int(Arg::Offset)?, call.int(Arg::Size)?)]);
    };
    let count = usize::try_from(call.int(Arg::Count)?).ok()?.min(1024);
    let offsets = failure.sizes_at(call.pointer(Arg::Offsets)?, count)?;
    let ranges = offsets.into_iter().zip(failure.sizes_at(call.pointer(Arg::Sizes)?, count)?);
    Some(ranges.zip(failure.uints_at(buffers, count)?).filter(|(_, name)| *name != 0).map(|(range, _)| range).collect())
}
