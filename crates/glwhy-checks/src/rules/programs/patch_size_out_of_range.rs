use crate::rules::bounds::*;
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
    /// > GL_PATCH_VERTICES is 400 in glPatchParameteri, but it must be from 1 to GL_MAX_PATCH_VERTICES, which is
    "patch-size-out-of-range": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], |failure| explain(failure, ROWS)),
}

rows! {
    setting(&[Family::PatchParameter], &[GL_PATCH_VERTICES], FromOneTo(GL_MAX_PATCH_VERTICES))
        .help("pass the number of vertices in one patch"),
}
