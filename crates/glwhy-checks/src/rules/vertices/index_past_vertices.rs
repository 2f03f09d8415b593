use super::layout::{describe, explain_size, overrun};
use crate::rules::prelude::*;

rule! {
    /// An index names a vertex that the vertex buffer does not hold.
    ///
    /// Indices count from 0, while those in an OBJ file count from 1. A base vertex is added to each. The result of a
    /// fetch outside the buffer is undefined.
    ///
    /// ## Fix
    /// Keep each index below the number of vertices, and check the size given to `glBufferData`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){1, 2, 3});
    /// +buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    ///  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > index 3 is past the end of buffer 1, which holds only 3 vertices of attribute 0 (`position`)
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    /// -glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL, 24);
    /// +glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL, 0);
    /// ```
    /// > index 2 plus base vertex 24 is past the end of buffer 1
    "index-past-vertices": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let source = draw.decoded()?.indices?;
    let fetch = draw.fetches().iter().filter(|fetch| fetch.is_per_vertex()).min_by_key(|fetch| fetch.held())?;
    let (attribute, buffer, held) = (&fetch.attribute, fetch.buffer, fetch.held());
    let reach = draw.reaches().iter().find(|reach| reach.lowest < 0 || reach.highest as u64 >= held)?;
    let base = reach.batch.first;
    let index = |vertex: i64| match base {
        0 => format!("index {vertex}"),
        _ => format!("index {} plus base vertex {base}", vertex - base),
    };
    if reach.lowest < 0 {
        let message = format!("{} is before the start of {buffer}", index(reach.lowest));
        return Some(overrun(draw, message).help("check how the base vertex is computed"));
    }
    let holds = format!("holds only {} of {attribute}", counted(held, "vertex/vertices"));
    let filled = draw.element_buffer(source).and_then(|elements| elements.history()?.filled.as_ref());
    let diagnosis = overrun(draw, format!("{} is past the end of {buffer}, which {holds}", index(reach.highest)))
        .note(format!("{}, and the buffer has {}", describe(attribute), counted(fetch.size, "byte")))
        .related(filled, "the indices were uploaded here")
        .related(draw.described_by(attribute), "the attribute was described here")
        .help(format!("keep each index below {held}, or make the vertex buffer larger"));
    if base == 0 && reach.lowest == 1 && reach.highest as u64 == held {
        let note = format!("the indices run from 1 to {held}, as if one-based, but GL counts vertices from 0");
        return Some(diagnosis.note(note).help("subtract 1 from each index"));
    }
    let needed = (reach.highest as u64 + 1).saturating_mul(attribute.stride);
    Some(explain_size(diagnosis, buffer, fetch.size, needed, attribute.component_bytes()))
}
