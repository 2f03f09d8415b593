use super::layout::{describe, neighbours, overlap};
use crate::rules::prelude::*;
use crate::state::Attribute;

rule! {
    /// The offset of an attribute or of a draw's indices counts numbers instead of bytes.
    ///
    /// The pointer argument of `glVertexAttribPointer` and `glDrawElements` is a number of bytes. A smaller one starts in
    /// the middle of another value.
    ///
    /// ## Fix
    /// Multiply by the size of one value, or use `offsetof`.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *SHIFTED = "#version 330 core\n"
    ///      "layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;\n"
    ///      "void main() { gl_Position = vec4(position + shift, 0, 1); }";
    ///
    ///  use(SHIFTED, FRAGMENT);
    ///  vertex_array();
    ///  buffer(GL_ARRAY_BUFFER, 48, (float[]){-1, -1, 0, 0, 1, -1, 0, 0, 0, 1, 0, 0});
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 16, NULL);
    /// -glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)2);
    /// +glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)(2 * sizeof(float)));
    ///  glEnableVertexAttribArray(0);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the offset of attribute 1 (`shift`) is 2 bytes, so it overlaps attribute 0 (`position`)
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 24, (GLuint[]){0, 0, 0, 0, 1, 2});
    /// -glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (void *)3);
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, (void *)(3 * sizeof(GLuint)));
    /// ```
    /// > the offset of the indices is 3 bytes, which is not a multiple of 4
    "offset-not-in-bytes": Warning,
    OnDraw(check_attributes),
    OnDraw(check_indices),
}

fn check_attributes(draw: &Draw) -> Option<Diagnosis> {
    draw.fetches().iter().find_map(|fetch| {
        let attribute = &fetch.attribute;
        let (offset, unit) = (attribute.offset, attribute.component_bytes());
        let is_misaligned = offset % unit != 0;
        let used = if is_misaligned { draw.vertices_used()? } else { 1 };
        let other = neighbours(draw, fetch).find(|other| other.offset < offset && overlap(attribute, other, used))?;
        // Byte colours follow floats, so the count is in the other array's values.
        let meant = Attribute { offset: offset.checked_mul(other.component_bytes())?, ..attribute.clone() };
        let follows = |other: &Attribute| {
            other.end_of(0) == meant.offset
                || other.offset.saturating_mul(unit).saturating_add(other.bytes()) == meant.offset
        };
        let fits = meant.end_of(0) <= attribute.stride && neighbours(draw, fetch).any(follows);
        (is_misaligned || fits).then(|| {
            Diagnosis::new(format!("the offset of {attribute} is {}, so it overlaps {other}", counted(offset, "byte")))
                .note(format!("the offset is in bytes; {offset} values are {} bytes", meant.offset))
                .note(describe(other))
                .caused_by(draw.described_by(attribute), format!("offset {offset} was given here"))
                .about(draw.input_subject())
                .help(format!("pass {}", meant.offset))
                .tried(Trial::of_attribute(attribute))
        })
    })
}

fn check_indices(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let source = decoded.indices.filter(|source| source.buffer != 0)?;
    let offset = decoded.live_batches().map(|batch| batch.index_offset).find(|offset| offset % source.bytes() != 0)?;
    let unit = format!("{}, the size of one {} index", source.bytes(), name(source.index_type));
    let message =
        format!("the offset of the indices is {}, which is not a multiple of {unit}", counted(offset, "byte"));
    let help = format!("to start at index {offset}, pass {}", offset.saturating_mul(source.bytes()));
    Some(Diagnosis::new(message).about(draw.input_subject()).help(help).certain())
}
