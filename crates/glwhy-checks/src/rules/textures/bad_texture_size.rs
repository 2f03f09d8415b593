use super::arguments::{ALLOCATIONS, requested, size_limit, target_of};
use crate::rules::prelude::*;
use crate::state::Image;

rule! {
    /// A texture or renderbuffer cannot have the size that is asked for.
    ///
    /// Each side has a limit that depends on the driver. A cube map's faces are square. Immutable storage cannot be
    /// empty. `border` is a relic, and must be 0. A huge or zero size often comes from an image that failed to load.
    ///
    /// ## Fix
    /// Check where the size comes from. Scale down or split an image that is larger than the limit.
    ///
    /// ## Example
    /// ```diff core33
    ///  texture_2d(4, 4);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 100000, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1000, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > the width, 100000, exceeds GL_MAX_TEXTURE_SIZE
    ///
    /// ```diff core33
    ///  GLint most;
    ///  glGetIntegerv(GL_MAX_TEXTURE_SIZE, &most);
    /// -glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, most, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, most / 2, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > leaves for level 1
    ///
    /// ```diff core33
    /// -glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGBA8, 8, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGBA8, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > the faces of a cube map must be square, but the size is 8 x 4
    ///
    /// ```diff core45
    ///  GLuint texture;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    /// -glTextureStorage2D(texture, 1, GL_RGBA8, 0, 0);
    /// +glTextureStorage2D(texture, 1, GL_RGBA8, 4, 4);
    /// ```
    /// > the width is 0, but glTextureStorage2D needs at least 1
    "bad-texture-size": Error,
    OnFailure(ALLOCATIONS, &[GL_INVALID_VALUE], texture),
    OnFailure(&[Family::RenderbufferStorage], &[GL_INVALID_VALUE], renderbuffer),
}

fn texture(failure: &Failure) -> Option<Diagnosis> {
    let (image, target) = (requested(&failure.call)?, target_of(failure)?);
    let side_limit = size_limit(failure, target)?.0;
    let limit_if = |is_layers| if is_layers { GL_MAX_ARRAY_TEXTURE_LAYERS } else { side_limit };
    let limits = [side_limit, limit_if(target == GL_TEXTURE_1D_ARRAY), limit_if(target != GL_TEXTURE_3D)];
    too_large(failure, image, limits).or_else(|| misshapen(failure, image, target))
}

fn renderbuffer(failure: &Failure) -> Option<Diagnosis> {
    too_large(failure, requested(&failure.call)?, [GL_MAX_RENDERBUFFER_SIZE; 3])
}

fn sides(image: Image) -> [(&'static str, u32); 3] {
    [("width", image.width), ("height", image.height), ("depth", image.depth)]
}

fn too_large(failure: &Failure, image: Image, limits: [u32; 3]) -> Option<Diagnosis> {
    sides(image).into_iter().zip(limits).filter(|((_, length), _)| *length > 1).find_map(|((side, length), limit)| {
        let level = failure.call.uint(Arg::Level).filter(|_| limit != GL_MAX_ARRAY_TEXTURE_LAYERS).unwrap_or(0);
        let most = failure.uint(limit)?;
        let at_level = most.checked_shr(level).filter(|&at_level| at_level > 0 && length > at_level)?;
        let message = match level {
            0 => format!("the {side}, {length}, exceeds {}, which is {most}", name(limit)),
            _ => format!(
                "the {side}, {length}, exceeds {at_level}, which is what a {} of {most} leaves for level {level}",
                name(limit)
            ),
        };
        Some(
            Diagnosis::new(message)
                .note(format!("the size asked for is {}", image.size()))
                .help("check where the size comes from; if it is right, scale the image down or split it"),
        )
    })
}

fn misshapen(failure: &Failure, image: Image, target: u32) -> Option<Diagnosis> {
    let call = &failure.call;
    let is_storage = matches!(call.family(), Family::TexStorage | Family::TexStorageMultisample);
    let most_border = i64::from(!failure.profile().is_es() && !failure.profile().is_core());
    let (message, help) = if let Some(border) = call.int(Arg::Border).filter(|it| !(0..=most_border).contains(it)) {
        (format!("`border` is {border}, but it must be 0"), "pass 0, and check the order of the arguments")
    } else if let Some((side, _)) = sides(image).into_iter().find(|side| is_storage && side.1 == 0) {
        let message = format!("the {side} is 0, but {} needs at least 1", call.name());
        (message, "check that the size is known by now, and that the image was loaded")
    } else if matches!(target, GL_TEXTURE_CUBE_MAP | GL_TEXTURE_CUBE_MAP_ARRAY) && image.width != image.height {
        let message =
            format!("the faces of a cube map must be square, but the size is {} x {}", image.width, image.height);
        (message, "crop or scale the faces to one square size")
    } else if target == GL_TEXTURE_CUBE_MAP_ARRAY && !image.depth.is_multiple_of(6) {
        let message = format!("the depth of a cube map array counts faces, and {} is not a multiple of 6", image.depth);
        (message, "pass six times the number of cube maps")
    } else if failure.is_limited_to_powers_of_two() && call.int(Arg::Level) > Some(0) && !image.is_power_of_two() {
        let message =
            format!("in OpenGL ES 2.0 a mipmap's sides must be powers of two, but the size is {}", image.size());
        (message, "scale the image to a power of two, or do without mipmaps")
    } else {
        return None;
    };
    Some(Diagnosis::new(message).help(help))
}
