use crate::rules::prelude::*;

rule! {
    /// A program or shader binary has a format that the driver does not know, or does not fit its buffer.
    ///
    /// A binary is good only for the driver that made it, and only with the format that `glGetProgramBinary` gave.
    ///
    /// ## Fix
    /// Store the format with the binary, and compile the sources where the driver refuses it. Size the buffer by
    /// `GL_PROGRAM_BINARY_LENGTH`.
    ///
    /// ## Example
    /// ```diff core45
    ///  char stored[64] = {0};
    /// -glProgramBinary(glCreateProgram(), 0, stored, sizeof stored);
    /// +program(VERTEX, FRAGMENT);
    /// ```
    /// > glProgramBinary is given the binary format 0, which this driver does not know
    "bad-program-binary": Error,
    OnFailure(&[Family::ProgramBinary, Family::ShaderBinary], &[GL_INVALID_ENUM], check_format),
    OnFailure(&[Family::GetProgramBinary], &[GL_INVALID_OPERATION], check_room),
}

fn check_format(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (count, list) = match call.family() {
        Family::ProgramBinary => (GL_NUM_PROGRAM_BINARY_FORMATS, GL_PROGRAM_BINARY_FORMATS),
        _ => (GL_NUM_SHADER_BINARY_FORMATS, GL_SHADER_BINARY_FORMATS),
    };
    let (format, count) = (call.uint(Arg::BinaryFormat)?, failure.uint(count)? as usize);
    let known = if count == 0 { Vec::new() } else { failure.ask(Func::GetIntegerv, &[list])?.0.get(..count)?.to_vec() };
    let names = if count == 0 { "no format".into() } else { listed(known.iter().map(|&it| name(it)), "and") };
    let message =
        format!("{} is given the binary format {}, which this driver does not know", call.name(), name(format));
    (!known.contains(&format))
        .then(|| Diagnosis::new(message).note(format!("it takes {names}")).help("compile the shaders from source"))
}

fn check_room(failure: &Failure) -> Option<Diagnosis> {
    let (program, room) = (failure.program_of(&failure.call)?, failure.call.int(Arg::BufSize)?);
    let length = program.parameter(GL_PROGRAM_BINARY_LENGTH).filter(|&length| i64::from(length) > room)?;
    Some(
        Diagnosis::new(format!("the binary of {program} takes {length} bytes, but `bufSize` is {room}"))
            .help("size the buffer by glGetProgramiv(GL_PROGRAM_BINARY_LENGTH)"),
    )
}
