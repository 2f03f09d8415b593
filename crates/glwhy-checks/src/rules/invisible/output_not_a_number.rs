use super::prelude::*;

rule! {
    /// The fragment shader writes NaN, which most drivers show as black.
    ///
    /// NaN comes from normalising a vector of length zero, from 0 / 0, and from `pow` or `sqrt` of a negative number.
    ///
    /// ## Fix
    /// Follow the inputs that the finding lists to the operation that fails.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use(VERTEX, "#version 330 core\n uniform vec3 light; out vec4 colour;"
    ///                            "void main() { colour = vec4(light / length(light), 1.0); }");
    ///  triangle();
    /// -glUniform3f(glGetUniformLocation(made, "light"), 0, 0, 0);
    /// +glUniform3f(glGetUniformLocation(made, "light"), 1, 1, 0);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the colour that this draw writes is NaN
    "output-not-a-number": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let unclamped = probed.evidence.output.as_ref()?.unclamped.filter(|it| it[..3].iter().any(|part| part.is_nan()))?;
    let diagnosis = Diagnosis::new("the colour that this draw writes is NaN, not a number, which shows as black")
        .note(format!("one fragment's output is {}", vector_text(unclamped)));
    blame_colour(probed, diagnosis)
        .label("writes NaN")
        .help("look for a zero vector that is normalised, 0 / 0, or pow or sqrt of a negative number")
        .on(Grounds::Specific)
}
