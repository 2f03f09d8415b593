use super::calls::array_title;
use super::layout::{describe, explain_size, overrun};
use crate::rules::prelude::*;
use crate::state::Fetch;

rule! {
    /// A draw reads more vertices than its buffer holds.
    ///
    /// The result is undefined: stray triangles on one driver, and a crash on another. Either the count is too high, the
    /// buffer is too small, or the attribute's size, type or stride is too large.
    ///
    /// ## Fix
    /// Give the draw a number of vertices, and `glBufferData` a number of bytes.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glDrawArrays(GL_TRIANGLES, 0, 6);
    /// +glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the draw reads 6 vertices of attribute 0 (`position`), up to byte 48, but buffer 1 holds only 24 bytes (3 vertices)
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  const float *corners = (float[]){-1, -1, 1, -1, 0, 1};
    /// -glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    /// +glBufferData(GL_ARRAY_BUFFER, 6 * sizeof *corners, corners, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > but buffer 1 holds only 8 bytes (1 vertex)
    "vertices-past-buffer": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.decoded().filter(|decoded| decoded.indices.is_none())?;
    let fetch = draw.fetches().iter().filter(|fetch| fetch.is_per_vertex()).min_by_key(|fetch| fetch.held())?;
    let (attribute, buffer, held) = (&fetch.attribute, fetch.buffer, fetch.held());
    let reach = draw.reaches().iter().find(|reach| reach.lowest >= 0 && reach.highest as u64 >= held)?;
    let (count, end) = (reach.batch.count, reach.highest as u64 + 1);
    let from = if reach.lowest == 0 { String::new() } else { format!(" from vertex {}", reach.lowest) };
    let reads = format!("the draw reads {} of {attribute}{from}", counted(count, "vertex/vertices"));
    let holds = format!("{buffer} holds only {} ({})", counted(fetch.size, "byte"), counted(held, "vertex/vertices"));
    let diagnosis = overrun(draw, format!("{reads}, up to byte {}, but {holds}", attribute.end_of(end - 1)))
        .note(describe(attribute))
        .related(draw.described_by(attribute), "described here")
        .help(format!("draw only the {} in the buffer, or make it larger", counted(held, "vertex/vertices")));
    let diagnosis = match miscount(draw, fetch, reach.lowest as u64, count) {
        Some((note, help)) => diagnosis.note(note).help(help),
        None => diagnosis,
    };
    let diagnosis = draw.vertex_array_left_bound().into_iter().fold(diagnosis, |diagnosis, bind| {
        let own = diagnosis.finding.help.clone().unwrap_or_default();
        diagnosis
            .related(bind, format!("{} is still bound from here", array_title(draw)))
            .help(format!("if this draw is of another mesh, bind its vertex array first; otherwise {own}"))
    });
    let needed = end.saturating_mul(attribute.stride);
    Some(explain_size(diagnosis, buffer, fetch.size, needed, attribute.component_bytes()))
}

/// A note and a help where the numbers show what was counted instead of vertices.
fn miscount(draw: &Draw, fetch: &Fetch, first: u64, count: u64) -> Option<(String, String)> {
    let (attribute, size) = (&fetch.attribute, fetch.size);
    let (unit, held) = (attribute.component_bytes(), fetch.held());
    let pass_held = format!("pass the number of vertices, {held}");
    let elements = draw.bound_buffer(GL_ELEMENT_ARRAY_BUFFER);
    let counts_indices =
        elements.filter(|it| it.size().is_some_and(|size| [1, 2, 4].map(|width| width * count).contains(&size)));
    let per_vertex = Some(size / (first + count)).filter(|bytes| size % (first + count) == 0 && bytes % unit == 0);
    Some(if let Some(elements) = counts_indices {
        let note = format!("{elements} is bound as the element buffer, but {} uses no indices", draw.call.name());
        (note, "call glDrawElements".to_owned())
    } else if count == size && size % attribute.stride.max(1) == 0 {
        (format!("the count, {count}, is the buffer's size in bytes"), pass_held)
    } else if count * unit == size && attribute.stride > unit {
        (format!("the count, {count}, is the number of values in the buffer, not of vertices"), pass_held)
    } else if first > 0 && count == held {
        let note = format!(
            "`count` is the number of vertices from `first` on, and only {} are left",
            held.saturating_sub(first)
        );
        (note, "subtract `first` from the count".to_owned())
    } else {
        let bytes = per_vertex.filter(|&bytes| bytes >= 2 * unit && bytes < attribute.stride)?;
        let note =
            format!("the buffer would fit the draw with {bytes} bytes ({} values) for each vertex", bytes / unit);
        (note, "check the attribute's size, type and stride against the data, and the count".to_owned())
    })
}
