use crate::rules::bounds::*;
use crate::rules::prelude::*;

rule! {
    /// A texture is bound to an image unit that does not exist.
    ///
    /// Image units are plain numbers, counted from 0, and there may be as few as 8. `GL_TEXTURE0` is not one of them.
    ///
    /// ## Fix
    /// Pass the number in the shader's `layout(binding = ...)`.
    ///
    /// ## Example
    /// ```diff core45
    /// -glBindImageTexture(GL_TEXTURE0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// +glBindImageTexture(0, storage_2d(GL_RGBA8), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// ```
    /// > glBindImageTexture uses image unit 33984, but GL_MAX_IMAGE_UNITS is
    "image-unit-out-of-range": Error,
    OnFailure(&[Family::BindImageTexture], &[GL_INVALID_VALUE], check),
    OnFailure(&[Family::BindImageTextures], &[GL_INVALID_OPERATION], check),
}

const BINDS: &[Family] = &[Family::BindImageTexture, Family::BindImageTextures];

rows! {
    argument(BINDS, &[Arg::Unit, Arg::First], Numbers("image unit", GL_MAX_IMAGE_UNITS))
        .help("pass the number in the shader's layout(binding = ...)"),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let Breach { value, diagnosis, .. } = first_breach(failure, ROWS)?;
    let number = value - i64::from(GL_TEXTURE0);
    let note = || format!("{value} is GL_TEXTURE{number}, but this call takes the number {number}");
    Some(diagnosis.note_if((0..32).contains(&number).then(note)))
}
