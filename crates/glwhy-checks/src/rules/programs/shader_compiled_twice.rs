use crate::rules::prelude::*;

rule! {
    /// A shader is compiled again, though its text has not changed.
    ///
    /// This only wastes time, unless the call was meant for another shader, which then stays uncompiled.
    ///
    /// ## Fix
    /// Compile each shader once, and check that each call passes its own shader.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint vertex = shader(GL_VERTEX_SHADER, VERTEX);
    /// -glCompileShader(vertex);
    /// ```
    /// > shader 1 is compiled again with the same text
    "shader-compiled-twice": Note,
    OnSuccess(&[Family::CompileShader], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    let name = success.call.uint(Arg::Shader)?;
    let object = success.object(ObjectKind::Shader, name)?;
    let earlier = object.last(Family::CompileShader)?;
    earlier.is_after(object.last(Family::ShaderSource)?).then(|| {
        Diagnosis::new(format!("{} is compiled again with the same text", success.title(ObjectKind::Shader, name)))
            .related(earlier, "already compiled here")
            .help("compile each shader once")
    })
}
