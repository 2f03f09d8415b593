use super::samplers::{judge, until_supplied};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled, Texture};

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
    let diagnosis = with_missed_attachment(draw, texture, allocated, diagnosis);
    Some(draw.unless_filled_elsewhere(until_supplied(diagnosis.provisional(), sampled)))
}

/// Points to a framebuffer that was set up along with the texture, and has no colour texture.
fn with_missed_attachment(view: &View, texture: Texture, allocated: &Past, diagnosis: Diagnosis) -> Diagnosis {
    const NEAR: u64 = 32;
    let framebuffers = view.objects.visible(view.history.context).filter(|(kind, name, object)| {
        let is_near = |past: &Past| past.context == allocated.context && past.order.abs_diff(allocated.order) <= NEAR;
        let chose_buffers = object.last(Family::DrawBuffer).or(object.last(Family::DrawBuffers)).is_some();
        *kind == ObjectKind::Framebuffer && *name != 0 && object.born.as_ref().is_some_and(is_near) && !chose_buffers
    });
    let bare = framebuffers.filter_map(|(kind, name, object)| {
        let attached = object.part(Part::Attachment(GL_COLOR_ATTACHMENT0));
        let is_bare = attached.is_none_or(|past| past.call().object(ObjectKind::Texture) == Some(0));
        (is_bare && object.deleted.is_none()).then(|| (name, view.title(kind, name), object, attached))
    });
    match bare.min_by_key(|(name, ..)| *name) {
        Some((_, framebuffer, _, Some(attached))) if texture.name == 0 => diagnosis
            .note(format!("0 is the default texture, which cannot be attached, so {framebuffer} never drew into it"))
            .related(attached, "this is given texture 0, which attaches nothing")
            .help("call glGenTextures for that variable before it is bound"),
        Some((_, framebuffer, object, _)) => diagnosis
            .note(format!("it was never attached to {framebuffer}, which has no colour attachment"))
            .related(&object.born, format!("{framebuffer} was first bound here"))
            .help("if it is to be drawn into, attach it with glFramebufferTexture2D; otherwise upload its pixels"),
        None => diagnosis,
    }
}
