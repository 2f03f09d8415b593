use super::inputs::has_several_vertices;
use crate::rules::prelude::*;

rule! {
    /// A vertex buffer is bound with stride 0, so every vertex reads the first element.
    ///
    /// In `glVertexAttribPointer`, a stride of 0 means "tightly packed". In `glBindVertexBuffer` and
    /// `glVertexArrayVertexBuffer` it means 0 bytes.
    ///
    /// ## Fix
    /// Pass the size of one vertex.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_plain();
    ///  GLuint array = vertex_array(), corners = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    /// -glVertexArrayVertexBuffer(array, 0, corners, 0, 0);
    /// +glVertexArrayVertexBuffer(array, 0, corners, 0, 2 * sizeof(float));
    ///  glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, 0);
    ///  glEnableVertexArrayAttrib(array, 0);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) has a stride of 0 bytes, so every vertex reads the same first element of buffer 1
    "vertex-binding-stride-zero": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let constant = || draw.fetches().iter().filter(|fetch| fetch.attribute.stride == 0 && fetch.is_per_vertex());
    let moves = |it: &crate::state::Attribute| it.enabled && it.stride > 0 && it.divisor == 0 && draw.is_position(it);
    let is_sole_position =
        |fetch: &crate::state::Fetch| draw.is_position(&fetch.attribute) && !draw.attributes().iter().any(moves);
    // One value for all vertices can be meant, but not from a buffer that holds one for each.
    let (fetch, packed) = constant().filter(|_| has_several_vertices(draw)).find_map(|fetch| {
        let sharing = constant().filter(|other| other.attribute.binding == fetch.attribute.binding);
        let packed: u64 = sharing.map(|other| other.attribute.bytes()).sum();
        let needed = draw.vertices_used()?.saturating_mul(packed);
        let is_all = constant().count() == draw.attributes().len();
        (fetch.size == needed || (fetch.size > needed && (is_all || is_sole_position(fetch))))
            .then_some((fetch, packed))
    })?;
    let (attribute, buffer) = (&fetch.attribute, fetch.buffer);
    let message =
        format!("{attribute} has a stride of 0 bytes, so every vertex reads the same first element of {buffer}");
    let diagnosis = Diagnosis::new(message)
        .note("stride 0 means tightly packed only in glVertexAttribPointer")
        .caused_by(draw.sourced_by(attribute), "the buffer was bound with stride 0 here")
        .about(draw.input_subject());
    Some(
        diagnosis
            .help(format!("pass the size of one vertex as the stride: {packed} if it is tightly packed"))
            .tried(Trial::of_attribute(attribute)),
    )
}
