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
    /// > there is no image unit 33984
    "image-unit-out-of-range": Error,
    OnFailure(&[Family::BindImageTexture], &[GL_INVALID_VALUE], check),
    OnFailure(&[Family::BindImageTextures], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, limit) = (&failure.call, failure.uint(GL_MAX_IMAGE_UNITS)?);
    let first = call.uint("unit|first")?;
    let last = Some(i64::from(first) + call.int("count").unwrap_or(1) - 1).filter(|&last| last >= limit.into())?;
    let number = first.checked_sub(GL_TEXTURE0).filter(|&number| number < 32);
    Some(
        Diagnosis::new(format!("there is no image unit {last}: GL_MAX_IMAGE_UNITS is {limit}"))
            .note_if(
                number.map(|number| format!("{first} is GL_TEXTURE{number}, but this call takes the number {number}")),
            )
            .help("pass the number in the shader's layout(binding = ...)"),
    )
}
