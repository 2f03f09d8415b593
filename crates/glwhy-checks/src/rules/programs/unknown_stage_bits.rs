use crate::rules::general::wrong_bits;
use crate::rules::prelude::*;

rule! {
    /// `glUseProgramStages` is given something other than stage bits.
    ///
    /// It takes bits such as `GL_VERTEX_SHADER_BIT`, which differ from the shader types of `glCreateShader`.
    ///
    /// ## Fix
    /// Join `GL_*_SHADER_BIT` values with `|`, or pass `GL_ALL_SHADER_BITS`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint pipeline;
    ///  glCreateProgramPipelines(1, &pipeline);
    /// -glUseProgramStages(pipeline, GL_VERTEX_SHADER, 0);
    /// +glUseProgramStages(pipeline, GL_VERTEX_SHADER_BIT, 0);
    /// ```
    /// > `stages` of glUseProgramStages holds GL_VERTEX_SHADER, which is not a bit; did you mean GL_VERTEX_SHADER_BIT?
    "unknown-stage-bits": Error,
    OnFailure(&[Family::UseProgramStages], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    Some(wrong_bits::check(failure)?.help("join GL_*_SHADER_BIT values with |, or pass GL_ALL_SHADER_BITS"))
}
