use crate::rules::bounds::*;
use crate::rules::prelude::*;

rule! {
    /// `glProgramParameteri` is given a value other than `GL_TRUE` or `GL_FALSE`.
    ///
    /// Unlike C, GL does not take every other number as true here.
    ///
    /// ## Fix
    /// Pass `GL_TRUE` or `GL_FALSE`.
    ///
    /// ## Example
    /// ```diff core45
    /// -glProgramParameteri(glCreateProgram(), GL_PROGRAM_SEPARABLE, GL_FRAGMENT_SHADER_BIT);
    /// +glProgramParameteri(glCreateProgram(), GL_PROGRAM_SEPARABLE, GL_TRUE);
    /// ```
    /// > GL_PROGRAM_SEPARABLE is 2 in glProgramParameteri, but it must be GL_TRUE or GL_FALSE
    "program-parameter-not-boolean": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], |failure| explain(failure, ROWS)),
}

rows! {
    setting(&[Family::ProgramParameter], &[GL_PROGRAM_SEPARABLE, GL_PROGRAM_BINARY_RETRIEVABLE_HINT], BOOLEAN)
        .help("pass GL_TRUE or GL_FALSE"),
}
