use super::arguments::ALLOCATIONS;
use crate::rules::prelude::*;

rule! {
    /// A texture whose storage is immutable is given new storage.
    ///
    /// `glTexStorage*` fixes a texture's size, format and levels for good. Its pixels can still change.
    ///
    /// ## Fix
    /// To change the pixels, call `glTexSubImage*`. To change the size or format, delete the texture and make another.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture, pixels[16] = {0};
    ///  glGenTextures(1, &texture);
    ///  glBindTexture(GL_TEXTURE_2D, texture);
    ///  glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// +glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > texture 1 already has immutable storage, which glTexImage2D cannot replace
    "immutable-texture": Error,
    OnFailure(ALLOCATIONS, &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let texture = failure.texture_of(&failure.call).filter(|texture| texture.is_immutable())?;
    let image = texture.image(texture.first_face(), 0);
    let diagnosis = Diagnosis::new(format!(
        "{texture} already has immutable storage, which {} cannot replace",
        failure.call.name()
    ))
    .note_if(image.map(|image| format!("its storage is {image}")))
    .related(texture.history().and_then(|it| it.allocated.as_ref()), "the storage was made here")
    .help("change its pixels with glTexSubImage*; for another size or format, make a new texture");
    Some(failure.why_set_up_again(ObjectKind::Texture, texture.name, &failure.call, diagnosis))
}
