use crate::rules::prelude::*;

rule! {
    /// A buffer that is not mapped is unmapped or flushed.
    ///
    /// `glUnmapBuffer` acts on the buffer that is bound at that moment, which may no longer be the one that was mapped.
    /// `glBufferData` ends a mapping too.
    ///
    /// ## Fix
    /// Unmap once for each mapping that succeeded, with the same buffer bound.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint points = buffer(GL_ARRAY_BUFFER, 64, NULL);
    ///  glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// +glBindBuffer(GL_ARRAY_BUFFER, points);
    ///  glUnmapBuffer(GL_ARRAY_BUFFER);
    /// ```
    /// > glUnmapBuffer acts on buffer 2, which is not mapped
    "buffer-not-mapped": Error,
    OnFailure(&[Family::UnmapBuffer, Family::FlushMappedBufferRange], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let buffer = failure.buffer_of(&failure.call).filter(|buffer| buffer.parameter(GL_BUFFER_MAPPED) == Some(0))?;
    let diagnosis = Diagnosis::new(format!("{} acts on {buffer}, which is not mapped", failure.call.name()))
        .about(Subject::Call(Family::MapBuffer))
        .about(Subject::Call(Family::MapBufferRange))
        .help("make the call only between a mapping that succeeded and its end, on the same buffer");
    let mapped = buffer.mapped_by();
    let since_mapping = |past: &&Past| mapped.is_some_and(|mapped| past.is_after(mapped));
    let unmapped = buffer.history().and_then(|object| object.last(Family::UnmapBuffer)).filter(since_mapping);
    let reallocated = buffer.allocated().filter(|past| unmapped.is_none() && since_mapping(past));
    let last_map = failure.history.last_of(&[Family::MapBuffer, Family::MapBufferRange]);
    let other = last_map.filter(|last| mapped.is_none_or(|mapped| last.is_after(mapped)));
    let target = failure.call.uint(Arg::Target).filter(|_| other.is_some());
    Some(
        diagnosis
            .related(unmapped, "already unmapped here")
            .related(reallocated, "allocating it again here ended the mapping")
            .related(other, "another buffer was mapped here")
            .related(
                target.and_then(|target| failure.history.set(Setting::Buffer(target))),
                format!("{buffer} bound here"),
            ),
    )
}
