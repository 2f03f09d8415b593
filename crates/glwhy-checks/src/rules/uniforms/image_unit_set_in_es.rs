use crate::rules::prelude::*;
use crate::state::Opaque;

rule! {
    /// `glUniform*` is called on an image uniform in OpenGL ES.
    ///
    /// Desktop GL allows this. In ES an image's unit is fixed by the shader.
    ///
    /// ## Fix
    /// Write `layout(binding = n)` in the declaration, and drop the call.
    ///
    /// ## Example
    /// ```diff es31
    ///  GLuint made = use_compute("#version 310 es\n layout(local_size_x = 1) in;"
    ///                            "layout(rgba8, binding = 1) writeonly uniform highp image2D canvas;"
    ///                            "void main() { imageStore(canvas, ivec2(0), vec4(1)); }");
    /// -glUniform1i(glGetUniformLocation(made, "canvas"), 1);
    /// ```
    /// > glUniform1i cannot set the image `canvas`: in OpenGL ES only `layout(binding = ...)` gives an image its unit
    "image-unit-set-in-es": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call).filter(|_| failure.profile().is_es())?);
    let (uniform, _) = program.uniform_at(call.int(Arg::Location)? as i32)?;
    let Opaque::Image { .. } = uniform.glsl_type.opaque? else { return None };
    let message = format!(
        "{} cannot set the image {uniform}: in OpenGL ES only `layout(binding = ...)` gives an image its unit",
        call.name()
    );
    Some(uniform.blame(Diagnosis::new(message).help("put the unit in the shader, and drop this call")))
}
