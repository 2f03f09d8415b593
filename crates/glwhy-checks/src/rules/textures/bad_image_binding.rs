use super::arguments::REFUSED;
use crate::rules::prelude::*;
use crate::state::{Encoding, Format};

rule! {
    /// A texture cannot be bound to an image unit as it is asked.
    ///
    /// Images need a sized colour format of one, two or four channels, which is not sRGB. OpenGL ES also needs the
    /// texture to have immutable storage.
    ///
    /// ## Fix
    /// Allocate the texture with `glTexStorage*`, in a format such as `GL_RGBA8`, and bind it with that format.
    ///
    /// ## Example
    /// ```diff core45
    /// -glBindImageTexture(0, texture_2d(4, 4), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA);
    /// +glBindImageTexture(0, texture_2d(4, 4), 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// ```
    /// > an image unit cannot have the format GL_RGBA, which is unsized
    ///
    /// ```diff es31
    ///  GLuint texture = texture_2d(4, 4);
    /// +glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 4, 4);
    ///  glBindImageTexture(0, texture, 0, GL_FALSE, 0, GL_WRITE_ONLY, GL_RGBA8);
    /// ```
    /// > OpenGL ES binds only immutable textures as images, and texture 1 is not one
    "bad-image-binding": Error,
    OnFailure(&[Family::BindImageTexture], &[GL_INVALID_OPERATION], mutable),
    OnFailure(&[Family::BindImageTexture], REFUSED, |failure| format(failure, failure.call.uint(Arg::Format)?)),
    OnFailure(&[Family::BindImageTextures], &[GL_INVALID_OPERATION], one_of_many),
}

fn mutable(failure: &Failure) -> Option<Diagnosis> {
    let texture = failure.texture_of(&failure.call).filter(|it| failure.profile().is_es() && !it.is_immutable())?;
    Some(
        Diagnosis::new(format!("OpenGL ES binds only immutable textures as images, and {texture} is not one"))
            .related(texture.history()?.allocated.as_ref(), "allocated here")
            .help("allocate it with glTexStorage*, not glTexImage*"),
    )
}

/// `glBindImageTextures` takes each format from the texture's level 0.
fn one_of_many(failure: &Failure) -> Option<Diagnosis> {
    let count = usize::try_from(failure.call.int(Arg::Count)?).ok()?.min(256);
    failure.uints_at(failure.call.pointer(Arg::Textures)?, count)?.into_iter().filter(|&it| it != 0).find_map(|name| {
        let texture = failure.texture(name).filter(|it| it.target != GL_TEXTURE_BUFFER)?;
        let image = texture.image(texture.first_face(), 0)?;
        if image.is_empty() {
            let diagnosis = Diagnosis::new(format!("{texture} has no level 0 to bind as an image"));
            return Some(diagnosis.about(Subject::Storage(ObjectKind::Texture, name)).help("allocate it first"));
        }
        Some(format(failure, image.internal_format)?.note(format!("that is the format of {texture}")))
    })
}

fn format(failure: &Failure, format: u32) -> Option<Diagnosis> {
    let format = Format::of(format)?;
    let is_in_es =
        format.base == GL_RGBA || (format.base == GL_RED && format.bits == 32 && format.encoding != Encoding::Unorm);
    let reason = match format.base {
        _ if !format.is_sized() => "is unsized",
        _ if !format.is_colour() => "is not a colour format",
        _ if format.block.is_some() => "is compressed",
        _ if format.is_srgb() => "is sRGB",
        GL_RGB if format.value != GL_R11F_G11F_B10F => "has three channels",
        _ if failure.profile().is_es() && !is_in_es => "OpenGL ES does not offer for images",
        _ => return None,
    };
    Some(
        Diagnosis::new(format!("an image unit cannot have the format {format}, which {reason}"))
            .help("use a format such as GL_RGBA8, GL_RGBA32F or GL_R32F, for the texture and here"),
    )
}
