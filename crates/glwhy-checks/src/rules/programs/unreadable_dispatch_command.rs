use crate::rules::prelude::*;

rule! {
    /// `glDispatchComputeIndirect` cannot read its three group counts.
    ///
    /// It takes 12 bytes from the buffer bound to `GL_DISPATCH_INDIRECT_BUFFER`, at an offset that is a multiple of 4.
    /// The buffer must not be mapped.
    ///
    /// ## Fix
    /// Bind the buffer to `GL_DISPATCH_INDIRECT_BUFFER`, and pass the command's offset in bytes.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 1) in; void main() {}");
    ///  GLuint groups[] = {1, 1, 1};
    /// -buffer(GL_DRAW_INDIRECT_BUFFER, sizeof groups, groups);
    /// +buffer(GL_DISPATCH_INDIRECT_BUFFER, sizeof groups, groups);
    ///  glDispatchComputeIndirect(0);
    /// ```
    /// > glDispatchComputeIndirect cannot read its command: no buffer is bound to GL_DISPATCH_INDIRECT_BUFFER
    ///
    /// ```diff core45
    ///  use_compute("#version 450\n layout(local_size_x = 1) in; void main() {}");
    ///  GLuint groups[] = {1, 1, 1};
    ///  buffer(GL_DISPATCH_INDIRECT_BUFFER, sizeof groups, groups);
    /// -glDispatchComputeIndirect(sizeof groups);
    /// +glDispatchComputeIndirect(0);
    /// ```
    /// > it takes 12 bytes at offset 12, but buffer 1 holds 12 bytes
    "unreadable-dispatch-command": Error,
    OnFailure(&[Family::DispatchCompute], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let offset = u64::try_from(failure.call.int(Arg::Indirect)?).ok()?;
    let because = |reason: String| Diagnosis::new(format!("{} cannot read its command: {reason}", failure.call.name()));
    if failure.error == GL_INVALID_VALUE {
        let diagnosis = because(format!("the offset {offset} is not a multiple of 4")).help("give the offset in bytes");
        return (offset % 4 != 0).then_some(diagnosis);
    }
    let Some(buffer) = failure.bound_buffer(GL_DISPATCH_INDIRECT_BUFFER) else {
        let other = failure.bound_buffer(GL_DRAW_INDIRECT_BUFFER);
        return Some(
            because("no buffer is bound to GL_DISPATCH_INDIRECT_BUFFER".into())
                .note_if(other.map(|it| format!("{it} is bound to GL_DRAW_INDIRECT_BUFFER, which only draws read")))
                .related(failure.history.set(Setting::Buffer(GL_DISPATCH_INDIRECT_BUFFER)), "last bound here")
                .help("bind the buffer to GL_DISPATCH_INDIRECT_BUFFER"),
        );
    };
    let size = buffer.size()?;
    if offset + 12 > size {
        return Some(
            because(format!("it takes 12 bytes at offset {offset}, but {buffer} holds {}", counted(size, "byte")))
                .related(buffer.history().and_then(|it| it.allocated.as_ref()), "allocated here")
                .about(Subject::Storage(ObjectKind::Buffer, buffer.name))
                .help("store three GLuint counts, and pass their offset in bytes"),
        );
    }
    let is_persistent = buffer.parameter(GL_BUFFER_ACCESS_FLAGS)? as u32 & GL_MAP_PERSISTENT_BIT != 0;
    (buffer.is_mapped() && !is_persistent).then(|| because(format!("{buffer} is mapped")).help("unmap it first"))
}
