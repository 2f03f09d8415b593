use super::prelude::*;

rule! {
    /// The window is blank, because every fragment is discarded: by the fragment shader, the alpha test or a stipple.
    ///
    /// The usual cause is a cut-off on the wrong scale, or a texture whose alpha is zero.
    ///
    /// ## Fix
    /// Compare the values that the finding lists with the condition. Colours in GLSL run from 0 to 1.
    ///
    /// ## Example
    /// ```diff es20
    ///  GLuint made = use("attribute vec4 position; void main() { gl_Position = position; }",
    ///                    "uniform mediump float cutoff;"
    ///                    "void main() { if (0.8 < cutoff) discard; gl_FragColor = vec4(0.8); }");
    ///  triangle();
    /// -glUniform1f(glGetUniformLocation(made, "cutoff"), 128);
    /// +glUniform1f(glGetUniformLocation(made, "cutoff"), 0.5);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the fragment shader discards every fragment of this draw
    ///
    /// ```diff compat21
    ///  glEnable(GL_ALPHA_TEST);
    /// -glAlphaFunc(GL_GREATER, 128);
    /// +glAlphaFunc(GL_GREATER, 0.5);
    ///  EACH_FRAME { glRectf(-0.5, -0.5, 0.5, 0.5); }
    /// ```
    /// > the alpha test discards every fragment of this draw
    "all-fragments-discarded": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let diagnosis = match probed.obstacle? {
        Obstacle::Discard => {
            let shader = probed.stage(ShaderStage::Fragment)?;
            let diagnosis = Diagnosis::new("the fragment shader discards every fragment of this draw");
            let diagnosis = diagnosis.quote(shader, shader.facts()?.last_discard()?, "fragments are discarded here");
            blame_textures(probed, blame_uniforms(probed, &[ShaderStage::Fragment], diagnosis))
                .label(relaxed_label(probed, "without the discard"))
                .help("check the condition of the discard against these values; colours run from 0 to 1")
        }
        Obstacle::Gate(Gate::AlphaTest) => {
            let (function, [reference]) = (name(probed.uint(GL_ALPHA_TEST_FUNC)?), probed.floats(GL_ALPHA_TEST_REF)?);
            let output = probed.evidence.output.as_ref()?;
            let alpha = range_text([output.low[3], output.high[3]].map(|alpha| f32::from(alpha) / 255.0));
            let diagnosis = Diagnosis::new("the alpha test discards every fragment of this draw")
                .note(format!(
                    "the alpha is {alpha}, and the test is {function} with reference {}",
                    number_text(reference)
                ))
                .related(probed.history.last(Family::AlphaFunc), "test chosen here")
                .related(probed.switched(GL_ALPHA_TEST), "alpha test enabled here");
            blame_colour(probed, diagnosis)
                .label(relaxed_label(probed, "with the alpha test off"))
                .help("give glAlphaFunc a reference from 0 to 1 that the alpha passes, or disable GL_ALPHA_TEST")
        }
        Obstacle::Gate(Gate::Stipple) => {
            let stipples = probed.switches_of(Gate::Stipple);
            let names = listed(stipples.iter().map(|&stipple| name(stipple)), "and");
            Diagnosis::new(format!("the pattern of {names} discards every fragment of this draw"))
                .related(probed.switched(*stipples.first()?), "enabled here")
                .label(relaxed_label(probed, "with no stipple"))
                .help("disable the stipple, or give it a pattern with some bits set")
        }
        _ => return None,
    };
    diagnosis.on(Grounds::Passing)
}
