use super::calls::{array_title, is_unreadable};
use crate::rules::prelude::*;

rule! {
    /// An indexed draw has no element buffer.
    ///
    /// The binding of `GL_ELEMENT_ARRAY_BUFFER` is part of the vertex array. It is recorded only while that vertex array
    /// is bound, and unbinding the buffer before the vertex array removes it again. With no buffer, the draw's offset is
    /// taken as an address, which crashes many drivers.
    ///
    /// ## Fix
    /// Bind the vertex array, then the element buffer, and leave the element buffer bound.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    /// -glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, 0);
    ///  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > glDrawElements has no indices to read: vertex array 1 has no element buffer
    ///
    /// ```diff es30
    ///  use_plain();
    /// +triangle();
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, 12, (GLuint[]){0, 1, 2});
    /// -triangle();
    ///  glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > vertex array 1 has no element buffer
    "no-element-buffer": Error,
    OnFailure(&[Family::DrawElements], &[GL_INVALID_OPERATION], check_refused),
    OnDraw(check),
}

fn check_refused(failure: &Failure) -> Option<Diagnosis> {
    let is_needed = failure.profile().is_core() || failure.call.position(Arg::Indirect).is_some();
    (is_needed && failure.buffer_binding(GL_ELEMENT_ARRAY_BUFFER)? == 0).then(|| explain(failure, &failure.call))
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let decoded = draw.decoded()?;
    decoded.indices.filter(|source| source.buffer == 0)?;
    if is_unreadable(draw, decoded.live_batches().next()?.index_offset) {
        return Some(explain(draw, &draw.call).about(draw.input_subject()));
    }
    draw.profile().is_core().then(|| {
        Diagnosis::new(format!(
            "{} reads its indices from client memory, which a core profile forbids",
            draw.call.name()
        ))
        .note(format!(
            "{} has no element buffer; this driver allows that, but others refuse the draw",
            array_title(draw)
        ))
        .help("copy the indices into a buffer that is bound to GL_ELEMENT_ARRAY_BUFFER, and pass an offset")
        .severity(Severity::Note)
    })
}

fn explain(view: &View, call: &Call) -> Diagnosis {
    view.why_empty(
        ObjectKind::VertexArray,
        view.vertex_array(),
        view.fold_under_array_set_up(trace_binding(view, call)),
    )
}

fn trace_binding(view: &View, call: &Call) -> Diagnosis {
    let array = array_title(view);
    let diagnosis = Diagnosis::new(format!("{} has no indices to read: {array} has no element buffer", call.name()))
        .about(view.empty_target_subject(GL_ELEMENT_ARRAY_BUFFER))
        .help("bind the index buffer to GL_ELEMENT_ARRAY_BUFFER while the vertex array is bound, and leave it bound");
    let Some(own) = view.vertex_array_history().and_then(|array| array.part(Part::ElementBuffer)) else {
        let Some(bind) = view.history.set(Setting::Buffer(GL_ELEMENT_ARRAY_BUFFER)) else {
            return view.why_no_buffer(GL_ELEMENT_ARRAY_BUFFER, diagnosis);
        };
        let diagnosis = diagnosis
            .note("the GL_ELEMENT_ARRAY_BUFFER binding is stored in the vertex array that is bound at the time")
            .related(bind, format!("GL_ELEMENT_ARRAY_BUFFER was set here, while {array} was not bound"));
        return view.vertex_array_left_bound().into_iter().fold(diagnosis, |diagnosis, bind| {
            diagnosis
                .related(bind, format!("{array} is still bound from here"))
                .help("bind this mesh's own vertex array before the draw, or give this one an element buffer")
        });
    };
    match own.call().uint(Arg::Buffer).and_then(|name| view.buffer(name)) {
        Some(buffer) => {
            let deleted = buffer.history().and_then(|object| object.deleted.as_ref());
            diagnosis.related(deleted, format!("its element buffer, {buffer}, was deleted here"))
        }
        None => {
            diagnosis.related(own, format!("GL_ELEMENT_ARRAY_BUFFER was unbound here, while {array} was still bound"))
        }
    }
}
