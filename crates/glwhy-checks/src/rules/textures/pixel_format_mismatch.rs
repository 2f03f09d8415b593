use super::arguments::{existing, one_of};
use crate::rules::prelude::*;
use crate::state::{Format, PixelType, channel_count, is_integer_pixel_format};

rule! {
    /// The `format` or `type` of the pixels does not go with the texture's internal format.
    ///
    /// Desktop GL converts between colour formats, but not between colour and depth, nor between integer formats and
    /// the rest. OpenGL ES converts nothing: each internal format takes one `format` and a few types. This holds even
    /// when the pointer is `NULL`.
    ///
    /// ## Fix
    /// Pass the `format` and `type` that the finding names, or change the internal format to suit the data.
    ///
    /// ## Example
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 4, 4, 0, GL_RED, GL_UNSIGNED_INT, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 4, 4, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > the internal format GL_R32UI holds unsigned integers, so `format` must be GL_RED_INTEGER, not GL_RED
    ///
    /// ```diff es20
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > OpenGL ES does not convert pixels, so with the internal format GL_RGB `format` must be GL_RGB, not GL_RGBA
    ///
    /// ```diff es30
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 4, 4, 0, GL_DEPTH_COMPONENT, GL_FLOAT, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, 4, 4, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    /// ```
    /// > with the internal format GL_DEPTH_COMPONENT24 `type` must be GL_UNSIGNED_INT, not GL_FLOAT
    "pixel-format-mismatch": Error,
    OnFailure(FAMILIES, &[GL_INVALID_OPERATION], check),
}

const FAMILIES: &[Family] = &[
    Family::TexImage,
    Family::TexSubImage,
    Family::GetTexImage,
    Family::GetTexSubImage,
    Family::ClearTexImage,
    Family::ClearTexSubImage,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (format, kind) = (call.uint(Arg::Format)?, call.uint(Arg::Type)?);
    channel_count(format).and(PixelType::of(kind))?;
    let (internal, of, made) = match call.uint(Arg::InternalFormat) {
        Some(value) => (Format::of(value)?, String::new(), None),
        None => {
            let (texture, image, made) = existing(failure, call).filter(|found| !found.1.is_empty())?;
            (image.format()?, format!(" of {texture}"), made)
        }
    };
    let (needed, shown) = (name(internal.pixel_format()), name(format));
    let is_strict = failure.profile().is_es() && !internal.types.is_empty();
    let strict = format!("OpenGL ES does not convert pixels, so with the internal format {internal}{of}");
    let message = if !is_convertible(call.family(), internal, format) {
        let held = internal.contents();
        format!("the internal format {internal}{of} holds {held}, so `format` must be {needed}, not {shown}")
    } else if is_strict && format != internal.pixel_format() {
        format!("{strict} `format` must be {needed}, not {shown}")
    } else if is_strict && !internal.types.contains(&kind) {
        format!("{strict} `type` must be {}, not {}", one_of(internal.types.iter().copied()), name(kind))
    } else {
        return None;
    };
    let with_type = internal.types.first().map(|&kind| format!(" and {}", name(kind))).unwrap_or_default();
    Some(
        Diagnosis::new(message)
            .related(made, format!("made as {internal} here"))
            .help(format!("pass {needed}{with_type}, or choose an internal format that suits the data")),
    )
}

fn is_convertible(family: Family, internal: Format, format: u32) -> bool {
    let is_read = matches!(family, Family::GetTexImage | Family::GetTexSubImage);
    let is_clear = matches!(family, Family::ClearTexImage | Family::ClearTexSubImage);
    match format {
        GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL | GL_STENCIL_INDEX if is_clear => internal.base == format,
        GL_DEPTH_STENCIL if is_read => internal.base == format,
        GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL => internal.has_depth(),
        GL_STENCIL_INDEX => internal.has_stencil() && (is_read || !internal.has_depth()),
        _ => internal.is_colour() && internal.is_integer() == is_integer_pixel_format(format),
    }
}
