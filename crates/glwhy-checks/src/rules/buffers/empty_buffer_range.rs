use super::operands::bound_ranges;
use crate::rules::prelude::*;

rule! {
    /// A buffer is mapped, bound or given immutable storage with a size of 0.
    ///
    /// These calls refuse an empty range. The usual source is a list that happens to be empty.
    ///
    /// ## Fix
    /// Skip the call when there is no data. To bind a whole buffer, call `glBindBufferBase`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint lights = buffer(GL_UNIFORM_BUFFER, 64, NULL);
    /// -glBindBufferRange(GL_UNIFORM_BUFFER, 0, lights, 0, 0);
    /// +glBindBufferBase(GL_UNIFORM_BUFFER, 0, lights);
    /// ```
    /// > glBindBufferRange is given a size of 0, but needs at least one byte
    ///
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    ///  int sprites = 0;
    /// +if (sprites > 0)
    ///      glMapBufferRange(GL_ARRAY_BUFFER, 0, sprites * 16, GL_MAP_WRITE_BIT);
    /// ```
    /// > glMapBufferRange is given a size of 0
    "empty-buffer-range": Error,
    OnFailure(&[Family::MapBufferRange], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
    OnFailure(FAMILIES, &[GL_INVALID_VALUE], check),
}

const FAMILIES: &[Family] = &[
    Family::BufferStorage,
    Family::BindBufferRange,
    Family::BindBuffersRange,
    Family::TransformFeedbackBufferRange,
    Family::TexBuffer,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let size = match call.family() {
        Family::MapBufferRange | Family::BufferStorage => {
            call.int([Arg::Size, Arg::Length]).filter(|&size| size == 0)?
        }
        _ => bound_ranges(failure)?.into_iter().map(|(_, size)| size).find(|&size| size <= 0)?,
    };
    let diagnosis = Diagnosis::new(format!("{} is given a size of {size}, but needs at least one byte", call.name()));
    Some(diagnosis.help("check how the size is computed, and skip the call when there is no data"))
}
