use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A shader is attached to a program that already has it or, in OpenGL ES, has one of its stage.
    ///
    /// Shaders stay attached after a link. Desktop GL joins several shaders of one stage, and ES takes only one.
    ///
    /// ## Fix
    /// Check that each call passes its own shader. To replace a shader, call `glDetachShader` on the old one first.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = glCreateProgram();
    ///  GLuint vertex = shader(GL_VERTEX_SHADER, VERTEX), fragment = shader(GL_FRAGMENT_SHADER, FRAGMENT);
    ///  glAttachShader(made, vertex);
    /// -glAttachShader(made, vertex);
    /// +glAttachShader(made, fragment);
    /// ```
    /// > shader 2 is already attached to program 1
    ///
    /// ```diff es20
    ///  GLuint made = glCreateProgram();
    ///  glAttachShader(made, glCreateShader(GL_VERTEX_SHADER));
    /// -glAttachShader(made, glCreateShader(GL_VERTEX_SHADER));
    /// +glAttachShader(made, glCreateShader(GL_FRAGMENT_SHADER));
    /// ```
    /// > program 1 already has a vertex shader, and OpenGL ES allows only one for each stage
    "shader-attached-twice": Error,
    OnFailure(&[Family::AttachShader], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (program, shader) = (failure.program_of(&failure.call)?, failure.call.uint(Arg::Shader)?);
    let attached = failure.driver.attached_shaders(program.name)?;
    let title = |shader| failure.title(ObjectKind::Shader, shader);
    let stage_of = |shader| ShaderStage::from_gl(failure.ask(Func::GetShaderiv, &[shader, GL_SHADER_TYPE])?.uint());
    let (diagnosis, earlier) = if attached.contains(&shader) {
        let message = format!("{} is already attached to {program}", title(shader));
        (Diagnosis::new(message).help("attach each shader once; it stays attached after a link"), shader)
    } else {
        let stage = stage_of(shader).filter(|_| failure.profile().is_es())?;
        let rival = *attached.iter().find(|&&other| stage_of(other) == Some(stage))?;
        let message = format!("{program} already has a {stage} shader, and OpenGL ES allows only one for each stage");
        let diagnosis = Diagnosis::new(message)
            .note(format!("{} and {} were both created as {}", title(rival), title(shader), stage.gl_name()))
            .help("check the type given to glCreateShader, or detach the old shader first");
        (diagnosis, rival)
    };
    let last = program.history().and_then(|it| it.last(Family::AttachShader));
    Some(
        diagnosis
            .related(last.filter(|past| past.call().uint(Arg::Shader) == Some(earlier)), "attached here")
            .about(Subject::Object(ObjectKind::Program, program.name)),
    )
}
