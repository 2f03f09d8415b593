use super::calls::{array_title, is_unreadable};
use crate::rules::prelude::*;
use crate::state::Attribute;

rule! {
    /// An attribute's array is enabled, but has no buffer to read.
    ///
    /// The attribute was never described, or was described while no buffer was bound. GL then takes its offset as an
    /// address in the program, which crashes many drivers inside the draw.
    ///
    /// ## Fix
    /// Bind the buffer, then call `glVertexAttribPointer` with the index that is enabled.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  vertex_array();
    ///  glEnableVertexAttribArray(0);
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) is enabled, but has no buffer: none was bound when it was described
    ///
    /// ```diff core45
    ///  use_plain();
    ///  GLuint array = vertex_array(), corners = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    ///  glVertexArrayVertexBuffer(array, 1, corners, 0, 8);
    ///  glVertexArrayAttribFormat(array, 0, 2, GL_FLOAT, GL_FALSE, 0);
    /// +glVertexArrayAttribBinding(array, 0, 1);
    ///  glEnableVertexArrayAttrib(array, 0);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > has no buffer: it reads binding 0, to which none is attached
    ///
    /// ```diff core33
    ///  use("#version 330 core\n layout(location = 0) in vec2 position; layout(location = 1) in vec2 shift;"
    ///      "void main() { gl_Position = vec4(position + shift, 0.0, 1.0); }", FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 24, (float[]){0, 0.1f, 0.1f, 0, 0, 0});
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// +glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > glVertexAttribPointer never described it in vertex array 1, but described attribute 0 twice
    "attribute-without-buffer": Error,
    OnFailure(&[Family::DrawArrays, Family::DrawElements], &[GL_INVALID_OPERATION], check_refused),
    OnDraw(check),
}

/// OpenGL ES refuses an indirect draw with any such array, read or not.
fn check_refused(failure: &Failure) -> Option<Diagnosis> {
    failure.call.position(Arg::Indirect).filter(|_| failure.profile().is_es())?;
    Some(explain(failure, failure.enabled_attributes().iter().find(|attribute| attribute.buffer == 0)?))
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let mut bare = draw.attributes().iter().filter(|it| it.enabled && it.buffer == 0);
    let first = draw.decoded()?.live_batches().next()?.first.max(0) as u64;
    let attribute = bare.find(|attribute| {
        // A program may aim a pointer before its data, and start at a later vertex.
        let highest =
            if attribute.divisor == 0 { draw.vertices_used().map_or(first, |used| used.saturating_sub(1)) } else { 0 };
        is_unreadable(draw, attribute.offset) && is_unreadable(draw, attribute.end_of(highest) - 1)
    })?;
    draw.deleted_source(attribute).is_none().then(|| explain(draw, attribute).about(draw.input_subject()))
}

fn explain(view: &View, attribute: &Attribute) -> Diagnosis {
    let start = |cause: &str| Diagnosis::new(format!("{attribute} is enabled, but has no buffer{cause}"));
    let array = view.vertex_array_history();
    let pointer = attribute.fixed.map_or("glVertexAttribPointer", |array| array.pointer_name);
    let described = view.described_by(attribute);
    let diagnosis = match described.map(|past| past.call().family()) {
        Some(Family::VertexAttribFormat) => {
            let attached = array.and_then(|array| array.last(Family::BindVertexBuffer));
            let other =
                attached.and_then(|past| past.call().uint(Arg::BindingIndex)).filter(|&it| it != attribute.binding);
            start(&format!(": it reads binding {}, to which none is attached", attribute.binding))
                .related(other.and(attached), format!("a buffer was attached to binding {} here", other.unwrap_or(0)))
                .caused_by(described, "its format was set here")
                .help("attach a buffer with glBindVertexBuffer, and choose its binding with glVertexAttribBinding")
        }
        Some(_) if attribute.offset >= 1 << 20 => {
            start(&format!(", and its pointer {:#x} cannot be read", attribute.offset))
                .caused_by(described, "the pointer was given here")
                .help("keep the array in memory until the draw, or put it in a buffer")
        }
        Some(_) => start(": none was bound when it was described")
            .caused_by(described, format!("{pointer} was called here, with no buffer bound to GL_ARRAY_BUFFER"))
            .help(format!("bind the vertex buffer to GL_ARRAY_BUFFER before {pointer}")),
        None if view.history.is_complete => start(&format!(": {pointer} never described it in {}", array_title(view)))
            .about(Subject::Call(attribute.fixed.map_or(Family::VertexAttribPointer, |array| array.pointer)))
            .about(Subject::Call(Family::VertexAttribFormat))
            .help(format!("bind its buffer and call {pointer} for it, or leave the array disabled")),
        None => start("").help(format!("bind its buffer and call {pointer} for it")),
    };
    let diagnosis = view.why_undescribed(attribute, diagnosis).related(view.switched_by(attribute), "enabled here");
    view.why_empty(ObjectKind::VertexArray, view.vertex_array(), view.fold_under_array_set_up(diagnosis))
}
