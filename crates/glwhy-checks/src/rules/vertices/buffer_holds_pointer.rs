use super::calls::is_address;
use crate::rules::prelude::*;
use crate::state::Buffer;

rule! {
    /// A buffer was filled from the address of a pointer or container, not from its elements.
    ///
    /// `&vertices` is the address of the data only if `vertices` is a plain array. For a pointer or a `std::vector` it is
    /// the address of the variable, so the buffer starts with a memory address instead of the first vertex.
    ///
    /// ## Fix
    /// Pass the pointer itself, or `vertices.data()`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  struct { float *data; size_t length, capacity; } corners = {(float[]){-1, -1, 1, -1, 0, 1}, 6, 6};
    /// -glBufferData(GL_ARRAY_BUFFER, 24, &corners, GL_STATIC_DRAW);
    /// +glBufferData(GL_ARRAY_BUFFER, 24, corners.data, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > buffer 1 starts with a memory address instead of vertex data
    "buffer-holds-pointer": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let batch = decoded.live_batches().next()?;
    let elements = decoded.indices.filter(|_| batch.index_offset == 0).and_then(|source| draw.element_buffer(source));
    let (buffer, contents) = match elements.filter(|&buffer| starts_with_address(draw, buffer)) {
        Some(buffer) => (buffer, "indices"),
        None => {
            draw.reaches().iter().find(|reach| reach.lowest == 0)?;
            let leading = draw.fetches().iter().filter(|it| it.attribute.offset == 0 && it.attribute.bytes() >= 8);
            (leading.map(|fetch| fetch.buffer).find(|&buffer| starts_with_address(draw, buffer))?, "vertex data")
        }
    };
    let diagnosis = Diagnosis::new(format!("{buffer} starts with a memory address instead of {contents}"))
        .note("that is what it gets from the address of a pointer or of a std::vector")
        .caused_by(buffer.history().and_then(|object| object.filled.as_ref()), "filled here")
        .about(draw.input_subject());
    Some(diagnosis.help("pass the address of the first element: the pointer without &, or .data()").certain())
}

fn starts_with_address(view: &View, buffer: Buffer) -> bool {
    let word = view.bytes_in(buffer.name, 0, 8).and_then(|bytes| Some(u64::from_ne_bytes(*bytes.first_chunk()?)));
    // Lower values are pairs of small indices as often as addresses.
    word.is_some_and(|word| (1 << 40..1 << 48).contains(&word) && word % 4 == 0 && is_address(view, word))
}
