use crate::rules::prelude::*;

rule! {
    /// `glFlushMappedBufferRange` does not suit the mapping.
    ///
    /// Only a mapping made with `GL_MAP_FLUSH_EXPLICIT_BIT` can be flushed. The offset counts from the start of the
    /// mapping, not from the start of the buffer.
    ///
    /// ## Fix
    /// Map with the bit, and flush a range within the mapping.
    ///
    /// ## Example
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_MAP_WRITE_BIT);
    /// +glMapBufferRange(GL_ARRAY_BUFFER, 0, 64, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    ///  glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 64);
    /// ```
    /// > buffer 1 was mapped without GL_MAP_FLUSH_EXPLICIT_BIT
    ///
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    ///  glMapBufferRange(GL_ARRAY_BUFFER, 48, 16, GL_MAP_WRITE_BIT | GL_MAP_FLUSH_EXPLICIT_BIT);
    /// -glFlushMappedBufferRange(GL_ARRAY_BUFFER, 48, 16);
    /// +glFlushMappedBufferRange(GL_ARRAY_BUFFER, 0, 16);
    /// ```
    /// > flushes 16 bytes at offset 48, but the mapping of buffer 1 is only 16 bytes long
    "bad-mapped-flush": Error,
    OnFailure(&[Family::FlushMappedBufferRange], &[GL_INVALID_OPERATION, GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let buffer = failure.buffer_of(call).filter(|buffer| buffer.is_mapped())?;
    let diagnosis = if failure.error == GL_INVALID_OPERATION {
        (buffer.access() & GL_MAP_FLUSH_EXPLICIT_BIT == 0).then_some(())?;
        Diagnosis::new(format!("{buffer} was mapped without GL_MAP_FLUSH_EXPLICIT_BIT, which {} needs", call.name()))
            .help("add the bit to glMapBufferRange, or leave out the flush")
    } else {
        let (offset, length) =
            (u64::try_from(call.int(Arg::Offset)?).ok()?, u64::try_from(call.int(Arg::Length)?).ok()?);
        let mapped = buffer.parameter(GL_BUFFER_MAP_LENGTH).filter(|&mapped| offset + length > mapped as u64)?;
        let start = buffer.parameter(GL_BUFFER_MAP_OFFSET).filter(|&start| start != 0);
        let (flushed, mapped) = (counted(length, "byte"), counted(mapped, "byte"));
        let flush = format!("{} flushes {flushed} at offset {offset}", call.name());
        Diagnosis::new(format!("{flush}, but the mapping of {buffer} is only {mapped} long"))
            .note_if(start.map(|start| format!("the offset is relative to the mapping, which starts at byte {start}")))
            .help("count the offset from the start of the mapping")
    };
    Some(diagnosis.related(buffer.mapped_by(), "mapped here"))
}
