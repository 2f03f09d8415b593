use crate::rules::prelude::*;

rule! {
    /// A draw is made with no program in use.
    ///
    /// The core profile and OpenGL ES have no built-in shaders, so the result is undefined. Most drivers draw nothing
    /// and raise no error.
    ///
    /// ## Fix
    /// Call `glUseProgram` with a linked program before the draw.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = program(VERTEX, FRAGMENT);
    /// +glUseProgram(made);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > glDrawArrays draws with no program in use
    "draw-without-program": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let needs_program = draw.profile().is_core() || draw.profile().es(2, 0);
    if !needs_program || draw.program().is_some() || draw.uint(GL_CURRENT_PROGRAM)? != 0 || draw.pipeline().is_some() {
        return None;
    }
    if draw.decoded().is_some_and(|it| it.is_whole && it.live_batches().next().is_none()) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("{} draws with no program in use", draw.call.name()))
        .note(format!("{} has no built-in shaders, so the result is undefined", draw.profile()))
        .help("call glUseProgram before the draw");
    Some(draw.explain_no_program(diagnosis))
}
