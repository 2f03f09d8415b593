use super::calls::is_address;
use crate::rules::prelude::*;

rule! {
    /// An indirect draw has no buffer to read its commands from.
    ///
    /// Commands are read from the buffer that is bound to `GL_DRAW_INDIRECT_BUFFER`, and the pointer is an offset into
    /// it. The forms that read their count from a buffer also need one at `GL_PARAMETER_BUFFER`.
    ///
    /// ## Fix
    /// Put the commands in a buffer, and bind it to that target before the draw.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_plain();
    ///  triangle();
    /// -buffer(GL_SHADER_STORAGE_BUFFER, 16, (GLuint[]){3, 1, 0, 0});
    /// +buffer(GL_DRAW_INDIRECT_BUFFER, 16, (GLuint[]){3, 1, 0, 0});
    ///  glDrawArraysIndirect(GL_TRIANGLES, NULL);
    /// ```
    /// > no buffer is bound to GL_DRAW_INDIRECT_BUFFER, from which glDrawArraysIndirect reads
    "no-indirect-buffer": Error,
    OnFailure(&[Family::DrawArrays, Family::DrawElements], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let pointer = call.pointer(Arg::Indirect)?;
    let counted_by_buffer = call.position(Arg::MaxDrawCount).is_some();
    let may_use_memory = failure.profile().api == glwhy_gl::Api::Compatibility && !counted_by_buffer;
    let needed = [(GL_DRAW_INDIRECT_BUFFER, !may_use_memory), (GL_PARAMETER_BUFFER, counted_by_buffer)];
    let (target, _) =
        needed.into_iter().find(|&(target, needed)| needed && failure.buffer_binding(target) == Some(0))?;
    let client =
        is_address(failure, pointer).then_some("`indirect` points into client memory, but it must be an offset");
    let diagnosis = Diagnosis::new(format!("no buffer is bound to {}, from which {} reads", name(target), call.name()))
        .note_if(client)
        .about(failure.empty_target_subject(target))
        .help(format!("call glBindBuffer({}, buffer) first", name(target)));
    Some(failure.why_no_buffer(target, diagnosis))
}
