use super::layout::{describe, neighbours, overlap};
use crate::rules::prelude::*;
use crate::state::{Attribute, Fetch};

rule! {
    /// Two attributes read the same bytes of a buffer that has room for both.
    ///
    /// In interleaved data, all attributes have the size of the whole vertex as their stride, and each has its own offset.
    /// A stride of 0 means that nothing lies between one element and the next, so it is wrong there.
    ///
    /// ## Fix
    /// Give every attribute the same stride, `sizeof(Vertex)`, and its own `offsetof(Vertex, member)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 48, (float[]){-1, -1, 0, 0.5, 1, -1, 0, 0, 0, 1, 0, 0});
    /// -GLsizei stride = 0;
    /// +GLsizei stride = 4 * sizeof(float);
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, stride, NULL);
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, (void *)8);
    ///  glEnableVertexAttribArray(0);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the stride of attribute 0 (`position`) is 8 bytes, but the attributes interleaved in buffer 1 take up 16
    ///
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 48, (float[]){-1, -1, 0, 0, 1, -1, 0, 0, 0, 1, 0, 0});
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 16, NULL);
    /// -glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, NULL);
    /// +glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)8);
    ///  glEnableVertexAttribArray(0);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 1 (`shift`) at offset 0 overlaps attribute 0 (`position`) at offset 0
    "attributes-overlap": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let fetches = || draw.fetches().iter().filter(|fetch| fetch.attribute.stride > 0);
    let found = fetches().find_map(|fetch| short_stride(draw, fetch));
    Some(found.or_else(|| fetches().rev().find_map(|fetch| wrong_offset(draw, fetch)))?.about(draw.input_subject()))
}

fn short_stride(draw: &Draw, fetch: &Fetch) -> Option<Diagnosis> {
    let attribute = &fetch.attribute;
    let peers = || neighbours(draw, fetch).filter(|other| other.divisor == attribute.divisor && other.stride > 0);
    let other = peers().find(|other| {
        other.offset != attribute.offset && !overlap(attribute, other, 1) && overlap(attribute, other, 3)
    })?;
    let start = peers().chain([attribute]).map(|it| it.offset).min()?;
    let packed = peers().chain([attribute]).map(|it| it.end_of(0)).max()? - start;
    let record = packed.max(other.stride);
    let used = if fetch.is_per_vertex() { draw.vertices_used()? } else { draw.decoded()?.batches.first()?.instances };
    let (room, needed) = (fetch.size.checked_sub(start)?, used.checked_mul(record)?);
    // Lines and ribbons read the previous and the next point of one array through attributes of one format.
    let is_alike = |it: &Attribute| {
        (it.size, it.component_type, it.stride) == (attribute.size, attribute.component_type, attribute.stride)
    };
    let is_shifted_copy =
        |it: &Attribute| is_alike(it) && it.offset.abs_diff(attribute.offset).is_multiple_of(attribute.stride);
    let has_room = if is_shifted_copy(other) { room == needed } else { room >= needed && room % record == 0 };
    if attribute.stride >= record || used < 2 || !has_room || !overlap(attribute, other, used) {
        return None;
    }
    let source = draw.sourced_by(attribute);
    let given = source.and_then(|past| past.call().int(Arg::Stride));
    let stride = format!("the stride of {attribute} is {}", counted(attribute.stride, "byte"));
    let diagnosis =
        Diagnosis::new(format!("{stride}, but the attributes interleaved in {} take up {record}", fetch.buffer))
            .note_if((given == Some(0)).then_some("it was given stride 0, which means tightly packed"))
            .note(format!("its later elements overlap those of {other}"))
            .note(describe(other))
            .caused_by(source, "the stride was given here");
    Some(
        diagnosis
            .help(format!("pass {record}, the size of a whole vertex, as the stride of each attribute"))
            .tried(Trial::of_attribute(attribute)),
    )
}

/// Reading one value twice can be meant, but not while it leaves a part of the vertex unread.
fn wrong_offset(draw: &Draw, fetch: &Fetch) -> Option<Diagnosis> {
    let attribute = &fetch.attribute;
    let peers = || neighbours(draw, fetch).filter(|other| other.stride == attribute.stride);
    let other = peers().find(|other| overlap(attribute, other, 1))?;
    let unread = || super::inputs::unread_arrays(draw).into_iter().filter(|it| it.buffer == attribute.buffer);
    let total: u64 =
        peers().chain([attribute]).map(Attribute::bytes).sum::<u64>() + unread().map(|it| it.bytes()).sum::<u64>();
    (total == attribute.stride).then(|| {
        let (offset, others) = (attribute.offset, other.offset);
        Diagnosis::new(format!("{attribute} at offset {offset} overlaps {other} at offset {others}"))
            .note(format!(
                "they read the same bytes, though the stride of {total} has just the room for all side by side"
            ))
            .note(describe(other))
            .caused_by(draw.described_by(attribute), format!("offset {offset} was given here"))
            .related(draw.described_by(other), format!("offset {others} was given here"))
            .help("start each attribute where the one before it ends")
            .tried(Trial::of_attribute(attribute))
    })
}
