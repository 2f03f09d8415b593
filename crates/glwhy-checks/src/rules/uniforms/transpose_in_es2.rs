use crate::rules::prelude::*;

rule! {
    /// `transpose` is `GL_TRUE` in OpenGL ES 2.0, which cannot transpose a matrix.
    ///
    /// Desktop GL and ES 3.0 can, so this shows when code is ported. The call is ignored.
    ///
    /// ## Fix
    /// Store the matrix column by column, and pass `GL_FALSE`.
    ///
    /// ## Example
    /// ```diff es20
    ///  GLuint made = use("uniform mat2 turn; attribute vec2 position;"
    ///                    "void main() { gl_Position = vec4(turn * position, 0, 1); }",
    ///                    "void main() { gl_FragColor = vec4(1); }");
    /// -glUniformMatrix2fv(glGetUniformLocation(made, "turn"), 1, GL_TRUE, (float[]){0, -1, 1, 0});
    /// +glUniformMatrix2fv(glGetUniformLocation(made, "turn"), 1, GL_FALSE, (float[]){0, 1, -1, 0});
    /// ```
    /// > glUniformMatrix2fv cannot transpose `turn`: `transpose` must be GL_FALSE in OpenGL ES 2.0
    "transpose-in-es2": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile) = (&failure.call, failure.profile());
    call.int(Arg::Transpose).filter(|&transpose| transpose != 0 && profile.is_es() && !profile.es(3, 0))?;
    let (program, location) = (failure.program_of(call)?, call.int(Arg::Location)? as i32);
    let matrix = program.uniform_at(location).map_or_else(|| "a matrix".to_owned(), |it| it.0.to_string());
    Some(
        Diagnosis::new(format!("{} cannot transpose {matrix}: `transpose` must be GL_FALSE in {profile}", call.name()))
            .about(program.uniform_subject(location))
            .help("store the matrix column by column, and pass GL_FALSE"),
    )
}
