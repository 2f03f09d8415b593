use crate::rules::prelude::*;

rule! {
    /// The list given to `glTransformFeedbackVaryings` misuses `gl_NextBuffer` or `gl_SkipComponents`.
    ///
    /// These names lay out interleaved buffers, so they need `GL_INTERLEAVED_ATTRIBS`. Each `gl_NextBuffer` starts
    /// another buffer, and the driver has only so many.
    ///
    /// ## Fix
    /// Pass `GL_INTERLEAVED_ATTRIBS`, and use fewer buffers than `GL_MAX_TRANSFORM_FEEDBACK_BUFFERS`.
    ///
    /// ## Example
    /// ```diff core45
    ///  const char *captured[] = {"uv", "gl_NextBuffer", "gl_Position"};
    /// -glTransformFeedbackVaryings(glCreateProgram(), 3, captured, GL_SEPARATE_ATTRIBS);
    /// +glTransformFeedbackVaryings(glCreateProgram(), 3, captured, GL_INTERLEAVED_ATTRIBS);
    /// ```
    /// > `gl_NextBuffer` cannot be used with GL_SEPARATE_ATTRIBS
    "bad-feedback-varyings": Error,
    OnFailure(&[Family::TransformFeedbackVaryings], &[GL_INVALID_OPERATION], check),
}

/// The most names that are read.
const MAX_NAMES: u32 = 256;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let addresses = failure.sizes_at(call.pointer(Arg::Varyings)?, call.uint(Arg::Count)?.min(MAX_NAMES) as usize)?;
    let names: Vec<String> = addresses.into_iter().filter_map(|address| failure.text_at(address as u64)).collect();
    if call.uint(Arg::BufferMode)? == GL_SEPARATE_ATTRIBS {
        let marker = names.iter().find(|name| *name == "gl_NextBuffer" || name.starts_with("gl_SkipComponents"))?;
        let message = format!("`{marker}` cannot be used with GL_SEPARATE_ATTRIBS in {}", call.name());
        return Some(Diagnosis::new(message).help("pass GL_INTERLEAVED_ATTRIBS"));
    }
    let buffers = 1 + names.iter().filter(|name| *name == "gl_NextBuffer").count();
    let limit = failure.uint(GL_MAX_TRANSFORM_FEEDBACK_BUFFERS).filter(|&limit| buffers > limit as usize)?;
    let message =
        format!("`gl_NextBuffer` asks for {buffers} buffers, but GL_MAX_TRANSFORM_FEEDBACK_BUFFERS is {limit}");
    Some(Diagnosis::new(message).help("capture into fewer buffers"))
}
