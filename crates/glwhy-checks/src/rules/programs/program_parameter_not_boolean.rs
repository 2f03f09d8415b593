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
    /// > GL_PROGRAM_SEPARABLE must be GL_TRUE or GL_FALSE, not 2
    "program-parameter-not-boolean": Error,
    OnFailure(&[Family::ProgramParameter], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (parameter, value) = (failure.call.uint("pname")?, failure.call.int("value")?);
    let is_boolean = matches!(parameter, GL_PROGRAM_SEPARABLE | GL_PROGRAM_BINARY_RETRIEVABLE_HINT);
    (is_boolean && !matches!(value, 0 | 1)).then(|| {
        Diagnosis::new(format!("{} must be GL_TRUE or GL_FALSE, not {value}", name(parameter)))
            .help("pass GL_TRUE or GL_FALSE")
    })
}
