use crate::rules::prelude::*;

rule! {
    /// `GL_PATCH_VERTICES` is set to a size that no patch can have.
    ///
    /// It is the number of vertices in one patch, not in the whole mesh. The limit is usually 32.
    ///
    /// ## Fix
    /// Pass the number of control points of one patch, such as 3, 4 or 16.
    ///
    /// ## Example
    /// ```diff core45
    /// -glPatchParameteri(GL_PATCH_VERTICES, 400);
    /// +glPatchParameteri(GL_PATCH_VERTICES, 4);
    /// ```
    /// > a patch cannot have 400 vertices
    "patch-size-out-of-range": Error,
    OnFailure(&[Family::PatchParameter], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (size, limit) = (failure.call.int("value")?, failure.int(GL_MAX_PATCH_VERTICES)?);
    (!(1..=limit.into()).contains(&size)).then(|| {
        Diagnosis::new(format!("a patch cannot have {size} vertices: it has from 1 to {limit} (GL_MAX_PATCH_VERTICES)"))
            .help("pass the number of vertices in one patch")
    })
}
