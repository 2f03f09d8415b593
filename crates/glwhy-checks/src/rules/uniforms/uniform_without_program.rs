use crate::rules::prelude::*;

rule! {
    /// A uniform is set while no program is in use.
    ///
    /// `glUniform*` acts on the program in use, not on the one that the location was looked up in.
    ///
    /// ## Fix
    /// Call `glUseProgram` first, or name the program with `glProgramUniform*`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = program(VERTEX, TINTED);
    /// +glUseProgram(made);
    ///  glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    /// ```
    /// > glUniform4f has no program to act on: none is in use
    "uniform-without-program": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    if call.position(Arg::Program).is_some() || failure.program_of(call).is_some() {
        return None;
    }
    let (reason, help) = match failure.pipeline().map(|name| failure.title(ObjectKind::ProgramPipeline, name)) {
        Some(pipeline) => {
            (format!("{pipeline} has no active program"), "call glActiveShaderProgram or glProgramUniform*")
        }
        None => ("none is in use".to_owned(), "call glUseProgram before setting the program's uniforms"),
    };
    let mut diagnosis = Diagnosis::new(format!("{} has no program to act on: {reason}", call.name())).help(help);
    if let Some((program, lookup)) = failure.origins_of_location(call).first() {
        diagnosis = diagnosis
            .note(format!("location {} was looked up as `{}` in {program}", lookup.value, lookup.name))
            .related(&lookup.past, "looked up here")
            .about(program.uniform_subject(lookup.value));
    }
    Some(failure.explain_no_program(diagnosis))
}
