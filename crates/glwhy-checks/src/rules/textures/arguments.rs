//! What the rules on failed texture calls read from a call's arguments.

use crate::rules::prelude::*;
use crate::state::{Image, Texture, texture_target_of};

/// Drivers and versions disagree on which of these many a condition raises.
pub const REFUSED: &[u32] = &[GL_INVALID_ENUM, GL_INVALID_VALUE, GL_INVALID_OPERATION];

/// The calls that give a texture an image.
pub const ALLOCATIONS: &[Family] = &[
    Family::TexImage,
    Family::TexStorage,
    Family::TexImageMultisample,
    Family::TexStorageMultisample,
    Family::CompressedTexImage,
    Family::CopyTexImage,
];

/// The calls that act on a part of an image.
pub const REGION_CALLS: &[Family] = &[
    Family::TexSubImage,
    Family::CompressedTexSubImage,
    Family::CopyTexSubImage,
    Family::ClearTexSubImage,
    Family::GetTexSubImage,
    Family::GetCompressedTexSubImage,
    Family::InvalidateTexSubImage,
];

/// The calls that move pixels between GL and memory.
pub const TRANSFERS: &[Family] = &[
    Family::TexImage,
    Family::TexSubImage,
    Family::CompressedTexImage,
    Family::CompressedTexSubImage,
    Family::DrawPixels,
    Family::ReadPixels,
    Family::GetTexImage,
    Family::GetTexSubImage,
    Family::GetCompressedTexImage,
    Family::GetCompressedTexSubImage,
];

/// The size and format that a call asks for. `None` if a side is negative.
pub fn requested(call: &Call) -> Option<Image> {
    let side = |name| u32::try_from(call.int(name).unwrap_or(1)).ok();
    Some(Image {
        width: side(Arg::Width)?,
        height: side(Arg::Height)?,
        depth: side(Arg::Depth)?,
        internal_format: call.uint(Arg::InternalFormat).unwrap_or(0),
        samples: call.uint(Arg::Samples).unwrap_or(0),
    })
}

/// The target of the texture that a call acts on: for a face, the cube map.
pub fn target_of(failure: &Failure) -> Option<u32> {
    let call = &failure.call;
    call.uint(Arg::Target).map(texture_target_of).or_else(|| Some(failure.texture_of(call)?.target))
}

/// The texture that a call acts on, with the image at its `level` and the call that made that.
pub fn existing<'a>(view: &View<'a>, call: &Call) -> Option<(Texture<'a>, Image, Option<&'a Past>)> {
    let texture = view.texture_of(call)?;
    let (face, level) = (texture.face_of(call), u32::try_from(call.int([Arg::Level, Arg::Lod])?).ok()?);
    Some((texture, texture.image(face, level)?, texture.image_made_at(face, level)))
}

/// The name and value of the limit on a side of a texture.
pub fn size_limit(view: &View, target: u32) -> Option<(u32, u32)> {
    let limit = match target {
        GL_TEXTURE_3D => GL_MAX_3D_TEXTURE_SIZE,
        GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY => GL_MAX_CUBE_MAP_TEXTURE_SIZE,
        GL_TEXTURE_RECTANGLE => GL_MAX_RECTANGLE_TEXTURE_SIZE,
        _ => GL_MAX_TEXTURE_SIZE,
    };
    Some((limit, view.uint(limit)?))
}

/// As in "a cube map".
pub fn kind_of(target: u32) -> &'static str {
    match texture_target_of(target) {
        GL_TEXTURE_1D => "a 1D texture",
        GL_TEXTURE_1D_ARRAY => "a 1D array texture",
        GL_TEXTURE_2D => "a 2D texture",
        GL_TEXTURE_2D_ARRAY => "a 2D array texture",
        GL_TEXTURE_2D_MULTISAMPLE => "a multisample texture",
        GL_TEXTURE_2D_MULTISAMPLE_ARRAY => "a multisample array texture",
        GL_TEXTURE_3D => "a 3D texture",
        GL_TEXTURE_BUFFER => "a buffer texture",
        GL_TEXTURE_CUBE_MAP => "a cube map",
        GL_TEXTURE_CUBE_MAP_ARRAY => "a cube map array",
        GL_TEXTURE_EXTERNAL_OES => "an external texture",
        GL_TEXTURE_RECTANGLE => "a rectangle texture",
        _ => "a texture of another kind",
    }
}

pub fn is_multisample(target: u32) -> bool {
    matches!(target, GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_2D_MULTISAMPLE_ARRAY)
}

/// As in "GL_NEAREST or GL_LINEAR".
pub fn one_of(values: impl IntoIterator<Item = u32>) -> String {
    listed(
        values.into_iter().map(|value| if value == 0 { "GL_NONE".to_owned() } else { name(value).to_string() }),
        "or",
    )
}
