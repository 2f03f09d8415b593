use super::names::{Fault, NAME_ERRORS, bad_name};
use crate::rules::prelude::*;
use ObjectKind::*;

rule! {
    /// A call uses an object that belongs to another context.
    ///
    /// Contexts share nothing unless one was created to share with the other. Even then vertex arrays, framebuffers,
    /// program pipelines, queries and transform feedback objects stay with the context that made them.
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
    "object-of-other-context": Error,
    OnFailure(&[], NAME_ERRORS, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::Elsewhere(made)) = bad_name(failure)? else { return None };
    let kind = named.kind;
    let (why, help) = if matches!(kind, Framebuffer | ProgramPipeline | Query | TransformFeedback | VertexArray) {
        let why = format!("a {kind} is never shared between contexts, even those that share buffers and textures");
        (why, format!("make a {kind} in each context that needs one"))
    } else {
        let help = "make the right context current, or create this one so that it shares with that one";
        ("the current context does not share objects with that one".to_owned(), help.to_owned())
    };
    let title = failure.title(kind, named.name);
    let message = format!("{} is given {title}, which was made in another context", failure.call.name());
    Some(named.diagnosis(message).note(why).related(&made, "made here, while another context was current").help(help))
}
