use crate::rules::prelude::*;

rule! {
    /// `glDetachShader` is given a shader that the program does not have.
    ///
    /// This usually comes from clean-up code that runs twice, or that mixes up two programs.
    ///
    /// ## Fix
    /// Detach each shader once, from the program that it was attached to.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = glCreateProgram(), vertex = shader(GL_VERTEX_SHADER, VERTEX);
    ///  glAttachShader(made, vertex);
    ///  glDetachShader(made, vertex);
    /// -glDetachShader(made, vertex);
    /// ```
    /// > shader 2 is not attached to program 1
    "shader-not-attached": Error,
    OnFailure(&[Family::DetachShader], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (program, shader) = (failure.program_of(&failure.call)?, failure.call.uint(Arg::Shader)?);
    let attached = failure.driver.attached_shaders(program.name).filter(|all| !all.contains(&shader))?;
    let title = |&shader: &u32| failure.title(ObjectKind::Shader, shader);
    let has = if attached.is_empty() { "no shaders".into() } else { listed(attached.iter().map(title), "and") };
    let last = program.history().and_then(|it| it.last(Family::DetachShader));
    Some(
        Diagnosis::new(format!("{} is not attached to {program}", title(&shader)))
            .note(format!("{program} has {has} attached"))
            .related(last.filter(|past| past.call().uint(Arg::Shader) == Some(shader)), "already detached here")
            .help("detach each shader once, from the program that it was attached to"),
    )
}
