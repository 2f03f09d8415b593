use super::calls::{FORMATS, array_title, is_address};
use crate::rules::prelude::*;

rule! {
    /// An attribute is described while no buffer is bound to `GL_ARRAY_BUFFER`.
    ///
    /// `glVertexAttribPointer` ties the attribute to the buffer that is bound at that moment, and its last argument is an
    /// offset into that buffer. A vertex array object cannot read from the program's own memory.
    ///
    /// ## Fix
    /// Put the data in a buffer, and bind it before describing the attribute.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -glBindBuffer(GL_ARRAY_BUFFER, 0);
    ///  glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 16, (void *)8);
    /// ```
    /// > glVertexAttribPointer is given offset 8, but no buffer is bound to GL_ARRAY_BUFFER
    ///
    /// ```diff core33
    ///  float corners[] = {-1, -1, 1, -1, 0, 1};
    ///  vertex_array();
    /// -glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    /// +buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    /// +glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    /// ```
    /// > is given a pointer into client memory, but no buffer is bound to GL_ARRAY_BUFFER
    "pointer-without-array-buffer": Error,
    OnFailure(FORMATS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = failure.call.name();
    let pointer = failure.call.pointer(Arg::Pointer).filter(|&pointer| pointer != 0)?;
    if failure.buffer_binding(GL_ARRAY_BUFFER)? != 0 || failure.vertex_array() == 0 {
        return None;
    }
    let message = |given: &str| format!("{call} is given {given}, but no buffer is bound to GL_ARRAY_BUFFER");
    let diagnosis = if is_address(failure, pointer) {
        Diagnosis::new(message("a pointer into client memory"))
            .note(format!("{} can read only from buffer objects", array_title(failure)))
            .help("copy the data into a buffer with glBufferData, and pass an offset into it")
    } else {
        let diagnosis = Diagnosis::new(message(&format!("offset {pointer}")));
        failure.why_no_buffer(GL_ARRAY_BUFFER, diagnosis).help("bind the vertex buffer to GL_ARRAY_BUFFER first")
    };
    Some(diagnosis.about(failure.empty_target_subject(GL_ARRAY_BUFFER)))
}
