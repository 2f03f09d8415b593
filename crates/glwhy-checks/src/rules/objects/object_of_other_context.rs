use super::names::{Fault, NAME_ERRORS, bad_name};
use crate::Foreign;
use crate::rules::prelude::*;
use ObjectKind::*;

rule! {
    /// A call uses an object that belongs to another context.
    ///
    /// Contexts share nothing unless one was created to share with the other. Even then vertex arrays, framebuffers,
    /// program pipelines, queries and transform feedback objects stay with the context that made them. Objects end
    /// with the last context that has them, so a context that takes the place of a destroyed one starts with none.
    ///
    /// ## Fix
    /// Make such an object once in each context. For buffers, textures and programs, create the second context so that
    /// it shares with the first.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint array = vertex_array();
    ///  eglMakeCurrent(display, surface, surface, new_context(CORE_33, context));
    /// +array = vertex_array();
    ///  glBindVertexArray(array);
    /// ```
    /// > glBindVertexArray is given vertex array 1, which was made in another context
    ///
    /// ```diff core33
    ///  GLuint drawing = program(VERTEX, FRAGMENT);
    ///  eglDestroyContext(display, context);
    ///  eglMakeCurrent(display, surface, surface, new_context(CORE_33, EGL_NO_CONTEXT));
    /// +drawing = program(VERTEX, FRAGMENT);
    ///  glUseProgram(drawing);
    /// ```
    /// > glUseProgram is given program 1, which was made in an earlier context that has been destroyed
    "object-of-other-context": Error,
    OnFailure(&[], NAME_ERRORS, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::Elsewhere(Foreign { made, is_destroyed })) = bad_name(failure)? else { return None };
    let (kind, title) = (named.kind, failure.title(named.kind, named.name));
    let given = format!("{} is given {title}", failure.call.name());
    if is_destroyed {
        let diagnosis = named
            .diagnosis(format!("{given}, which was made in an earlier context that has been destroyed"))
            .note("objects end with their context, and their names mean nothing in the new one")
            .related(&made, "made here, in the earlier context")
            .about(Subject::Topic("other context", made.context.into()))
            .help("make the objects again after the new context is made current");
        return Some(diagnosis);
    }
    let (why, help) = if matches!(kind, Framebuffer | ProgramPipeline | Query | TransformFeedback | VertexArray) {
        let why = format!("a {kind} is never shared between contexts, even those that share buffers and textures");
        (why, format!("make a {kind} in each context that needs one"))
    } else {
        let help = "make the right context current, or create this one so that it shares with that one";
        ("the current context does not share objects with that one".to_owned(), help.to_owned())
    };
    let message = format!("{given}, which was made in another context");
    Some(named.diagnosis(message).note(why).related(&made, "made here, while another context was current").help(help))
}
