use super::calls::is_address;
use crate::rules::prelude::*;

rule! {
    /// A pointer to the program's data is passed while a buffer is bound, so GL takes it as an offset.
    ///
    /// The last argument of `glVertexAttribPointer` and of `glDrawElements` is an address only while no buffer is bound.
    /// Otherwise it counts bytes from the start of the buffer, and an address lies far outside.
    ///
    /// ## Fix
    /// Pass the offset of the data in the buffer, usually `NULL`. To draw from memory, bind buffer 0 first.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  GLuint indices[] = {0, 1, 2};
    ///  buffer(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices);
    /// -glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, indices);
    /// +glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > `indices` is a pointer into client memory, but buffer 2 is bound, so GL takes it as an offset
    ///
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    /// +glBindBuffer(GL_ARRAY_BUFFER, 0);
    ///  glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, (float[]){-1, -1, 1, -1, 0, 1});
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > attribute 0 (`position`) was given a pointer into client memory, but buffer 1 was bound
    "address-used-as-offset": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let outcome = |size| format!("so GL takes it as an offset, far past the buffer's {}", counted(size, "byte"));
    let help = |target| format!("pass the data's offset in the buffer, or bind buffer 0 to {} first", name(target));
    let is_stray = |offset, size| offset > size && is_address(draw, offset);
    let diagnosis = if let Some(fetch) = draw.fetches().iter().find(|it| is_stray(it.attribute.offset, it.size)) {
        let (attribute, buffer) = (&fetch.attribute, fetch.buffer);
        let given = format!("{attribute} was given a pointer into client memory");
        Diagnosis::new(format!("{given}, but {buffer} was bound, {}", outcome(fetch.size)))
            .caused_by(draw.sourced_by(attribute), format!("described here, with {buffer} bound to GL_ARRAY_BUFFER"))
            .help(help(GL_ARRAY_BUFFER))
    } else {
        let decoded = draw.decoded()?;
        let offset = Some(decoded.live_batches().next()?.index_offset).filter(|&offset| is_address(draw, offset))?;
        let buffer = draw.element_buffer(decoded.indices?)?;
        let size = buffer.size().filter(|&size| offset > size)?;
        let bind = draw.vertex_array_history().and_then(|array| array.part(Part::ElementBuffer));
        Diagnosis::new(format!("`indices` is a pointer into client memory, but {buffer} is bound, {}", outcome(size)))
            .related(bind, "bound to GL_ELEMENT_ARRAY_BUFFER here")
            .help(help(GL_ELEMENT_ARRAY_BUFFER))
    };
    Some(diagnosis.about(draw.input_subject()))
}
