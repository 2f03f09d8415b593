use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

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
    /// > `stages` is the shader type GL_VERTEX_SHADER, where glUseProgramStages takes the bit GL_VERTEX_SHADER_BIT
    "unknown-stage-bits": Error,
    OnFailure(&[Family::UseProgramStages], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (stages, function) = (failure.call.uint("stages")?, failure.call.name());
    let bits = [
        (GL_VERTEX_SHADER_BIT, GL_VERTEX_SHADER),
        (GL_FRAGMENT_SHADER_BIT, GL_FRAGMENT_SHADER),
        (GL_GEOMETRY_SHADER_BIT, GL_GEOMETRY_SHADER),
        (GL_TESS_CONTROL_SHADER_BIT, GL_TESS_CONTROL_SHADER),
        (GL_TESS_EVALUATION_SHADER_BIT, GL_TESS_EVALUATION_SHADER),
        (GL_COMPUTE_SHADER_BIT, GL_COMPUTE_SHADER),
    ];
    let known: u32 = bits.iter().filter(|it| failure.profile().offers_enum(it.1)).map(|it| it.0).sum();
    if stages == GL_ALL_SHADER_BITS || stages & !known == 0 {
        return None;
    }
    let message = match ShaderStage::from_gl(stages).map(ShaderStage::gl_name) {
        Some(stage) => format!("`stages` is the shader type {stage}, where {function} takes the bit {stage}_BIT"),
        None => format!("`stages` has the bits {:#X}, which name no stage of this context", stages & !known),
    };
    Some(Diagnosis::new(message).help("join GL_*_SHADER_BIT values with |, or pass GL_ALL_SHADER_BITS"))
}
