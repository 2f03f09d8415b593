use super::samplers::{judge, until_supplied};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled};

rule! {
    /// A draw samples a texture that has storage, but was never given pixels.
    ///
    /// `glTexStorage*`, and `glTexImage*` with a `NULL` pointer, only reserve memory. It holds zeros on some drivers
    /// and rubbish on others. The pointer is also `NULL` when an image failed to load. A texture that is filled later
    /// in the run is not reported.
    ///
    /// ## Fix
    /// Upload its pixels, clear it, or draw into it first. Check what the image loader returned.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint canvas, white = 0xFFFFFFFF;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &canvas);
    ///  glTextureStorage2D(canvas, 1, GL_RGBA8, 16, 16);
    /// +glClearTexImage(canvas, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    ///  glBindTextureUnit(0, canvas);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` samples texture 1, which was never given pixels, so its contents are undefined
    "texture-never-filled": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

/// Whether the texture's pixels can have changed only through calls that name it.
pub(super) fn is_fully_seen(view: &View) -> bool {
    view.history.is_complete && view.history.last(Family::TextureView).is_none()
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (reader, texture) = (sampled.reader(), sampled.texture);
    let allocated = texture.history().filter(|it| it.filled.is_none())?.allocated.as_ref()?;
    let (cause, help) = match allocated.call().family() {
        _ if !is_fully_seen(draw) || sampled.flaw().is_some() => return None,
        Family::TexImage | Family::CompressedTexImage => (
            "allocated here, with NULL for its pixels",
            "check that the image was loaded; or upload, clear or draw into the texture first",
        ),
        Family::TexStorage => ("allocated here, without pixels", "upload its pixels with glTexSubImage*, or clear it"),
        _ => return None,
    };
    let diagnosis = Diagnosis::new(format!(
        "{reader} samples {texture}, which was never given pixels, so its contents are undefined"
    ))
    .caused_by(allocated, cause)
    .about(Subject::Setup(ObjectKind::Texture, texture.name))
    .about(Subject::Storage(ObjectKind::Texture, texture.name))
    .help(help);
    Some(until_supplied(diagnosis.provisional(), sampled))
}
