use super::operands::INDEXED_BINDS;
use crate::rules::prelude::*;

rule! {
    /// `glBindBufferBase` or `glBindBufferRange` is given a target that has no numbered binding points.
    ///
    /// Only uniform, shader storage, atomic counter and transform feedback buffers have them. A buffer has no fixed
    /// kind, so one that holds vertices can be bound to any of these.
    ///
    /// ## Fix
    /// Name the target through which the shader reaches the buffer.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint particles = buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glBindBufferBase(GL_ARRAY_BUFFER, 0, particles);
    /// +glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, particles);
    /// ```
    /// > GL_ARRAY_BUFFER has no numbered binding points
    "buffer-target-not-indexed": Error,
    OnFailure(INDEXED_BINDS, &[GL_INVALID_ENUM], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let indexed = [GL_UNIFORM_BUFFER, GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER];
    let target = failure.call.uint(Arg::Target).filter(|target| !indexed.contains(target))?;
    crate::state::buffer_binding_name(target)?;
    let offered = indexed.into_iter().filter(|&target| failure.profile().offers_enum(target)).map(name);
    let message = format!("{} has no numbered binding points for {} to use", name(target), failure.call.name());
    Some(Diagnosis::new(message).help(format!("pass {}, or call glBindBuffer", listed(offered, "or"))))
}
