use crate::rules::prelude::*;

rule! {
    /// A buffer that `glBufferStorage` allocated is allocated again.
    ///
    /// Such storage is immutable: its size and flags are fixed for the buffer's life, so it can be neither resized nor
    /// orphaned.
    ///
    /// ## Fix
    /// Change the contents with `glBufferSubData` or a mapping. For another size, make a new buffer.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint points;
    ///  glCreateBuffers(1, &points);
    ///  glNamedBufferStorage(points, 8, NULL, GL_DYNAMIC_STORAGE_BIT);
    /// -glNamedBufferData(points, 8, (float[]){0, 1}, GL_DYNAMIC_DRAW);
    /// +glNamedBufferSubData(points, 0, 8, (float[]){0, 1});
    /// ```
    /// > buffer 1 already has immutable storage, so glNamedBufferData cannot allocate it again
    "buffer-storage-immutable": Error,
    OnFailure(&[Family::BufferData, Family::BufferStorage], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let buffer = failure.buffer_of(&failure.call)?;
    buffer.storage_flags()?;
    let message =
        format!("{buffer} already has immutable storage, so {} cannot allocate it again", failure.call.name());
    let diagnosis = Diagnosis::new(message).related(
        buffer.allocated(),
        format!("glBufferStorage fixed its size at {} here", counted(buffer.size()?, "byte")),
    );
    let diagnosis = diagnosis.help("update it with glBufferSubData, or make a new buffer for a new size");
    Some(failure.why_set_up_again(ObjectKind::Buffer, buffer.name, &failure.call, diagnosis))
}
