use super::prelude::*;

rule! {
    /// A draw runs with `GL_RASTERIZER_DISCARD` on, and nothing captures its vertices.
    ///
    /// The switch throws away every primitive, and every clear too. It is meant for transform feedback.
    ///
    /// ## Fix
    /// Call `glDisable(GL_RASTERIZER_DISCARD)` when the feedback pass ends.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glEnable(GL_RASTERIZER_DISCARD);
    /// +glDisable(GL_RASTERIZER_DISCARD);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > GL_RASTERIZER_DISCARD is on, so this draw is thrown away before it makes any fragment
    "rasterizer-discard-on": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::RasterizerDiscard && !probed.has_hidden_output())?;
    Diagnosis::new("GL_RASTERIZER_DISCARD is on, so this draw is thrown away before it makes any fragment")
        .note("no transform feedback is active, so the draw has no effect at all")
        .related(probed.switched(GL_RASTERIZER_DISCARD), "enabled here")
        .label("0 pixels")
        .help("call glDisable(GL_RASTERIZER_DISCARD) after the transform feedback pass")
        .about(Subject::Topic("rasterizer discard", 0))
        .about(Subject::Call(Family::UseProgram))
        .on(Grounds::Specific)
}
