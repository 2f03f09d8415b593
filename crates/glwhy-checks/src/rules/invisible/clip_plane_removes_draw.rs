use super::prelude::*;

rule! {
    /// The window is blank, because a clip plane or clip distance cuts away all of the draw.
    ///
    /// Planes that were enabled for a reflection or a section stay on for later draws.
    ///
    /// ## Fix
    /// Disable the plane when its pass is done, or turn round its sign: what is negative is cut.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glClipPlane(GL_CLIP_PLANE0, (GLdouble[]){0, 1, 0, -5});
    ///  glEnable(GL_CLIP_PLANE0);
    /// +glDisable(GL_CLIP_PLANE0);
    ///  EACH_FRAME { glRectf(-0.5, -0.5, 0.5, 0.5); }
    /// ```
    /// > all of this draw is clipped away by GL_CLIP_PLANE0
    "clip-plane-removes-draw": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::Gate(Gate::ClipPlanes))?;
    let (planes, shader) = (probed.switches_of(Gate::ClipPlanes), probed.last_vertex_stage());
    let prefix = if probed.uses_fixed_matrices() { "GL_CLIP_PLANE" } else { "GL_CLIP_DISTANCE" };
    let names = listed(planes.iter().map(|plane| format!("{prefix}{}", plane - GL_CLIP_DISTANCE0)), "and");
    let diagnosis = Diagnosis::new(format!("all of this draw is clipped away by {names}"))
        .related(probed.switched(*planes.first()?), "enabled here")
        .related(probed.history.last(Family::ClipPlane), "a plane was last set here");
    let diagnosis = quote_write(diagnosis, shader, "gl_ClipDistance", "what is negative here is cut");
    blame_uniforms(probed, &[ShaderStage::Vertex], diagnosis)
        .label(relaxed_label(probed, "with no clip plane"))
        .help("disable the plane before this draw, or turn round its sign")
        .on(Grounds::Geometry)
}
