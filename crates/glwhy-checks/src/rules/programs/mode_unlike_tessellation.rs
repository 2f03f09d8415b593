use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A draw's mode and its program disagree about tessellation.
    ///
    /// Tessellation shaders take only `GL_PATCHES`, and patches can be drawn only with a tessellation evaluation
    /// shader.
    ///
    /// ## Fix
    /// Draw `GL_PATCHES` exactly when the program tessellates, and set the patch's size with `glPatchParameteri`.
    ///
    /// ## Example
    /// ```diff core45
    ///  triangle();
    ///  use_with(GL_TESS_EVALUATION_SHADER, "#version 450\n layout(triangles) in; out vec2 uv;"
    ///           "void main() { uv = gl_TessCoord.xy; gl_Position = vec4(uv, 0, 1); }");
    /// -glDrawArrays(GL_TRIANGLES, 0, 3);
    /// +glDrawArrays(GL_PATCHES, 0, 3);
    /// ```
    /// > has a tessellation shader, so the mode must be GL_PATCHES, not GL_TRIANGLES
    ///
    /// ```diff core45
    ///  triangle();
    ///  use_plain();
    /// -glDrawArrays(GL_PATCHES, 0, 3);
    /// +glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > GL_PATCHES needs a tessellation evaluation shader
    "mode-unlike-tessellation": Error,
    OnFailure(super::DRAWS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let mode = failure.call.uint(Arg::Mode)?;
    let evaluation = failure.stage_program(ShaderStage::TessEvaluation);
    let diagnosis = if mode == GL_PATCHES {
        let user = match failure.current_program() {
            _ if evaluation.is_some() => return None,
            Some(program) if program.stages().is_empty() => return None,
            Some(program) => format!("{program} has only {}", program.stages_text()),
            None => "none is in use".to_owned(),
        };
        Diagnosis::new(format!("GL_PATCHES needs a tessellation evaluation shader, but {user}"))
            .help("use the tessellating program, or draw another mode such as GL_TRIANGLES")
    } else {
        let program = evaluation.or_else(|| failure.stage_program(ShaderStage::TessControl))?;
        let mode = name_in(Group::PrimitiveType, mode);
        Diagnosis::new(format!("{program} has a tessellation shader, so the mode must be GL_PATCHES, not {mode}"))
            .help("draw GL_PATCHES, and set their size with glPatchParameteri(GL_PATCH_VERTICES, ...)")
    };
    Some(diagnosis.related(failure.history.set(Setting::Program), "the program was chosen here"))
}
