use super::feedback::{Phase, begin, phase};
use crate::rules::prelude::*;

rule! {
    /// Transform feedback is resumed with another program than the one it was begun with.
    ///
    /// Any program may be used while it is paused, but the first one must be in use again before it goes on.
    ///
    /// ## Fix
    /// Call `glUseProgram` with the capturing program before `glResumeTransformFeedback`.
    ///
    /// ## Example
    /// ```diff core45
    ///  const char *captured = "uv";
    ///  GLuint drawing = use(VERTEX, FRAGMENT);
    ///  glTransformFeedbackVaryings(drawing, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    ///  glLinkProgram(drawing);
    ///  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_ARRAY_BUFFER, 64, NULL));
    ///  glBeginTransformFeedback(GL_POINTS);
    ///  glPauseTransformFeedback();
    ///  use_plain();
    /// +glUseProgram(drawing);
    ///  glResumeTransformFeedback();
    /// ```
    /// > transform feedback cannot resume: the program was changed after it began
    "feedback-program-changed": Error,
    OnFailure(&[Family::ResumeTransformFeedback], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let begin = begin(failure).filter(|_| phase(failure) == Phase::Paused)?;
    let changes = [Family::UseProgram, Family::BindProgramPipeline, Family::UseProgramStages];
    let change = failure.history.last_of(&changes).filter(|change| change.is_after(begin))?;
    Some(
        Diagnosis::new("transform feedback cannot resume: the program was changed after it began")
            .related(begin, "begun here")
            .related(change, "the program was changed here")
            .help("use the capturing program again before resuming"),
    )
}
