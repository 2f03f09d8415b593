use super::arguments::{REGION_CALLS, existing};
use crate::rules::prelude::*;

rule! {
    /// A call works on a texture level that has no storage.
    ///
    /// `glTexSubImage*` and its like change pixels that exist. They do not allocate.
    ///
    /// ## Fix
    /// Allocate the level first, with `glTexImage*` (whose data may be `NULL`) or `glTexStorage*`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint texture, pixels[16] = {0};
    ///  glGenTextures(1, &texture);
    ///  glBindTexture(GL_TEXTURE_2D, texture);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    ///  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > texture 1 has no storage at level 0, and glTexSubImage2D does not allocate any
    "texture-has-no-storage": Error,
    OnFailure(REGION_CALLS, ERRORS, check),
    OnFailure(&[Family::ClearTexImage, Family::GetCompressedTexImage], ERRORS, check),
}

const ERRORS: &[u32] = &[GL_INVALID_OPERATION, GL_INVALID_VALUE];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (texture, _, made) = existing(failure, call).filter(|found| found.1.is_empty())?;
    let (level, face) = (call.uint([Arg::Level, Arg::Lod])?, texture.face_of(call));
    let of_face = if face == texture.target { String::new() } else { format!(" of {}", name(face)) };
    let levels = (0..level).take_while(|&below| texture.image(face, below).is_some_and(|it| !it.is_empty())).count();
    let born = texture.history().and_then(|it| it.born.as_ref()).filter(|_| made.is_none());
    let message =
        format!("{texture} has no storage at level {level}{of_face}, and {} does not allocate any", call.name());
    let diagnosis = Diagnosis::new(message)
        .note_if((levels > 0).then(|| format!("it has {}, counted from 0", counted(levels, "level"))))
        .related(made, "its storage was last set here")
        .related(born, "the texture was made here")
        .about(Subject::Storage(ObjectKind::Texture, texture.name))
        .help("allocate the level first, with glTexImage* or glTexStorage*");
    Some(failure.why_empty(ObjectKind::Texture, texture.name, diagnosis))
}
