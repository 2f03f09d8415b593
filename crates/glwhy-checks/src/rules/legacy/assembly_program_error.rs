use crate::rules::prelude::*;

rule! {
    /// An ARB assembly program does not load.
    ///
    /// `glProgramStringARB` has no info log. It raises an error and notes the position at which it gave up, which
    /// glwhy turns into a line.
    ///
    /// ## Fix
    /// Correct the quoted line. `glGetString(GL_PROGRAM_ERROR_STRING_ARB)` has the driver's own words.
    ///
    /// ## Example
    /// ```diff compat21
    ///  PFNGLPROGRAMSTRINGARBPROC load = (PFNGLPROGRAMSTRINGARBPROC)eglGetProcAddress("glProgramStringARB");
    /// -const char *text = "!!ARBfp1.0\nMOV result.colour, fragment.color;\nEND";
    /// +const char *text = "!!ARBfp1.0\nMOV result.color, fragment.color;\nEND";
    ///  load(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, strlen(text), text);
    /// ```
    /// > the assembly program has an error on line 2: `MOV result.colour, fragment.color;`
    "assembly-program-error": Error,
    OnFailure(&[Family::Other], &[GL_INVALID_OPERATION], check),
}

/// The most bytes of a program that are read.
const MAX_LENGTH: usize = 1 << 20;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = Some(&failure.call).filter(|call| call.func() == Func::ProgramStringARB)?;
    let position = usize::try_from(failure.int(GL_PROGRAM_ERROR_POSITION_ARB)?).ok()?;
    let text = failure
        .driver
        .memory(call.pointer(Arg::String)?, usize::try_from(call.int(Arg::Len)?).ok()?.min(MAX_LENGTH))?;
    let message = match text.get(..position).filter(|_| position < text.len()) {
        Some(before) => {
            let index = before.iter().filter(|&&byte| byte == b'\n').count();
            let line = String::from_utf8_lossy(text.split(|&byte| byte == b'\n').nth(index)?);
            format!("the assembly program has an error on line {}: `{}`", index + 1, line.trim())
        }
        None => "the assembly program is refused, and the driver points only at its end".to_owned(),
    };
    Some(Diagnosis::new(message).help("correct the program; glGetString(GL_PROGRAM_ERROR_STRING_ARB) says more"))
}
