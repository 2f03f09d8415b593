use super::feedback::{captured, source};
use crate::rules::prelude::*;

rule! {
    /// Transform feedback is begun with no buffer on a binding point that it writes to.
    ///
    /// It writes to the indexed binding points, which `glBindBufferBase` and `glBindBufferRange` set. `glBindBuffer`
    /// does not set them. With `GL_SEPARATE_ATTRIBS` each captured output has a point of its own.
    ///
    /// ## Fix
    /// Call `glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, index, buffer)` for each point.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *captured = "uv";
    ///  GLuint drawing = program(VERTEX, FRAGMENT), results = buffer(GL_ARRAY_BUFFER, 64, NULL);
    ///  glTransformFeedbackVaryings(drawing, 1, &captured, GL_INTERLEAVED_ATTRIBS);
    ///  glLinkProgram(drawing);
    ///  glUseProgram(drawing);
    /// -glBindBuffer(GL_TRANSFORM_FEEDBACK_BUFFER, results);
    /// +glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, results);
    ///  glBeginTransformFeedback(GL_POINTS);
    ///  glEndTransformFeedback();
    /// ```
    /// > transform feedback cannot begin: no buffer is bound to its binding point 0
    "feedback-without-buffer": Error,
    OnFailure(&[Family::BeginTransformFeedback], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let program = source(failure)?;
    let names = captured(&program);
    let is_separate = program.parameter(GL_TRANSFORM_FEEDBACK_BUFFER_MODE)? as u32 == GL_SEPARATE_ATTRIBS;
    let points = match is_separate {
        true => program.parameter(GL_TRANSFORM_FEEDBACK_VARYINGS)? as u32,
        false => 1 + names.iter().filter(|name| *name == "gl_NextBuffer").count() as u32,
    };
    let point = (0..points).find(|&point| failure.indexed(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, point) == Some(0))?;
    let plain_bind = failure.history.set(Setting::Buffer(GL_TRANSFORM_FEEDBACK_BUFFER));
    let plain_bind =
        plain_bind.filter(|past| past.func == Func::BindBuffer && past.call().uint(Arg::Buffer) != Some(0));
    let output = names.get(point as usize).filter(|_| is_separate);
    Some(
        Diagnosis::new(format!("transform feedback cannot begin: no buffer is bound to its binding point {point}"))
            .note_if(output.map(|name| format!("with GL_SEPARATE_ATTRIBS, {program} writes `{name}` to that point")))
            .related(plain_bind, "glBindBuffer sets no indexed binding point; glBindBufferBase does")
            .help(format!("call glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, {point}, buffer) first"))
            .about(Subject::Call(Family::BindBufferBase))
            .about(Subject::Call(Family::BindBufferRange)),
    )
}
