use super::operands::{bound_ranges, indexed_target};
use crate::rules::prelude::*;

rule! {
    /// A range of a buffer is bound at an offset that the driver does not allow.
    ///
    /// Uniform, storage and texture buffer ranges must start at a multiple of an alignment that differs between drivers,
    /// often 256 bytes. Atomic counter and transform feedback ranges must start at a multiple of 4.
    ///
    /// ## Fix
    /// Ask for the alignment with `glGetIntegerv`, and pad each block's data up to it.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint objects = buffer(GL_UNIFORM_BUFFER, 1024, NULL);
    ///  GLint step = 20;
    /// +GLint alignment;
    /// +glGetIntegerv(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT, &alignment);
    /// +step = (step + alignment - 1) / alignment * alignment;
    ///  glBindBufferRange(GL_UNIFORM_BUFFER, 0, objects, step, 20);
    /// ```
    /// > the offset 20 in glBindBufferRange is not a multiple of GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT
    "buffer-offset-misaligned": Error,
    OnFailure(FAMILIES, &[GL_INVALID_VALUE], check),
}

const FAMILIES: &[Family] =
    &[Family::BindBufferRange, Family::BindBuffersRange, Family::TransformFeedbackBufferRange, Family::TexBuffer];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let target = if call.family() == Family::TexBuffer { GL_TEXTURE_BUFFER } else { indexed_target(call) };
    let limit = match target {
        GL_UNIFORM_BUFFER => Some(GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT),
        GL_SHADER_STORAGE_BUFFER => Some(GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT),
        GL_TEXTURE_BUFFER => Some(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT),
        _ => None,
    };
    let step = i64::from(limit.map_or(Some(4), |limit| failure.int(limit)).filter(|&step| step > 0)?);
    let (what, value) = bound_ranges(failure)?.into_iter().find_map(|(offset, size)| {
        let has_odd_size = target == GL_TRANSFORM_FEEDBACK_BUFFER && size % step != 0;
        (offset % step != 0).then_some(("offset", offset)).or(has_odd_size.then_some(("size", size)))
    })?;
    let alignment = match limit {
        Some(limit) => format!("{}, which is {step} on this driver", name(limit)),
        None => format!("4, as {} needs", name(target)),
    };
    let message = format!("the {what} {value} in {} is not a multiple of {alignment}", call.name());
    let next = (value / step + 1).saturating_mul(step);
    (value > 0).then(|| Diagnosis::new(message).help(format!("pad the data so that the {what} is {next}")))
}
