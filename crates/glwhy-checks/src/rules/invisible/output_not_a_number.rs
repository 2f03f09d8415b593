use super::prelude::*;

rule! {
    /// The fragment shader writes NaN, which most drivers show as black.
    ///
    /// Where the operation that makes it is found, that is reported instead. Otherwise it comes from a texture or vertex
    /// data that holds NaN, or from an infinity that is multiplied by zero or subtracted from another.
    ///
    /// ## Fix
    /// Follow the inputs that the finding lists to where the NaN is made.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_textured();
    ///  triangle();
    ///  texture_2d(2, 1);
    /// -const float heights[] = {0.5f, NAN};
    /// +const float heights[] = {0.5f, 0.25f};
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32F, 2, 1, 0, GL_RED, GL_FLOAT, heights);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the colour that this draw writes is NaN
    "output-not-a-number": Warning,
    OnProbe(check),
    OnUndefined(in_part),
}

fn in_part(found: &crate::evidence::Undefined) -> Option<Diagnosis> {
    (found.site.fault == glwhy_glsl::sanitize::Fault::Output).then(|| {
        found
            .diagnosis("the colour that this draw writes is NaN, not a number".to_owned(), [])
            .help("look for NaN or infinity in these inputs, and for values so large that they overflow")
    })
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
