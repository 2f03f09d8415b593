//! What the draws and dispatches that are looked at write, besides colours.

use crate::base::call::InterceptedCall;
use crate::tracker::Tracker;
use glwhy_checks::Draw;
use glwhy_gl::Func;
use glwhy_gl::consts::*;

/// The objects whose writes are remembered. Past this the record starts afresh, which can only hide a finding.
const MAX_WRITTEN: usize = 4096;

/// Call this once the draw has run.
#[cold]
pub fn record_draw_writes(tracker: &mut Tracker, intercepted: &InterceptedCall) {
    let has_barriers = tracker.gl.has(Func::MemoryBarrier);
    let (writes, buffers) = tracker.view(|view| {
        let draw = Draw::new(view, intercepted.call);
        let buffers = [(GL_DEPTH_BUFFER_BIT, draw.writes_depth()), (GL_STENCIL_BUFFER_BIT, draw.writes_stencil())];
        let buffers = buffers.map(|(bit, is_written)| is_written.then(|| (draw.framebuffer().name, bit)));
        (if has_barriers { draw.shader_writes() } else { Vec::new() }, buffers)
    });
    if tracker.history.written_buffers.len() >= MAX_WRITTEN {
        tracker.history.written_buffers.clear();
    }
    tracker.history.written_buffers.extend(buffers.into_iter().flatten());
    let (past, known) = (tracker.past_of(intercepted), &mut tracker.history.shader_writes);
    if known.len() >= MAX_WRITTEN {
        known.clear();
    }
    known.extend(writes.into_iter().map(|(object, write)| (object, (past.clone(), write))));
}
