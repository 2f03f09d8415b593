use crate::rules::general::availability::{absence, instead_in_es};
use crate::rules::prelude::*;
use glwhy_gl::registry::FUNCTIONS;

rule! {
    /// A function is called that this version of GL does not have.
    ///
    /// A loader can return an address for any name, so a pointer that is not NULL proves nothing. Only the context's
    /// version and extensions say which functions work.
    ///
    /// ## Fix
    /// Ask for a newer context, or test the version or extension and use an older function where it is missing.
    ///
    /// ## Example
    /// ```diff es30
    /// -glPointSize(4.0f);
    ///  glLineWidth(1.0f);
    /// ```
    /// > glPointSize is not available: it is only in desktop OpenGL, and this context is OpenGL ES 3.0
    "function-not-in-context": Error,
    OnFailure(&[], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile) = (&failure.call, failure.profile());
    let forms = || FUNCTIONS.iter().filter(|function| function.canonical == call.func());
    if forms().any(|function| profile.offers(function.availability())) {
        return None;
    }
    let why = absence(profile, &forms().map(|function| function.availability()).collect::<Vec<_>>());
    let instead = instead_in_es(call.func()).filter(|_| profile.is_es());
    Some(
        Diagnosis::new(format!("{} is not available: it {why}", call.name()))
            .help(instead.unwrap_or("ask for a context that has it, or test the version and do without it")),
    )
}
