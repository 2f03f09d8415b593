use super::prelude::*;

rule! {
    /// A draw reaches its target, but every pixel that it writes is black.
    ///
    /// The geometry and the tests are in order, so the cause is in what the colour is made from: a uniform that is zero, a
    /// texture that is black, or lighting that gives nothing. Black shapes are routine, so this is reported only if the window
    /// never shows anything, or if the shader reads a uniform that was never set.
    ///
    /// ## Fix
    /// Check the inputs that the finding lists. Writing each of them as the colour, in turn, shows which one is zero.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use(VERTEX, "#version 330 core\n uniform vec3 light; out vec4 colour;"
    ///                            "void main() { colour = vec4(vec3(max(light.z, 0.0)), 1.0); }");
    ///  triangle();
    /// -glUniform3f(glGetUniformLocation(made, "light"), 0, 0, -1);
    /// +glUniform3f(glGetUniformLocation(made, "light"), 0, 0, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > every pixel that this draw writes is black
    ///
    /// ```diff core33
    ///  GLuint made = use(VERTEX, "#version 330 core\n uniform vec4 shades[2]; uniform int at; out vec4 colour;"
    ///                            "void main() { colour = shades[at]; }");
    ///  triangle();
    ///  glUniform1i(glGetUniformLocation(made, "at"), 1);
    /// -glUniform4fv(glGetUniformLocation(made, "shades"), 1, (float[]){1, 0, 0, 1, 0, 1, 0, 1});
    /// +glUniform4fv(glGetUniformLocation(made, "shades"), 2, (float[]){1, 0, 0, 1, 0, 1, 0, 1});
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > note: `shades` has 2 elements, and is zero from `[1]` on; it was set with a `count` of 1
    "output-black": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let output = probed.evidence.output.as_ref().filter(|output| output.is_black())?;
    let is_painted = probed.evidence.marked == Some(true) && !probed.is_blending();
    if !is_painted && probed.obstacle != Some(Obstacle::SameColour) {
        return None;
    }
    let unclamped = output.unclamped.filter(|unclamped| unclamped[..3] != [0.0; 3]);
    let diagnosis = Diagnosis::new("every pixel that this draw writes is black")
        .note_if(unclamped.map(|it| format!("one fragment's output is {}, which shows as 0", vector_text(it))));
    blame_colour(probed, diagnosis)
        .label(format!("covers {}, all black", counted(output.pixels, "pixel")))
        .help("find which input of the colour is zero: write each one as the output, in turn")
        .on(if is_painted && probed.has_unfed_colour() { Grounds::Specific } else { Grounds::Passing })
}
