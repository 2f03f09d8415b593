use crate::rules::prelude::*;
use crate::state::Buffer;

rule! {
    /// A draw reads a buffer that was allocated, but never given any data.
    ///
    /// `glBufferData` with `NULL` only reserves memory, and throws away what was there.
    ///
    /// ## Fix
    /// Pass the data to `glBufferData`, or upload it with `glBufferSubData` while the same buffer is bound.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, 24, NULL, GL_DYNAMIC_DRAW);
    /// +glBufferSubData(GL_ARRAY_BUFFER, 0, 24, (float[]){-1, -1, 1, -1, 0, 1});
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) reads buffer 1, which was never filled with data
    "buffer-never-filled": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded().filter(|_| draw.history.is_complete)?;
    let commands = decoded.indirect.and_then(|indirect| draw.buffer(indirect.buffer));
    let elements = decoded.indices.filter(|_| draw.is_live()).and_then(|source| draw.element_buffer(source));
    let (user, buffer) = if let Some(buffer) = commands.filter(|it| is_unfilled(draw, it)) {
        ("the draw takes its commands from".to_owned(), buffer)
    } else if let Some(buffer) = elements.filter(|it| is_unfilled(draw, it)) {
        ("the draw takes its indices from".to_owned(), buffer)
    } else {
        let fetch = draw.fetches().iter().find(|fetch| is_unfilled(draw, &fetch.buffer))?;
        (format!("{} reads", fetch.attribute), fetch.buffer)
    };
    let allocated = buffer.allocated()?;
    let stray = draw.history.last(Family::BufferSubData).filter(|upload| upload.is_after(allocated));
    let diagnosis = Diagnosis::new(format!("{user} {buffer}, which was never filled with data after its allocation"))
        .caused_by(allocated, "allocated here with NULL, which leaves the contents undefined")
        .related(buffer.history()?.filled.as_ref(), "this earlier data was thrown away by that allocation")
        .related(stray, "this upload went to another buffer")
        .about(Subject::Setup(ObjectKind::Buffer, buffer.name))
        .about(Subject::Storage(ObjectKind::Buffer, buffer.name))
        .about(Subject::Call(Family::BufferSubData))
        .about(draw.input_subject());
    let diagnosis = diagnosis.help("upload the data with glBufferSubData while this buffer is bound");
    Some(buffer.until_written(diagnosis, 0..buffer.size()?))
}

fn is_unfilled(view: &View, buffer: &Buffer) -> bool {
    // CUDA and OpenCL fill buffers without a GL call, so the contents must agree with history.
    let is_blank = || {
        let bytes = view.bytes_in(buffer.name, 0, buffer.size().filter(|&size| size > 0)?.min(4096));
        Some(bytes.is_none_or(|bytes| bytes.iter().all(|&byte| byte == 0)))
    };
    let Some((object, allocated)) = buffer.history().zip(buffer.allocated()) else { return false };
    let was_discarded = |filled: &Past| {
        matches!(filled.call().family(), Family::BufferData | Family::BufferSubData) && allocated.is_after(filled)
    };
    object.filled.as_ref().is_none_or(was_discarded) && is_blank() == Some(true)
}
