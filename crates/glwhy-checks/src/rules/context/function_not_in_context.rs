use crate::rules::general::availability::absence;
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

/// What OpenGL ES offers in place of a desktop function.
fn instead_in_es(func: Func) -> Option<&'static str> {
    Some(match func {
        Func::PolygonMode => "draw the edges as GL_LINES",
        Func::PointSize => "write `gl_PointSize` in the vertex shader",
        Func::ClearDepth => "call glClearDepthf",
        Func::DepthRange => "call glDepthRangef",
        Func::DrawBuffer => "call glDrawBuffers",
        Func::GetTexImage => "attach the texture to a framebuffer and call glReadPixels",
        Func::MapBuffer | Func::GetBufferSubData => "call glMapBufferRange",
        Func::TexImage1D => "use a 2D texture that is 1 pixel high",
        Func::BindFragDataLocation => "give the output a `layout(location = ...)` in the shader",
        Func::PrimitiveRestartIndex => "enable GL_PRIMITIVE_RESTART_FIXED_INDEX",
        _ => return None,
    })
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
