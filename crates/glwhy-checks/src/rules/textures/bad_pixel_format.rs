use super::arguments::{REFUSED, TRANSFERS};
use crate::rules::prelude::*;
use crate::state::{Format, PixelType, channel_count, is_integer_pixel_format};

rule! {
    /// The `format` and `type` that describe the program's pixels are not a pair that GL knows.
    ///
    /// `format` lists the channels, as `GL_RGBA` does, and never has a size. `type` is the C type of one channel, or a
    /// packed type that holds a whole pixel and so fixes the number of channels. Both must be valid even when the
    /// pointer is `NULL`.
    ///
    /// ## Fix
    /// Put a sized format such as `GL_RGBA16F` only in `internalformat`. Match a packed type to its channels.
    ///
    /// ## Example
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA16F, GL_FLOAT, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, 4, 4, 0, GL_RGBA, GL_FLOAT, NULL);
    /// ```
    /// > `format` is GL_RGBA16F, an internal format, but it takes only the channels: GL_RGBA
    ///
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_SHORT_5_6_5, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, 4, 4, 0, GL_RGB, GL_UNSIGNED_SHORT_5_6_5, NULL);
    /// ```
    /// > the type GL_UNSIGNED_SHORT_5_6_5 packs 3 channels, so it needs the format GL_RGB, not GL_RGBA
    ///
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 4, 4, 0, GL_DEPTH_STENCIL, GL_FLOAT, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, 4, 4, 0, GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, NULL);
    /// ```
    /// > the format GL_DEPTH_STENCIL needs a type that packs both
    "bad-pixel-format": Error,
    OnFailure(TRANSFERS, REFUSED, check),
    OnFailure(&[Family::ClearTexImage, Family::ClearTexSubImage], REFUSED, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (format, kind) = (failure.call.uint(Arg::Format)?, failure.call.uint(Arg::Type)?);
    let (message, help) = match channel_count(format) {
        None => no_pixel_format(failure, format, kind)?,
        Some(_) if failure.profile().is_core() && matches!(format, GL_LUMINANCE | GL_LUMINANCE_ALPHA) => (
            format!("the pixel format {} was removed from the core profile", name(format)),
            "pass GL_RED for one channel, or GL_RG for two".to_owned(),
        ),
        Some(channels) => unpaired(format, channels, kind)?,
    };
    Some(Diagnosis::new(message).help(help))
}

fn no_pixel_format(failure: &Failure, format: u32, kind: u32) -> Option<(String, String)> {
    if PixelType::of(format).is_some() && channel_count(kind).is_some() {
        let message = format!("`format` is {} and `type` is {}: the two are exchanged", name(format), name(kind));
        return Some((message, "pass the channels first, then the type".to_owned()));
    }
    // ES has extensions in which the unsized sRGB formats describe pixels too.
    let internal = Format::of(format).filter(|it| it.is_sized() || (it.is_srgb() && !failure.profile().is_es()))?;
    let channels = name(internal.pixel_format());
    Some((
        format!("`format` is {internal}, an internal format, but it takes only the channels: {channels}"),
        format!("pass {channels} as `format`; {internal} belongs in `internalformat`"),
    ))
}

fn unpaired(format: u32, channels: u64, kind: u32) -> Option<(String, String)> {
    let (shown, type_name) = (name(format), name(kind));
    let is_float =
        matches!(kind, GL_FLOAT | GL_HALF_FLOAT | GL_UNSIGNED_INT_10F_11F_11F_REV | GL_UNSIGNED_INT_5_9_9_9_REV);
    let is_depth_stencil = format == GL_DEPTH_STENCIL;
    Some(match PixelType::of(kind)?.packs {
        Some(2) if is_depth_stencil => return None,
        _ if is_depth_stencil => (
            format!("the format {shown} needs a type that packs both, and {type_name} does not"),
            "pass GL_UNSIGNED_INT_24_8 as `type`".to_owned(),
        ),
        Some(packed) if packed != channels || packed == 2 || matches!(format, GL_BGR | GL_BGR_INTEGER) => {
            let needed = name([GL_DEPTH_STENCIL, GL_RGB, GL_RGBA][packed as usize - 2]);
            (
                format!("the type {type_name} packs {packed} channels, so it needs the format {needed}, not {shown}"),
                format!("pass {needed}, or a type for one channel, such as GL_UNSIGNED_BYTE"),
            )
        }
        _ if is_float && is_integer_pixel_format(format) => (
            format!("the integer format {shown} cannot have the floating-point type {type_name}"),
            "pass an integer type, such as GL_INT or GL_UNSIGNED_INT".to_owned(),
        ),
        _ => return None,
    })
}
