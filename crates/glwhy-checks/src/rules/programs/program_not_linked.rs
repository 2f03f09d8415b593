use crate::rules::prelude::*;

rule! {
    /// A call needs a linked program, and this one is not.
    ///
    /// A program can be used, and asked where its variables are, only after a `glLinkProgram` that succeeded. If the
    /// link failed, this finding is folded under the one that explains the failure.
    ///
    /// ## Fix
    /// Attach the shaders, call `glLinkProgram` and check `GL_LINK_STATUS`, in that order, before anything else.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = glCreateProgram();
    ///  glAttachShader(made, shader(GL_VERTEX_SHADER, VERTEX));
    ///  glAttachShader(made, shader(GL_FRAGMENT_SHADER, FRAGMENT));
    /// +glLinkProgram(made);
    ///  glUseProgram(made);
    /// ```
    /// > glUseProgram needs a linked program, but program 1 has not been linked
    "program-not-linked": Error,
    OnFailure(NEED_A_LINK, &[GL_INVALID_OPERATION], check),
    OnFailure(super::variable_index_out_of_range::TAKE_AN_INDEX, &[GL_INVALID_VALUE], check_index),
}

const NEED_A_LINK: &[Family] = &[
    Family::ActiveShaderProgram,
    Family::GetAttribLocation,
    Family::GetFragDataIndex,
    Family::GetFragDataLocation,
    Family::GetProgramBinary,
    Family::GetProgramResourceLocation,
    Family::GetProgramResourceLocationIndex,
    Family::GetProgramStageiv,
    Family::GetProgramiv,
    Family::GetSubroutineIndex,
    Family::GetSubroutineUniformLocation,
    Family::GetUniform,
    Family::GetUniformLocation,
    Family::Uniform,
    Family::UseProgram,
    Family::UseProgramStages,
];

/// A program that is not linked has no variables, so every index is out of range.
fn check_index(failure: &Failure) -> Option<Diagnosis> {
    check(failure).filter(|_| failure.call.int(Arg::BufSize).is_none_or(|size| size >= 0))
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let program = failure.program_of(&failure.call).filter(|program| program.is_linked() == Some(false))?;
    let link = program.last_link();
    let (state, help) = match link.map(|past| past.call().family()) {
        Some(Family::ProgramBinary) => {
            (format!("the driver refused the binary of {program}"), "link the program from its sources")
        }
        Some(_) => (format!("the link of {program} failed"), "fix the link: glGetProgramInfoLog tells why it failed"),
        None if failure.history.is_complete => {
            (format!("{program} has not been linked"), "call glLinkProgram before this call")
        }
        None => (format!("{program} is not linked"), "call glLinkProgram first, and check GL_LINK_STATUS"),
    };
    Some(
        Diagnosis::new(format!("{} needs a linked program, but {state}", failure.call.name()))
            .related(link, "the link failed here")
            .related(program.history().and_then(|it| it.made.as_ref()).filter(|_| link.is_none()), "created here")
            .about(Subject::Object(ObjectKind::Program, program.name))
            .help(help),
    )
}
