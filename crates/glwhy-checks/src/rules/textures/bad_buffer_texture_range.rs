use crate::rules::prelude::*;

rule! {
    /// The range that a buffer texture is given is misaligned, empty or outside its buffer.
    ///
    /// ## Fix
    /// Round the offset to a multiple of `GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT`, and keep the range inside the buffer.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture, data = buffer(GL_TEXTURE_BUFFER, 256, NULL);
    ///  glCreateTextures(GL_TEXTURE_BUFFER, 1, &texture);
    /// -glTextureBufferRange(texture, GL_R32F, data, 0, 1024);
    /// +glTextureBufferRange(texture, GL_R32F, data, 0, 256);
    /// ```
    /// > the range ends at byte 1024, but buffer 1 holds 256
    "bad-buffer-texture-range": Error,
    OnFailure(&[Family::TexBufferRange], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let number = |name| u64::try_from(failure.call.int(name)?).ok();
    let (offset, length, buffer) =
        (number(Arg::Offset)?, number(Arg::Size)?, failure.buffer(failure.call.uint(Arg::Buffer)?)?);
    let (end, size, unit) = (offset + length, buffer.size()?, failure.uint(GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT)?);
    let message = if length == 0 {
        "`size` is 0, but a buffer texture's range cannot be empty".to_owned()
    } else if end > size {
        format!("the range ends at byte {end}, but {buffer} holds {size}")
    } else if !offset.is_multiple_of(unit.into()) {
        format!("`offset` is {offset}, which is not a multiple of GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT, {unit}")
    } else {
        return None;
    };
    Some(
        Diagnosis::new(message)
            .related(buffer.history().and_then(|it| it.allocated.as_ref()), "the buffer was allocated here")
            .help("give an aligned range, in bytes, that lies inside the buffer"),
    )
}
