use super::feedback::source;
use crate::rules::prelude::*;

rule! {
    /// Transform feedback is begun with no program that captures anything.
    ///
    /// The outputs to capture are named with `glTransformFeedbackVaryings`, and take effect at the next link. The
    /// program must be in use before `glBeginTransformFeedback`.
    ///
    /// ## Fix
    /// Name the outputs, then link, then use the program, then begin.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *captured = "uv";
    ///  GLuint drawing = program(VERTEX, FRAGMENT);
    ///  glTransformFeedbackVaryings(drawing, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    /// +glLinkProgram(drawing);
    ///  glUseProgram(drawing);
    ///  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_ARRAY_BUFFER, 64, NULL));
    ///  glBeginTransformFeedback(GL_POINTS);
    ///  glEndTransformFeedback();
    /// ```
    /// > has no varyings to capture
    "feedback-captures-nothing": Error,
    OnFailure(&[Family::BeginTransformFeedback], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let Some(program) = source(failure) else {
        return Some(
            Diagnosis::new("transform feedback cannot begin: no program is in use")
                .related(failure.history.set(Setting::Program), "the program was last set here")
                .help("call glUseProgram before glBeginTransformFeedback"),
        );
    };
    // Outputs that the shader itself marks for capture are not counted by GL.
    let marks_its_own =
        program.may(|facts| ["xfb_offset", "xfb_buffer", "xfb_stride"].iter().any(|key| facts.has_layout(key)));
    if program.parameter(GL_TRANSFORM_FEEDBACK_VARYINGS)? != 0 && !named_late(&program) || marks_its_own {
        return None;
    }
    let last = |family| program.history().and_then(|object| object.last(family));
    let diagnosis = Diagnosis::new(format!("transform feedback cannot begin: {program} has no varyings to capture"))
        .help("call glTransformFeedbackVaryings before glLinkProgram")
        .about(Subject::Object(ObjectKind::Program, program.name));
    Some(if named_late(&program) {
        diagnosis
            .note("glTransformFeedbackVaryings was called after the link, and takes effect only at the next one")
            .related(last(Family::TransformFeedbackVaryings), "the varyings were named here")
            .related(last(Family::LinkProgram), "last linked here")
    } else {
        diagnosis
            .note("it was linked with no outputs named by glTransformFeedbackVaryings")
            .related(last(Family::LinkProgram), "linked here")
            .related(failure.history.set(Setting::Program), "put in use here")
    })
}

fn named_late(program: &crate::state::Program) -> bool {
    let last = |family| program.history().and_then(|object| object.last(family));
    last(Family::TransformFeedbackVaryings)
        .zip(last(Family::LinkProgram))
        .is_some_and(|(named, link)| named.is_after(link))
}
