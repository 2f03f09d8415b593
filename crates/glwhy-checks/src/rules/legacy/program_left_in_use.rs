use crate::evidence::{Comparison, MATRIX_CALLS};
use crate::rules::prelude::*;
use glwhy_gl::Api;

rule! {
    /// A draw is set up for fixed function while a shader program is still in use, and so does not show.
    ///
    /// A program replaces the fixed-function pipeline until `glUseProgram(0)`. One that does not read the built-in matrices
    /// ignores `glOrtho` and its like. It is reported where the draw covers no pixel, and would without the program.
    ///
    /// ## Fix
    /// Call `glUseProgram(0)` before code that uses fixed function, such as an older user interface.
    ///
    /// ## Example
    /// ```diff compat21
    ///  use_plain();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// +glUseProgram(0);
    ///  glOrtho(0, SIZE, 0, SIZE, -1, 1);
    ///  glRectf(4, 4, 40, 20);
    /// ```
    /// > this draw is set up for fixed function, but program 1 is still in use
    "program-left-in-use": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let program = draw.program().filter(|_| draw.profile().api == Api::Compatibility)?;
    let used = draw.history.set(Setting::Program)?;
    let matrix = [draw.history.last_of(MATRIX_CALLS), draw.history.last_of(&[Family::Ortho, Family::Frustum])];
    let matrix = matrix.into_iter().flatten().max_by_key(|past| past.order).filter(|past| past.is_after(used))?;
    let is_fixed = match draw.call.family() {
        Family::Begin | Family::Rect => true,
        _ => {
            draw.history.last(Family::VertexPointer).is_some_and(|it| it.is_after(used))
                && draw.is_enabled(GL_VERTEX_ARRAY)
        }
    };
    // A program that gets uniforms after the matrices were made is meant for this draw.
    let is_served = draw.history.last(Family::Uniform).is_some_and(|set| set.is_after(matrix));
    if !is_fixed || is_served || draw.facts_of(glwhy_glsl::ShaderStage::Vertex).is_none() || draw.uses_fixed_matrices()
    {
        return None;
    }
    let is_revealed = |it: &Comparison| if it.as_is.pixels == 0 { it.changed.pixels } else { 0 };
    let trial = Trial::of([Change::NoProgram]).at_stake(is_revealed).saying("with no program");
    Some(
        Diagnosis::new(format!(
            "this draw is set up for fixed function, but {program} is still in use, so it does not show"
        ))
        .caused_by(used, "put in use here")
        .related(matrix, "its vertex shader ignores this matrix")
        .about(draw.input_subject())
        .help("call glUseProgram(0) before this draw")
        .tried(trial.untried(Untried::Dropped)),
    )
}
