use super::layout::{explain_size, overrun};
use crate::rules::prelude::*;

rule! {
    /// A draw reads indices beyond the end of its element buffer.
    ///
    /// The result is undefined: missing triangles on one driver, and a crash on another.
    ///
    /// ## Fix
    /// Pass the number of indices as the count, not their size in bytes, and their size in bytes to `glBufferData`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  GLuint indices[] = {0, 1, 2};
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    /// -glDrawElements(GL_TRIANGLES, sizeof indices, GL_UNSIGNED_INT, NULL);
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > the draw reads 12 indices (48 bytes), but element buffer 2 holds only 3 (12 bytes)
    "indices-past-buffer": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    let source = decoded.indices?;
    let (buffer, width) = (draw.element_buffer(source)?, source.bytes());
    let size = buffer.size().filter(|&size| size > 0)?;
    let batch = decoded.live_batches().find(|batch| batch.index_offset.saturating_add(batch.count * width) > size)?;
    let (count, needed) = (batch.count, batch.count * width);
    let from = if batch.index_offset == 0 { String::new() } else { format!(" from offset {}", batch.index_offset) };
    let reads = format!("the draw reads {} ({}){from}", counted(count, "index/indices"), counted(needed, "byte"));
    let message = format!("{reads}, but element {buffer} holds only {} ({})", size / width, counted(size, "byte"));
    let diagnosis = overrun(draw, message)
        .note(format!("each {} index is {}", name(source.index_type), counted(width, "byte")))
        .help("draw no more indices than the buffer holds");
    Some(if count == size && width > 1 {
        diagnosis
            .note(format!("the count and the buffer's size in bytes are both {count}, but only the size is in bytes"))
            .related(buffer.allocated(), format!("allocated with {} here", counted(size, "byte")))
            .help("give the draw the number of indices, and glBufferData their size in bytes")
    } else {
        explain_size(diagnosis, buffer, size, needed, width)
    })
}
