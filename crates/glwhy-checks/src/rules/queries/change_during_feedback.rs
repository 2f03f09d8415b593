use super::feedback::{Phase, begin, phase};
use crate::rules::prelude::*;
use Family as F;

rule! {
    /// The program or the buffers of transform feedback are changed while it is active.
    ///
    /// From `glBeginTransformFeedback` to `glEndTransformFeedback` its buffers are fixed, and its program cannot be
    /// linked again. Another program or feedback object can be used only while it is paused.
    ///
    /// ## Fix
    /// Set everything up before `glBeginTransformFeedback`, or end it first.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *captured = "uv";
    ///  GLuint drawing = use(VERTEX, FRAGMENT);
    ///  glTransformFeedbackVaryings(drawing, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    ///  glLinkProgram(drawing);
    ///  glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, buffer(GL_ARRAY_BUFFER, 64, NULL));
    ///  glBeginTransformFeedback(GL_POINTS);
    /// +glEndTransformFeedback();
    ///  glUseProgram(0);
    /// ```
    /// > glUseProgram cannot change the program while transform feedback is active
    "change-during-feedback": Error,
    OnFailure(&[], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let binds_feedback = call.uint(Arg::Target) == Some(GL_TRANSFORM_FEEDBACK_BUFFER);
    let (change, pause_allows) = match call.family() {
        F::UseProgram | F::UseProgramStages | F::BindProgramPipeline => ("change the program", true),
        F::BindTransformFeedback => ("bind another feedback object", true),
        F::BindBufferBase | F::BindBufferRange | F::BindBuffersBase | F::BindBuffersRange if binds_feedback => {
            ("change a feedback buffer", false)
        }
        F::TransformFeedbackBufferBase | F::TransformFeedbackBufferRange => ("change a feedback buffer", false),
        F::Other if call.func() == Func::BindBufferOffsetEXT => ("change a feedback buffer", false),
        F::LinkProgram | F::ProgramBinary => ("link the capturing program again", false),
        F::TransformFeedbackVaryings => ("change what is captured", false),
        F::DeleteTransformFeedbacks => ("delete the feedback object", false),
        _ => return None,
    };
    let phase = phase(failure);
    let help = if pause_allows { "end or pause it first" } else { "call glEndTransformFeedback first" };
    (phase == Phase::Running || phase == Phase::Paused && !pause_allows).then(|| {
        Diagnosis::new(format!("{} cannot {change} while transform feedback is active", call.name()))
            .related(begin(failure), "begun here, and not ended")
            .help(help)
    })
}
