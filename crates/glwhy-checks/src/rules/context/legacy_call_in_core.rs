use crate::rules::general::availability::is_legacy;
use crate::rules::legacy::replacements::replacement;
use crate::rules::prelude::*;

rule! {
    /// A function of the fixed-function pipeline is called in a core profile or in OpenGL ES.
    ///
    /// Immediate mode, the matrix stack, built-in lighting and display lists were removed from the core profile, and
    /// ES 2.0 never had them. The headers still declare them, so old tutorials compile, and each call does nothing.
    /// Libraries such as GLU and GLUT's shapes call them too.
    ///
    /// ## Fix
    /// Use buffers and shaders in their place, or ask for a compatibility profile.
    ///
    /// ## Example
    /// ```diff core33
    ///  glViewport(0, 0, SIZE, SIZE);
    /// -glMatrixMode(GL_PROJECTION);
    /// -glLoadIdentity();
    /// ```
    /// > glMatrixMode does not exist in a core profile: it was removed with the fixed-function pipeline
    "legacy-call-in-core": Error,
    OnFailure(&[], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile) = (&failure.call, failure.profile());
    if !is_legacy(&[call.func().info().availability()]) || !(profile.is_core() || profile.es(2, 0)) {
        return None;
    }
    let (part, instead) = replacement(call.family());
    let (message, other_way) = if profile.is_core() {
        ("does not exist in a core profile: it was removed with the", "ask for a compatibility profile")
    } else {
        ("does not exist in OpenGL ES 2.0 or later, which has no", "ask for a desktop compatibility profile")
    };
    Some(
        Diagnosis::new(format!("{} {message} fixed-function pipeline", call.name()))
            .note(format!("it belongs to {part}, and this context is {profile}"))
            .help(format!("{instead}; or {other_way}"))
            .about(Subject::Topic("fixed function", 0)),
    )
}
