use crate::rules::bounds::*;
use crate::rules::prelude::*;

rule! {
    /// `glPixelStore*` is given a value that the setting cannot have.
    ///
    /// An alignment is not the size of a pixel. It says at what multiple of bytes each row starts: 1, 2, 4 or 8.
    ///
    /// ## Fix
    /// Pass 1 for rows with no padding.
    ///
    /// ## Example
    /// ```diff core33
    /// -glPixelStorei(GL_UNPACK_ALIGNMENT, 3);
    /// +glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    /// ```
    /// > GL_UNPACK_ALIGNMENT is 3 in glPixelStorei, but it must be 1, 2, 4 or 8
    "bad-pixel-store": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], |failure| explain(failure, ROWS)),
}

const ALIGNMENT: Bound = Fixed("1, 2, 4 or 8", |it| [1.0, 2.0, 4.0, 8.0].contains(&it));

rows! {
    setting(&[Family::PixelStore], &[GL_PACK_ALIGNMENT, GL_UNPACK_ALIGNMENT], ALIGNMENT)
        .help("pass 1 for rows with no padding"),
    setting(&[Family::PixelStore], &[], NOT_NEGATIVE).help("flip the rows in memory, or flip the texture coordinates"),
}
