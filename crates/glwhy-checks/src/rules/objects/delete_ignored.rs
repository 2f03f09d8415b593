use super::names::deleter;
use crate::rules::prelude::*;
use Family as F;

rule! {
    /// A `glDelete*` call is given a name that is no object of that kind, and ignores it.
    ///
    /// The object was deleted already, or the name is that of another kind of object. GL raises no error. It does harm
    /// on the day when a live object of this kind happens to have the same number.
    ///
    /// ## Fix
    /// Delete each object once, with the function for its kind, and set the variable to 0.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint vertices = buffer(GL_ARRAY_BUFFER, 16, NULL);
    ///  glDeleteBuffers(1, &vertices);
    /// -glDeleteBuffers(1, &vertices);
    /// ```
    /// > glDeleteBuffers ignores buffer 1, which was already deleted
    ///
    /// ```diff core33
    ///  GLuint bricks = texture_2d(4, 4);
    /// -glDeleteBuffers(1, &bricks);
    /// +glDeleteTextures(1, &bricks);
    /// ```
    /// > glDeleteBuffers ignores 1, which is not the name of a buffer
    "delete-ignored": Note,
    OnSuccess(DELETERS, check),
}

#[rustfmt::skip]
const DELETERS: &[Family] = &[
    F::DeleteBuffers, F::DeleteFramebuffers, F::DeleteProgramPipelines, F::DeleteQueries, F::DeleteRenderbuffers,
    F::DeleteSamplers, F::DeleteTextures, F::DeleteTransformFeedbacks, F::DeleteVertexArrays,
];

/// The most names of one call that are looked at.
const MAX_NAMES: i64 = 16;

fn check(success: &Success) -> Option<Diagnosis> {
    let (call, function) = (&success.call, success.call.name());
    let kind = call.params()[1].object.filter(|_| success.history.is_complete && !success.objects.has_forgotten)?;
    let names = success.uints_at(call.words[1], call.int_at(0).clamp(0, MAX_NAMES) as usize)?;
    names.into_iter().filter(|&name| name != 0).find_map(|name| match success.object(kind, name) {
        Some(object) => object.deleted.as_ref().map(|deleted| {
            Diagnosis::new(format!("{function} ignores {}, which was already deleted", success.title(kind, name)))
                .related(deleted, "first deleted here")
                .help("delete it once, and set the variable to 0")
        }),
        None => {
            Some(Diagnosis::new(format!("{function} ignores {name}, which is not the name of a {kind}")).help(format!(
                "check that the variable is set, and that {} is the right function for it",
                deleter(kind)
            )))
        }
    })
}
