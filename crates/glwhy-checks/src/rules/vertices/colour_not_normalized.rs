use crate::rules::prelude::*;
use crate::state::Attribute;

rule! {
    /// Colours are stored as bytes, but are not normalised.
    ///
    /// With `normalized` false, the shader gets 0 to 255 where colours run from 0 to 1, so every channel that is not 0 is
    /// at full brightness. It is a warning where the draw is in fact saturated, and is not with the values scaled.
    ///
    /// ## Fix
    /// Pass `GL_TRUE` for `normalized`.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *BYTE_COLOURS = "#version 330 core\n"
    ///      "layout(location = 0) in vec4 position; layout(location = 1) in vec4 paint; out vec4 shade;\n"
    ///      "void main() { shade = paint; gl_Position = position; }";
    ///
    ///  use(BYTE_COLOURS, "#version 330 core\n in vec4 shade; out vec4 colour; void main() { colour = shade; }");
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 12, (GLubyte[]){200, 90, 10, 255, 200, 90, 10, 255, 20, 90, 10, 255});
    /// -glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_FALSE, 0, NULL);
    /// +glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 1 (`paint`) is GL_UNSIGNED_BYTE and not normalized, so the shader gets values up to 255 instead of 0 to 1
    "colour-not-normalized": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let is_raw = |it: &&Attribute| it.enabled && it.component_type == GL_UNSIGNED_BYTE && !it.normalized && !it.integer;
    let may_place =
        |it: &Attribute| draw.is_position(it) || it.input.as_ref().is_some_and(|it| draw.may_be_moved_by(&it.name));
    draw.attributes().iter().filter(is_raw).filter(|it| it.components() >= 3 && !may_place(it)).find_map(|attribute| {
        let (decoded, reach) = (draw.decoded()?, draw.reaches().first()?);
        let first_instance = vec![reach.batch.base_instance as i64];
        let elements = if attribute.divisor == 0 { draw.vertices(decoded, &reach.batch, 16)? } else { first_instance };
        let values = draw.attribute_values(attribute, &elements)?;
        let most = values.iter().flatten().copied().fold(0.0, f32::max);
        let mean = |part: usize| values.iter().map(|value| value[part]).sum::<f32>() / (255 * values.len()) as f32;
        let scaled = [mean(0), mean(1), mean(2), if attribute.components() == 4 { mean(3) } else { 1.0 }];
        let trial = Trial::of([Change::attribute(attribute, scaled)]).if_saturated().untried(Untried::Dropped);
        (most > 1.0).then(|| {
            let outcome = format!("so the shader gets values up to {most} instead of 0 to 1");
            Diagnosis::new(format!("{attribute} is GL_UNSIGNED_BYTE and not normalized, {outcome}"))
                .caused_by(draw.described_by(attribute), "`normalized` is GL_FALSE here")
                .about(draw.input_subject())
                .help("pass GL_TRUE for `normalized`")
                .tried(trial)
        })
    })
}
