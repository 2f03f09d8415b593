use super::arguments::{ALLOCATIONS, REFUSED, is_multisample, kind_of, target_of};
use crate::rules::prelude::*;
use crate::state::{Format, PixelType, channel_count};

rule! {
    /// A texture or renderbuffer cannot be stored in the internal format that is asked for.
    ///
    /// The internal format says how GL keeps the pixels; `format` and `type` describe the program's own data.
    /// `glTexStorage*` needs a sized format. The core profile has no luminance or alpha formats. A renderbuffer or a
    /// multisample texture needs a format that can be drawn into.
    ///
    /// ## Fix
    /// Pass the sized format that the finding names, such as `GL_RGBA8`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    /// -glTextureStorage2D(texture, 1, GL_RGBA, 4, 4);
    /// +glTextureStorage2D(texture, 1, GL_RGBA8, 4, 4);
    /// ```
    /// > glTextureStorage2D needs a sized internal format, such as GL_RGBA8, and GL_RGBA is unsized
    ///
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, 4, 4, 0, GL_LUMINANCE, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 4, 4, 0, GL_RED, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > the internal format GL_LUMINANCE was removed from the core profile
    ///
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_BGR, 4, 4, 0, GL_BGR, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 4, 4, 0, GL_BGR, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > GL_BGR describes pixels in the program's memory, and is not an internal format
    ///
    /// ```diff es30
    ///  GLuint renderbuffer;
    ///  glGenRenderbuffers(1, &renderbuffer);
    ///  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    /// -glRenderbufferStorage(GL_RENDERBUFFER, GL_RGB32F, 4, 4);
    /// +glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, 4, 4);
    /// ```
    /// > glRenderbufferStorage needs a renderable format, and OpenGL ES 3.0 cannot render to GL_RGB32F
    "bad-internal-format": Error,
    OnFailure(ALLOCATIONS, REFUSED, check),
    OnFailure(&[Family::RenderbufferStorage, Family::TexBuffer, Family::TexBufferRange], REFUSED, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let value = failure.call.uint(Arg::InternalFormat)?;
    let (message, help) = match Format::of(value) {
        Some(format) => unfit(failure, format)?,
        None => no_internal_format(failure, value)?,
    };
    Some(Diagnosis::new(message).help(help))
}

fn no_internal_format(failure: &Failure, value: u32) -> Option<(String, String)> {
    // An ES extension takes this one as an internal format too.
    let is_extension = value == GL_BGRA && failure.profile().has_extension("GL_EXT_texture_format_BGRA8888");
    let channels = channel_count(value).or(PixelType::of(value).map(|_| 4)).filter(|_| !is_extension)?;
    let sized = name([GL_R8, GL_RG8, GL_RGB8, GL_RGBA8][channels as usize - 1]);
    let suffix = if name(value).to_string().ends_with("_INTEGER") { "UI" } else { "" };
    Some((
        format!("{} describes pixels in the program's memory, and is not an internal format", name(value)),
        format!("pass a format such as {sized}{suffix} as `internalformat`"),
    ))
}

fn unfit(failure: &Failure, format: Format) -> Option<(String, String)> {
    use Family::*;
    let (function, family, profile) = (failure.call.name(), failure.call.family(), failure.profile());
    let sized = name(format.sized());
    let target = if family == RenderbufferStorage { GL_RENDERBUFFER } else { target_of(failure)? };
    let needs_size = matches!(family, TexStorage | TexStorageMultisample | TexBuffer | TexBufferRange)
        || (family == RenderbufferStorage && profile.is_es());
    let is_drawn_into = target == GL_RENDERBUFFER || is_multisample(target);
    let is_unbufferable = !format.is_colour() || format.block.is_some() || (format.base == GL_RGB && format.bits != 96);
    Some(if format.is_legacy() && profile.is_core() {
        let swizzle = if format.value <= 4 { "" } else { ", and pick the channel in the shader or with a swizzle" };
        let message = format!("the internal format {format} was removed from the core profile");
        (message, format!("pass {sized}{swizzle}"))
    } else if needs_size && !format.is_sized() {
        let message = format!("{function} needs a sized internal format, such as {sized}, and {format} is unsized");
        (message, format!("pass {sized}"))
    } else if profile.is_es() && (format.value <= 4 || !profile.offers_enum(format.value)) {
        (format!("{profile} does not have the internal format {format}"), "choose a format that it has".to_owned())
    } else if is_drawn_into && format.is_colour() && !format.is_colour_renderable(profile) {
        let message = format!("{function} needs a renderable format, and {profile} cannot render to {format}");
        (message, "choose a format with one, two or four channels, such as GL_RGBA8".to_owned())
    } else if target == GL_TEXTURE_BUFFER && (is_unbufferable || format.is_srgb()) {
        let help = "choose a colour format with one, two or four channels, such as GL_RGBA32F";
        (format!("a buffer texture cannot have the format {format}"), help.to_owned())
    } else if (target == GL_TEXTURE_3D && !format.is_colour())
        || (format.block.is_some() && !takes_blocks(target, format))
    {
        (format!("{} cannot have the format {format}", kind_of(target)), "use a 2D or 2D array texture".to_owned())
    } else if family == CompressedTexImage && format.block.is_none() {
        let message = format!("{function} needs a compressed format, and {format} is not one");
        (message, "pass the format of the data, or call glTexImage* for plain pixels".to_owned())
    } else {
        return None;
    })
}

fn takes_blocks(target: u32, format: Format) -> bool {
    match target {
        GL_TEXTURE_1D | GL_TEXTURE_1D_ARRAY | GL_TEXTURE_RECTANGLE => false,
        GL_TEXTURE_3D => !["ETC", "EAC", "RGTC"].iter().any(|kind| format.to_string().contains(kind)),
        _ => true,
    }
}
