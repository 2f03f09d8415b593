use super::layout::{describe, format_of, neighbours};
use crate::rules::prelude::*;
use crate::state::{Attribute, Fetch};

rule! {
    /// An attribute's stride counts numbers instead of bytes.
    ///
    /// The stride is the distance in bytes from one vertex to the next. With a smaller one, each vertex is read from the
    /// middle of the one before, and all but the first are garbage.
    ///
    /// ## Fix
    /// Multiply by `sizeof(float)`, or pass the size of the vertex struct.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 2, NULL);
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 2 * sizeof(float), NULL);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the stride of attribute 0 (`position`) is 2 bytes, less than the 8 bytes of one 2 × GL_FLOAT element
    "stride-not-in-bytes": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let fetch = draw.fetches().iter().find(|fetch| is_cramped(draw, fetch))?;
    let attribute = &fetch.attribute;
    let (stride, bytes) = (attribute.stride, attribute.bytes());
    let fault = if stride < bytes {
        format!("less than the {bytes} bytes of one {} element, so vertices overlap", format_of(attribute))
    } else {
        format!("which leaves its values misaligned: each is {} bytes", attribute.component_bytes())
    };
    let meant = stride * attribute.component_bytes();
    let fits = fetch.size % meant == 0;
    let diagnosis = Diagnosis::new(format!("the stride of {attribute} is {}, {fault}", counted(stride, "byte")))
        .note(describe(attribute))
        .note_if(fits.then(|| format!("{stride} values would be {meant} bytes, which divides {} evenly", fetch.buffer)))
        .caused_by(draw.sourced_by(attribute), format!("stride {stride} was given here"))
        .about(draw.input_subject())
        .tried(Trial::of_attribute(attribute));
    Some(diagnosis.help(format!(
        "give the size of a whole vertex in bytes{}",
        if fits { format!(": {meant}") } else { String::new() }
    )))
}

fn is_cramped(draw: &Draw, fetch: &Fetch) -> bool {
    let attribute = &fetch.attribute;
    let (stride, unit) = (attribute.stride, attribute.component_bytes());
    let is_misaligned = stride % unit != 0;
    if stride == 0 || unit == 1 || (stride >= attribute.bytes() && !is_misaligned) {
        return false;
    }
    let scaled = Attribute { stride: stride * unit, ..attribute.clone() };
    let fits_scaled = || {
        let used =
            if fetch.is_per_vertex() { draw.vertices_used()? } else { draw.decoded()?.batches.first()?.instances };
        Some(used > 1 && fetch.size.is_multiple_of(scaled.stride) && scaled.end_of(used - 1) <= fetch.size)
    };
    if stride < attribute.bytes() {
        // Elements that overlap by whole values are a way to read a vertex together with the next.
        return is_misaligned || fits_scaled() == Some(true);
    }
    // Packed structs have odd strides too, but their members lie within one stride.
    let spills = |other: &Attribute| other.stride == stride && (stride..scaled.stride).contains(&other.offset);
    neighbours(draw, fetch).any(spills) && fits_scaled() == Some(true)
}
