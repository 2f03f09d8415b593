use super::operands::{INDEXED_BINDS, binding_limit, indexed_target};
use crate::rules::prelude::*;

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
    OnFailure(INDEXED_BINDS, &[GL_INVALID_VALUE], check),
    OnFailure(&[Family::BindBuffersBase, Family::BindBuffersRange], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let target = indexed_target(call);
    let limit = match binding_limit(target)? {
        // Before GL 4.0 each captured variable has at most one buffer.
        GL_MAX_TRANSFORM_FEEDBACK_BUFFERS if failure.int(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS).is_none() => {
            GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS
        }
        limit => limit,
    };
    let last = call.int("index|first")? + call.int("count").unwrap_or(1) - 1;
    let most = failure.int(limit).filter(|&most| last >= most.into())?;
    let message =
        format!("{} uses binding point {last} of {}, but {} is {most}", call.name(), name(target), name(limit));
    let diagnosis = Diagnosis::new(message).help(format!("use a binding point below {most}"));
    let lookups = [Family::GetUniformBlockIndex, Family::GetProgramResourceIndex, Family::GetUniformLocation];
    let failed = lookups.iter().find_map(|family| failure.history.failed_lookups.get(family));
    Some(match failed.filter(|_| last == i64::from(GL_INVALID_INDEX)) {
        Some((_, lookup)) => {
            diagnosis.related(&lookup.past, format!("`{}` was not found here, which gives that value", lookup.name))
        }
        None => diagnosis,
    })
}
