//! What the draws and dispatches that are looked at let their shaders write.

use super::Stamp;
use crate::context::Context;
use crate::intercept::Live;
use glwhy_checks::Draw;
use glwhy_gl::Func;

/// The objects whose writes are remembered. Past this the record starts afresh, which can only hide a finding.
const MAX_WRITTEN: usize = 4096;

/// Call this once the draw has run.
#[cold]
pub(crate) fn record_shader_writes(context: &mut Context, live: &Live) {
    if !context.gl.has(Func::MemoryBarrier) {
        return;
    }
    let writes = context.view(|view, _| Draw::new(view, live.call).shader_writes());
    let (stamp, known) = (Stamp::of(context, live), &mut context.history.shader_writes);
    if known.len() >= MAX_WRITTEN {
        known.clear();
    }
    known.extend(writes.into_iter().map(|(object, write)| (object, (stamp.past(), write))));
}
