use super::prelude::*;

rule! {
    /// A draw is blended with an alpha of 0 everywhere, so it changes nothing.
    ///
    /// Blending may have been left on from another pass, while this shader leaves alpha at 0. Fades are routine, so this is
    /// reported only if the window never shows anything, or if no input can ever change the alpha.
    ///
    /// ## Fix
    /// Write an alpha of 1, or disable `GL_BLEND` for opaque draws.
    ///
    /// ## Example
    /// ```diff core33
    ///  use(VERTEX, "#version 330 core\n out vec4 colour;"
    /// -            "void main() { colour = vec4(1.0, 0.5, 0.0, 0.0); }");
    /// +            "void main() { colour = vec4(1.0, 0.5, 0.0, 1.0); }");
    ///  triangle();
    ///  glEnable(GL_BLEND);
    ///  glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > this draw is fully transparent: its alpha is 0 everywhere, and blending is on
    "output-transparent": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let output = probed.evidence.output.as_ref().filter(|output| output.high[3] == 0)?;
    let is_blended =
        matches!(probed.obstacle?, Obstacle::Blending | Obstacle::SameColour) && probed.is_enabled(GL_BLEND);
    probed.uint(GL_BLEND_SRC_RGB).filter(|&factor| is_blended && (factor == GL_SRC_ALPHA || output.is_black()))?;
    let diagnosis = Diagnosis::new("this draw is fully transparent: its alpha is 0 everywhere, and blending is on")
        .note(format!("it is blended with {}", probed.blending_text()))
        .related(probed.switched(GL_BLEND), "blending enabled here");
    blame_colour(probed, diagnosis)
        .label(relaxed_label(probed, "with blending off"))
        .help("write an alpha above 0, or call glDisable(GL_BLEND) before this draw")
        // A clear shape that writes depth or stencil is a mask.
        .on(if probed.has_constant_colour() && !probed.writes_depth() && !probed.writes_stencil() {
            Grounds::Specific
        } else {
            Grounds::Passing
        })
}
