use super::names::{Fault, NAME_ERRORS, bad_name};
use crate::rules::prelude::*;

rule! {
    /// A call uses an object that has been deleted.
    ///
    /// In C++ and Rust the usual cause is a wrapper whose destructor deletes the object: a copy or a temporary of it
    /// goes out of scope while another still holds the same name.
    ///
    /// ## Fix
    /// Delete the object only after its last use. Make a wrapper move-only, and set the name to 0 when it is moved
    /// from or deleted.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint bricks = texture_2d(4, 4);
    /// -glDeleteTextures(1, &bricks);
    ///  glBindTexture(GL_TEXTURE_2D, bricks);
    /// ```
    /// > glBindTexture is given texture 1, which was deleted
    ///
    /// ```diff core33
    ///  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    /// -glDeleteSync(fence);
    ///  glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 0);
    /// ```
    /// > glClientWaitSync is given the sync object, which was deleted
    "deleted-object": Error,
    OnFailure(&[], NAME_ERRORS, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::Deleted(object)) = bad_name(failure)? else { return None };
    let (deleted, function) = (object.and_then(|it| it.deleted.as_ref()), failure.call.name());
    let title = failure.title(named.kind, named.name);
    let (already, help) = if function.starts_with("glDelete") {
        ("already ", "delete it once, and set the variable to 0 afterwards")
    } else {
        ("", "delete it only after its last use; if a destructor deleted it, look for a copy of its owner")
    };
    let when = deleted.map_or_else(|| "long ago".to_owned(), |deleted| format!("by {}", deleted.func));
    Some(
        named
            .diagnosis(format!("{function} is given {title}, which was {already}deleted {when}"))
            .related(deleted, "deleted here")
            .related(object.and_then(|it| it.made.as_ref()), "made here")
            .help(help),
    )
}
