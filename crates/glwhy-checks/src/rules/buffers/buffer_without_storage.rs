use super::operands::{STORAGE_USERS, operands};
use crate::rules::prelude::*;
use crate::state::Buffer;

rule! {
    /// A buffer is updated, mapped or drawn from while its size is 0.
    ///
    /// A new buffer has no storage. `glBufferData` or `glBufferStorage` gives it some; `glBufferSubData` and mapping
    /// only change what is there.
    ///
    /// ## Fix
    /// Call `glBufferData` first, while this buffer is bound. Its data may be `NULL`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint points;
    ///  glGenBuffers(1, &points);
    ///  glBindBuffer(GL_ARRAY_BUFFER, points);
    /// +glBufferData(GL_ARRAY_BUFFER, 8, NULL, GL_DYNAMIC_DRAW);
    ///  glBufferSubData(GL_ARRAY_BUFFER, 0, 8, (float[]){0, 1});
    /// ```
    /// > glBufferSubData writes buffer 1, which has no storage: its size is 0 bytes
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glBufferData(GL_ARRAY_BUFFER, 0, NULL, GL_STATIC_DRAW);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) reads buffer 1, which has no storage: its size is 0 bytes
    "buffer-without-storage": Error,
    OnFailure(STORAGE_USERS, &[GL_INVALID_VALUE, GL_INVALID_OPERATION, GL_OUT_OF_MEMORY], check_call),
    OnDraw(check_draw),
}

fn check_call(failure: &Failure) -> Option<Diagnosis> {
    operands(failure).into_iter().find_map(|operand| {
        let needs_bytes = match operand.range {
            Some((offset, length)) => failure.error == GL_INVALID_VALUE && offset >= 0 && length > 0,
            None => failure.call.family() == Family::MapBuffer,
        };
        needs_bytes.then(|| explain(failure, operand.buffer, || format!("{} {}", failure.call.name(), operand.verb)))?
    })
}

fn check_draw(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded().filter(|decoded| decoded.live_batches().next().is_some())?;
    let elements = decoded.indices.and_then(|source| draw.element_buffer(source));
    let found = elements.and_then(|buffer| explain(draw, buffer, || "the draw takes its indices from".to_owned()));
    let found = found.or_else(|| {
        draw.attributes().iter().filter(|attribute| attribute.enabled).find_map(|attribute| {
            let found = explain(draw, draw.attribute_buffer(attribute)?, || format!("{attribute} reads"))?;
            Some(found.related(draw.sourced_by(attribute), "the attribute was given that buffer here"))
        })
    });
    Some(found?.about(draw.input_subject()))
}

fn explain(view: &View, buffer: Buffer, user: impl Fn() -> String) -> Option<Diagnosis> {
    buffer.size().filter(|&size| size == 0)?;
    let diagnosis = Diagnosis::new(format!("{} {buffer}, which has no storage: its size is 0 bytes", user()))
        .about(Subject::Storage(ObjectKind::Buffer, buffer.name));
    if let Some(allocated) = buffer.allocated() {
        return Some(
            diagnosis.caused_by(allocated, "allocated with size 0 here").help("check how the size is computed"),
        );
    }
    let made = buffer.history().and_then(|object| object.made.as_ref());
    let never = view.history.is_complete.then(|| format!("glBufferData never allocated {buffer}"));
    let diagnosis = diagnosis.note_if(never).caused_by(made, "made here").about(Subject::Call(Family::BufferData));
    Some(view.why_empty(
        ObjectKind::Buffer,
        buffer.name,
        diagnosis.help("call glBufferData while this buffer is bound"),
    ))
}
