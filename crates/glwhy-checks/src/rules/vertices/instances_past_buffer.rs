use super::layout::{describe, explain_size, overrun};
use crate::rules::prelude::*;

rule! {
    /// A draw has more instances than a per-instance buffer has elements.
    ///
    /// Instance *n* reads element *base instance + n / divisor*. The result of a fetch outside the buffer is undefined.
    ///
    /// ## Fix
    /// Draw fewer instances, or allocate the buffer again when the list grows.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 16, (float[]){0, 0, 0.1, 0});
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    ///  glVertexAttribDivisor(1, 1);
    /// -glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 5);
    /// +glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
    /// ```
    /// > the draw's 5 instances read 5 elements of attribute 1 (`shift`), but buffer 2 holds only 2 (16 bytes)
    "instances-past-buffer": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    draw.fetches().iter().filter(|fetch| !fetch.is_per_vertex()).find_map(|fetch| {
        let (attribute, buffer, held) = (&fetch.attribute, fetch.buffer, fetch.held());
        let needed =
            |batch: &crate::state::Batch| batch.base_instance + batch.instances.div_ceil(attribute.divisor.into());
        let batch = decoded.live_batches().find(|batch| needed(batch) > held)?;
        let reads = format!(
            "{} read {} of {attribute}",
            counted(batch.instances, "instance"),
            counted(needed(batch), "element")
        );
        let message = format!("the draw's {reads}, but {buffer} holds only {held} ({})", counted(fetch.size, "byte"));
        let diagnosis = overrun(draw, message)
            .note(format!("{}, and its divisor is {}", describe(attribute), attribute.divisor))
            .note_if((batch.base_instance != 0).then(|| format!("the base instance is {}", batch.base_instance)))
            .related(draw.described_by(attribute), "described here")
            .help("draw fewer instances, or make the buffer larger");
        let bytes = needed(batch).saturating_mul(attribute.stride);
        Some(explain_size(diagnosis, buffer, fetch.size, bytes, attribute.component_bytes()))
    })
}
