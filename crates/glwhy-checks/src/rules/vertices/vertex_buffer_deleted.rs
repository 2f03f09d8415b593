use super::calls::{array_title, is_unreadable};
use crate::rules::prelude::*;

rule! {
    /// A buffer was deleted while the bound vertex array was using it.
    ///
    /// `glDeleteBuffers` takes the buffer out of the vertex array that is bound, so its attributes point at nothing. In
    /// C++ this is often the destructor of a temporary or copied wrapper object.
    ///
    /// ## Fix
    /// Keep the buffer for as long as the vertex array is drawn.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  vertex_array();
    ///  GLuint corners = buffer(GL_ARRAY_BUFFER, 24, (float[]){-1, -1, 1, -1, 0, 1});
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnableVertexAttribArray(0);
    /// -glDeleteBuffers(1, &corners);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) has no buffer to read: buffer 1 was deleted while vertex array 1 was using it
    "vertex-buffer-deleted": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let mut bare = draw.attributes().iter().filter(|it| it.enabled && it.buffer == 0 && draw.is_live());
    bare.find_map(|attribute| {
        let (buffer, deleted) = draw.deleted_source(attribute).filter(|_| is_unreadable(draw, attribute.offset))?;
        let cause = format!("{buffer} was deleted while {} was using it", array_title(draw));
        let diagnosis = Diagnosis::new(format!("{attribute} has no buffer to read: {cause}"))
            .caused_by(deleted, "deleted here")
            .related(draw.sourced_by(attribute), "the attribute was given that buffer here");
        Some(diagnosis.about(draw.input_subject()).help("delete the buffer only after the last draw"))
    })
}
