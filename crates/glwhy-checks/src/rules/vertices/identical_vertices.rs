use crate::rules::prelude::*;

rule! {
    /// All the vertices of a draw are the same, so its triangles have no area.
    ///
    /// The usual cause is an array that was uploaded before it was filled in.
    ///
    /// ## Fix
    /// Fill the array first. `glBufferData` copies it, and does not see later changes.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  float corners[6] = {0};
    /// -glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    ///  corners[2] = corners[5] = 1;
    /// +glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) is (0, 0) at all 3 vertices, so the triangles have no area
    "identical-vertices": Warning,
    OnDraw(check),
}

/// The longest draw that is read.
const MAX_VERTICES: u64 = 1024;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let is_triangles = |mode| matches!(mode, GL_TRIANGLES | GL_TRIANGLE_STRIP | GL_TRIANGLE_FAN | GL_QUADS);
    let decoded = draw.decoded().filter(|decoded| is_triangles(decoded.mode))?;
    let [batch] = &decoded.batches[..] else { return None };
    let fetch =
        draw.fetches().iter().find(|fetch| fetch.is_per_vertex() && (3..=MAX_VERTICES).contains(&batch.count))?;
    let varying = || draw.attributes().iter().filter(|it| it.enabled && it.divisor == 0);
    let is_constant = |vertices: &[i64], attribute| {
        draw.attribute_values(attribute, vertices).is_some_and(|values| values.iter().all(|value| *value == values[0]))
    };
    // Streamed buffers hold collapsed quads for what is hidden just now.
    let is_static = || fetch.buffer.parameter(GL_BUFFER_USAGE) == Some(GL_STATIC_DRAW as i32);
    if !is_constant(&draw.vertices(decoded, batch, 3)?, &fetch.attribute) || !is_static() {
        return None;
    }
    let vertices = draw.vertices(decoded, batch, MAX_VERTICES)?;
    if !varying().all(|attribute| is_constant(&vertices, attribute)) || draw.vertex_stage_may_use(&["gl_VertexID"]) {
        return None;
    }
    let attribute = &fetch.attribute;
    let value = *draw.attribute_values(attribute, &vertices[..1])?.first()?;
    let value = value.iter().take(attribute.components() as usize).map(f32::to_string).collect::<Vec<_>>().join(", ");
    let elements = decoded.indices.and_then(|source| draw.element_buffer(source));
    let same_index = elements.filter(|_| vertices.iter().all(|&vertex| vertex == vertices[0]));
    let source = same_index.unwrap_or(fetch.buffer);
    let message = format!("{attribute} is ({value}) at all {} vertices, so the triangles have no area", batch.count);
    let diagnosis = Diagnosis::new(message)
        .note_if(same_index.map(|_| format!("every index is {}", vertices[0] - batch.first)))
        .related(source.history()?.filled.as_ref()?, format!("{source} was filled here"))
        .about(draw.input_subject());
    Some(
        diagnosis
            .help("check that the array holds its data by the time it is uploaded")
            .tried(Trial::vanishes())
            .provisional(),
    )
}
