use super::operands::INDEXED_BINDS;
use crate::rules::bounds::*;
use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A buffer is bound to a binding point that the driver does not have.
    ///
    /// Binding points are small numbers that the program chooses. A value of 4294967295 is `GL_INVALID_INDEX`, or -1,
    /// from a lookup that found nothing.
    ///
    /// ## Fix
    /// Count binding points from 0, and give the block the same number.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint lights = buffer(GL_UNIFORM_BUFFER, 64, NULL);
    /// -glBindBufferBase(GL_UNIFORM_BUFFER, 1000, lights);
    /// +glBindBufferBase(GL_UNIFORM_BUFFER, 1, lights);
    /// ```
    /// > glBindBufferBase uses binding point 1000 of GL_UNIFORM_BUFFER
    "buffer-binding-too-high": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], check),
    OnFailure(&[F::BindBuffersBase, F::BindBuffersRange], &[GL_INVALID_OPERATION], check),
}

const fn binding_points(limit: u32) -> Row {
    argument(INDEXED_BINDS, &[Arg::Index, Arg::First], Numbers("binding point", limit))
}

rows! {
    binding_points(GL_MAX_UNIFORM_BUFFER_BINDINGS).when(Arg::Target, |it| it == GL_UNIFORM_BUFFER),
    binding_points(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS).when(Arg::Target, |it| it == GL_SHADER_STORAGE_BUFFER),
    binding_points(GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS).when(Arg::Target, |it| it == GL_ATOMIC_COUNTER_BUFFER),
    binding_points(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS).when(Arg::Target, |it| it == GL_TRANSFORM_FEEDBACK_BUFFER),
    argument(
        &[F::TransformFeedbackBufferBase, F::TransformFeedbackBufferRange],
        &[Arg::Index],
        Numbers("binding point", GL_MAX_TRANSFORM_FEEDBACK_BUFFERS),
    ),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let Breach { value, diagnosis, .. } = first_breach(failure, ROWS)?;
    let lookups = [F::GetUniformBlockIndex, F::GetProgramResourceIndex, F::GetUniformLocation];
    let failed = lookups.iter().find_map(|family| failure.history.failed_lookups.get(family));
    Some(match failed.filter(|_| value == i64::from(GL_INVALID_INDEX)) {
        Some((_, lookup)) => {
            diagnosis.related(&lookup.past, format!("`{}` was not found here, which gives that value", lookup.name))
        }
        None => diagnosis,
    })
}
