use super::prelude::*;

rule! {
    /// A draw writes an alpha below 1, but is drawn opaque, because only half of blending was set up.
    ///
    /// Transparency needs both `glEnable(GL_BLEND)` and `glBlendFunc`. The default factors, `GL_ONE` and `GL_ZERO`, replace
    /// what is there.
    ///
    /// ## Fix
    /// Call `glEnable(GL_BLEND)` and `glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)`.
    ///
    /// ## Example
    /// ```diff compat21
    /// +glEnable(GL_BLEND);
    ///  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    ///  glColor4f(1, 0.5, 0, 0.25);
    ///  EACH_FRAME { glRectf(-0.5, -0.5, 0.5, 0.5); }
    /// ```
    /// > but is drawn opaque: glBlendFunc was called, yet GL_BLEND is never enabled
    ///
    /// ```diff es20
    ///  use("attribute vec4 position; void main() { gl_Position = position; }", "void main() { gl_FragColor = vec4(0.2); }");
    ///  triangle();
    ///  glEnable(GL_BLEND);
    /// +glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > this draw writes an alpha of 0.2, but is drawn opaque: GL_BLEND is enabled, yet glBlendFunc is never called
    "blending-half-set-up": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let output = probed.evidence.output.as_ref().filter(|output| output.pixels > 0 && output.low[3] < 250)?;
    if probed.evidence.marked != Some(true)
        || !probed.half_sets_blending()
        || !probed.switches_of(Gate::AlphaTest).is_empty()
    {
        return None;
    }
    let alpha = range_text([output.low[3], output.high[3]].map(|alpha| (f32::from(alpha) / 2.55).round() / 100.0));
    let alpha = if alpha.starts_with("from") { alpha } else { format!("of {alpha}") };
    let (cause, set, help) = match probed.is_enabled(GL_BLEND) {
        true => (
            "GL_BLEND is enabled, yet glBlendFunc is never called, and the default of GL_ONE, GL_ZERO ignores alpha",
            probed.switched(GL_BLEND),
            "call glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)",
        ),
        false => (
            "glBlendFunc was called, yet GL_BLEND is never enabled",
            probed.history.last_of(&[Family::BlendFunc, Family::BlendFuncSeparate]),
            "call glEnable(GL_BLEND) before this draw",
        ),
    };
    Diagnosis::new(format!("this draw writes an alpha {alpha}, but is drawn opaque: {cause}"))
        .related(set, "half of blending is set up here")
        .if_cause_is_own()
        .label("not blended")
        .help(help)
        .about(Subject::Topic("blending", 0))
        .on(Grounds::Specific)
}
