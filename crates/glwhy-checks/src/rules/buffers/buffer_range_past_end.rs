use super::operands::{STORAGE_USERS, operands};
use crate::rules::prelude::*;

rule! {
    /// A call names bytes beyond the end of a buffer.
    ///
    /// A buffer does not grow: its size is what the last `glBufferData` or `glBufferStorage` gave it. Offsets and sizes
    /// are in bytes, and their sum must not exceed that size.
    ///
    /// ## Fix
    /// Allocate enough at the start, or call `glBufferData` again when the data outgrows the buffer.
    ///
    /// ## Example
    /// ```diff core33
    ///  float points[12] = {0};
    /// -buffer(GL_ARRAY_BUFFER, 12, NULL);
    /// +buffer(GL_ARRAY_BUFFER, sizeof points, NULL);
    ///  glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof points, points);
    /// ```
    /// > glBufferSubData writes 48 bytes at offset 0, but buffer 1 holds only 12 bytes
    ///
    /// ```diff core45
    ///  GLuint from = buffer(GL_COPY_READ_BUFFER, 32, NULL), to = buffer(GL_COPY_WRITE_BUFFER, 64, NULL);
    /// -glCopyNamedBufferSubData(from, to, 32, 0, 32);
    /// +glCopyNamedBufferSubData(from, to, 0, 32, 32);
    /// ```
    /// > glCopyNamedBufferSubData reads 32 bytes at offset 32, but buffer 1 holds only 32 bytes
    "buffer-range-past-end": Error,
    OnFailure(STORAGE_USERS, &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    operands(failure).into_iter().find_map(|operand| {
        let (buffer, (offset, length)) = (operand.buffer, operand.range?);
        let (end, size) = (u64::try_from(offset).ok()? + u64::try_from(length).ok()?, buffer.size()?);
        let excess = end.checked_sub(size).filter(|&excess| excess > 0)?;
        let (call, bytes, held) = (failure.call.name(), counted(length, "byte"), counted(size, "byte"));
        let message = format!("{call} {} {bytes} at offset {offset}, but {buffer} holds only {held}", operand.verb);
        let diagnosis = Diagnosis::new(message)
            .note(format!("the range ends {} past the end of the buffer", counted(excess, "byte")))
            .related(buffer.allocated(), format!("allocated with {held} here"))
            .about(Subject::Storage(ObjectKind::Buffer, buffer.name));
        Some(diagnosis.help(format!("allocate at least {end} bytes, or make the range smaller")))
    })
}
