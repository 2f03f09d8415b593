use crate::rules::prelude::*;

rule! {
    /// A program is put in a pipeline, but it was not linked as separable.
    ///
    /// `GL_PROGRAM_SEPARABLE` takes effect at the next link, so setting it after the link is too late.
    ///
    /// ## Fix
    /// Call `glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE)` before `glLinkProgram`, or make the program
    /// with `glCreateShaderProgramv`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint pipeline, made = glCreateProgram();
    ///  glAttachShader(made, shader(GL_FRAGMENT_SHADER, FRAGMENT));
    /// +glProgramParameteri(made, GL_PROGRAM_SEPARABLE, GL_TRUE);
    ///  glLinkProgram(made);
    ///  glCreateProgramPipelines(1, &pipeline);
    ///  glUseProgramStages(pipeline, GL_FRAGMENT_SHADER_BIT, made);
    /// ```
    /// > program 1 cannot be part of a pipeline: it was linked without GL_PROGRAM_SEPARABLE
    "program-not-separable": Error,
    OnFailure(&[Family::UseProgramStages], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let program = failure.program_of(&failure.call)?;
    let (link, setting) = (program.last_link(), program.history().and_then(|it| it.last(Family::ProgramParameter)));
    let late = setting.filter(|set| {
        set.call().uint(Arg::Pname) == Some(GL_PROGRAM_SEPARABLE) && link.is_some_and(|it| set.is_after(it))
    });
    if program.parameter(GL_PROGRAM_SEPARABLE)? != 0 && late.is_none() {
        return None;
    }
    Some(
        Diagnosis::new(format!("{program} cannot be part of a pipeline: it was linked without GL_PROGRAM_SEPARABLE"))
            .related(link, "linked here")
            .related(late, "set here, after the link")
            .help("call glProgramParameteri(program, GL_PROGRAM_SEPARABLE, GL_TRUE) before glLinkProgram"),
    )
}
