//! What each call does to a buffer's bytes.

use crate::base::memory::accepted;
use glwhy_checks::Call;
use glwhy_checks::history::{BufferHistory, Mapping, Uses};
use glwhy_gl::consts::*;
use glwhy_gl::{Arg, Family};
use std::ops::Range;

/// Notes the use that a target stands for.
pub fn note_target(uses: &mut Uses, target: u32) {
    uses.vertices |= target == GL_ARRAY_BUFFER;
    uses.indices |= target == GL_ELEMENT_ARRAY_BUFFER;
    uses.uniforms |= target == GL_UNIFORM_BUFFER;
    uses.pixels |= matches!(target, GL_PIXEL_UNPACK_BUFFER | GL_TEXTURE_BUFFER);
}

/// The part of a buffer that a call writes or maps. Where it names no size, that has no end.
pub fn bytes_named_by(call: &Call) -> Range<u64> {
    let offset = call.int([Arg::WriteOffset, Arg::Offset]).unwrap_or(0) as u64;
    offset..call.int([Arg::Size, Arg::Length]).map_or(u64::MAX, |size| offset.saturating_add(size as u64))
}

/// `call` has just succeeded.
pub fn record(buffer: &mut BufferHistory, call: &Call) {
    use Family::*;
    let (range, size) = (bytes_named_by(call), call.int([Arg::Size, Arg::Length]));
    // SAFETY: it is asked for only where the driver has just read `size` bytes there.
    let data =
        || call.pointer(Arg::Data).filter(|&data| data != 0).zip(size).map(|(at, size)| unsafe { accepted(at, size) });
    let access = || call.uint(Arg::Access).unwrap_or(0);
    match call.family() {
        BufferData | BufferStorage => buffer.allocate(range.end, data()),
        BufferSubData => buffer.upload(range.start, data().unwrap_or_default()),
        ClearBufferData | ClearBufferSubData | CopyBufferSubData => buffer.write_unknown(range),
        MapBufferRange if access() & GL_MAP_PERSISTENT_BIT != 0 => _ = buffer.open_to_unseen_writes(),
        family @ (MapBuffer | MapBufferRange) => {
            buffer.is_locked = true;
            if if family == MapBuffer { access() != GL_READ_ONLY } else { access() & GL_MAP_WRITE_BIT != 0 } {
                let is_flushed_in_part = family == MapBufferRange && access() & GL_MAP_FLUSH_EXPLICIT_BIT != 0;
                buffer.map(Mapping { address: call.result, bytes: range, is_flushed_in_part });
            }
        }
        UnmapBuffer => {
            buffer.is_locked = false;
            buffer.end_mapping(None);
        }
        _ => {}
    }
}
