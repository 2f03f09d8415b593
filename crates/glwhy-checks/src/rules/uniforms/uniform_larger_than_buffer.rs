use crate::rules::prelude::*;

rule! {
    /// `glGetnUniform*` is given too little room for the uniform's value.
    ///
    /// `bufSize` counts bytes, not components.
    ///
    /// ## Fix
    /// Pass the size of the array in bytes.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint made = program(VERTEX, TINTED);
    ///  float tint[4];
    /// -glGetnUniformfv(made, glGetUniformLocation(made, "tint"), 4, tint);
    /// +glGetnUniformfv(made, glGetUniformLocation(made, "tint"), sizeof tint, tint);
    /// ```
    /// > `tint` takes 16 bytes, but `bufSize` is 4
    "uniform-larger-than-buffer": Error,
    OnFailure(&[Family::GetUniform], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call)?);
    let (room, (uniform, _)) = (call.int(Arg::BufSize)?, program.uniform_at(call.int(Arg::Location)? as i32)?);
    let bytes = uniform.glsl_type.components() * if call.func() == Func::GetnUniformdv { 8 } else { 4 };
    (room < bytes.into()).then(|| {
        Diagnosis::new(format!("{uniform} takes {bytes} bytes, but `bufSize` is {room}")).help("give the size in bytes")
    })
}
