use super::operands::operands;
use crate::rules::prelude::*;

rule! {
    /// A copy within one buffer reads bytes that it also writes.
    ///
    /// GL has no `memmove`. It is also what happens when one buffer is bound to both targets by mistake.
    ///
    /// ## Fix
    /// Copy through a second buffer, or between ranges that lie apart.
    ///
    /// ## Example
    /// ```diff core33
    ///  buffer(GL_ARRAY_BUFFER, 64, NULL);
    /// -glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 16, 0, 32);
    /// +glCopyBufferSubData(GL_ARRAY_BUFFER, GL_ARRAY_BUFFER, 32, 0, 32);
    /// ```
    /// > source and destination are both buffer 1, and the 32 bytes read at offset 16 overlap those written at offset 0
    "buffer-copy-overlaps": Error,
    OnFailure(&[Family::CopyBufferSubData], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let [source, destination] = &operands(failure)[..] else { return None };
    let ((from, size), (to, _)) = (source.range?, destination.range?);
    let overlaps = from.min(to) >= 0 && (from - to).abs() < size;
    (source.buffer.name == destination.buffer.name && overlaps).then(|| {
        let overlap =
            format!("the {} read at offset {from} overlap those written at offset {to}", counted(size, "byte"));
        Diagnosis::new(format!("source and destination are both {}, and {overlap}", source.buffer))
            .help("copy into another buffer, or to a range that lies apart")
    })
}
