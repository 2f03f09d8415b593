use super::calls::is_address;
use crate::rules::prelude::*;

rule! {
    /// The commands of an indirect draw are misaligned, or do not fit in their buffer.
    ///
    /// A command is four 32-bit values for `glDrawArraysIndirect` and five for `glDrawElementsIndirect`. The offset and
    /// the stride are in bytes, and multiples of 4.
    ///
    /// ## Fix
    /// Give the command struct all its fields, and multiply a command's number by its size.
    ///
    /// ## Example
    /// ```diff core45
    ///  use_plain();
    ///  triangle();
    /// -GLuint command[] = {3, 1, 0};
    /// +GLuint command[] = {3, 1, 0, 0};
    ///  buffer(GL_DRAW_INDIRECT_BUFFER, sizeof command, command);
    ///  glDrawArraysIndirect(GL_TRIANGLES, NULL);
    /// ```
    /// > glDrawArraysIndirect reads 1 command of 16 bytes at offset 0, but buffer 2 holds only 12 bytes
    ///
    /// ```diff core45
    ///  use_plain();
    ///  triangle();
    ///  buffer(GL_DRAW_INDIRECT_BUFFER, 32, (GLuint[]){3, 1, 0, 0, 3, 1, 0, 0});
    /// -glDrawArraysIndirect(GL_TRIANGLES, (void *)1);
    /// +glDrawArraysIndirect(GL_TRIANGLES, (void *)16);
    /// ```
    /// > the offset 1 in glDrawArraysIndirect is not a multiple of 4
    "bad-indirect-range": Error,
    OnFailure(&[Family::DrawArrays, Family::DrawElements], &[GL_INVALID_VALUE], check_alignment),
    OnFailure(&[Family::DrawArrays, Family::DrawElements], &[GL_INVALID_OPERATION], check_range),
}

fn check_alignment(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let count_offset = call.int(Arg::MaxDrawCount).and(call.int(Arg::DrawCount));
    let parts = [
        ("offset", Some(call.pointer(Arg::Indirect)? as i64)),
        ("stride", call.int(Arg::Stride)),
        ("count's offset", count_offset),
    ];
    let (what, value) =
        parts.into_iter().find_map(|(what, value)| Some((what, value.filter(|value| value % 4 != 0)?)))?;
    let diagnosis = Diagnosis::new(format!("the {what} {value} in {} is not a multiple of 4", call.name()));
    Some(diagnosis.help(format!("give the {what} in bytes")))
}

fn check_range(failure: &Failure) -> Option<Diagnosis> {
    let indirect = failure.decode_draw(&failure.call)?.indirect?;
    let buffer = failure.buffer(indirect.buffer)?;
    let size = counted(buffer.size().filter(|&size| indirect.end() > size)?, "byte");
    let commands = format!("{} of {} bytes", counted(indirect.commands, "command"), indirect.command_bytes);
    let reads = format!("{} reads {commands} at offset {}", failure.call.name(), indirect.offset);
    let address = is_address(failure, indirect.offset);
    let diagnosis = Diagnosis::new(format!("{reads}, but {buffer} holds only {size}"))
        .note_if(address.then_some("that offset is an address in the program, but a buffer is bound"))
        .note_if((indirect.stride != indirect.command_bytes).then(|| format!("the stride is {}", indirect.stride)))
        .related(buffer.allocated(), format!("allocated with {size} here"))
        .about(Subject::Storage(ObjectKind::Buffer, buffer.name));
    Some(diagnosis.help("check the command struct's fields, the number of commands and the offset"))
}
