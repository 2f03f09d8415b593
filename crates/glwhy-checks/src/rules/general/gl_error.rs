use crate::rules::prelude::*;
use glwhy_gl::error::ErrorCode;

rule! {
    /// GL refused a call, and no other rule found out why.
    ///
    /// The finding gives the call with its arguments, the error's general meaning, and the driver's own text where
    /// there is one.
    ///
    /// ## Fix
    /// Read the "Errors" section of the function's reference page, and compare each condition with the arguments.
    ///
    /// ## Example
    /// ```diff compat21
    ///  GLfloat points[6] = {0};
    /// -glMap1f(GL_MAP1_VERTEX_3, 0.0f, 1.0f, 2, 2, points);
    /// +glMap1f(GL_MAP1_VERTEX_3, 0.0f, 1.0f, 3, 2, points);
    /// ```
    /// > glMap1f failed with GL_INVALID_VALUE: a number is out of range
    "gl-error": Error,
}

pub fn diagnosis(call: &Call, error: u32) -> Diagnosis {
    let error = ErrorCode(error);
    let diagnosis = Diagnosis::new(format!("{} failed with {error}: {}", call.name(), error.meaning()))
        .note("glwhy has no rule that explains this failure")
        .help(error.first_check());
    // The message names no argument, and one of these is the wrong one.
    let is_suspect = |&at: &usize| error.0 == GL_INVALID_ENUM && call.params()[at].kind == Kind::Enum;
    (0..call.params().len()).filter(is_suspect).fold(diagnosis, |diagnosis, at| diagnosis.naming(call.show(at)))
}

/// For an error from a call that did not pass through glwhy. `previous` is the last that did.
pub fn of_unseen_call(error: u32, previous: Option<&Past>) -> Diagnosis {
    let error = ErrorCode(error);
    Diagnosis::new(format!("a call that glwhy does not see failed with {error}: {}", error.meaning()))
        .note("it is a function that the registry lacks, or one that was linked past a wrapped loader")
        .related(previous, "it came after this call")
        .help(error.first_check())
}
