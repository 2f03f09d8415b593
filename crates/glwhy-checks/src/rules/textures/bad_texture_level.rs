use super::arguments::{is_multisample, kind_of, requested, size_limit};
use crate::rules::prelude::*;

rule! {
    /// A mipmap level, or a number of levels, is one that the texture cannot have.
    ///
    /// Levels are counted from 0, and each is half the size of the one before, down to 1 x 1. `glTexImage*` takes the
    /// index of one level; `glTexStorage*` takes how many there are, so at least 1.
    ///
    /// ## Fix
    /// A whole chain has `1 + floor(log2(max(width, height)))` levels.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    /// -glTextureStorage2D(texture, 0, GL_RGBA8, 16, 16);
    /// +glTextureStorage2D(texture, 1, GL_RGBA8, 16, 16);
    /// ```
    /// > `levels` is 0, but it counts the mipmap levels, and a texture has at least 1
    ///
    /// ```diff core45
    ///  GLuint texture;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    /// -glTextureStorage2D(texture, 8, GL_RGBA8, 16, 16);
    /// +glTextureStorage2D(texture, 5, GL_RGBA8, 16, 16);
    /// ```
    /// > `levels` is 8, but a 16 x 16 texture has at most 5 mipmap levels
    ///
    /// ```diff core33
    /// -glTexImage2D(GL_TEXTURE_RECTANGLE, 1, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// +glTexImage2D(GL_TEXTURE_RECTANGLE, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    /// ```
    /// > `level` is 1, but a rectangle texture has only level 0
    "bad-texture-level": Error,
    OnFailure(&[Family::TexStorage], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], count),
    OnFailure(&[], &[GL_INVALID_VALUE], index),
}

fn count(failure: &Failure) -> Option<Diagnosis> {
    let (levels, image) = (failure.call.int(Arg::Levels)?, requested(&failure.call)?);
    let target = failure.texture_of(&failure.call)?.target;
    let most = if target == GL_TEXTURE_RECTANGLE { 1 } else { image.level_count(target) };
    let reason = match levels {
        0 => "it counts the mipmap levels, and a texture has at least 1".to_owned(),
        _ if levels <= most.into() => return None,
        _ if target == GL_TEXTURE_RECTANGLE => "a rectangle texture has only one level".to_owned(),
        _ => format!("a {} texture has at most {}", image.size(), counted(most, "mipmap level")),
    };
    Some(
        Diagnosis::new(format!("`levels` is {levels}, but {reason}"))
            .help(format!("pass 1 for no mipmaps, or {most} for a whole chain")),
    )
}

fn index(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (level, texture) = (call.int([Arg::Level, Arg::Lod])?, failure.texture_of(call)?);
    let most = size_limit(failure, texture.target)?.1.checked_ilog2()?;
    let is_attached = call.family() == Family::FramebufferTexture;
    let stored = || texture.parameter(GL_TEXTURE_IMMUTABLE_LEVELS).filter(|&it| it > 0 && level >= it.into());
    let profile = failure.profile();
    let reason = match texture.target {
        _ if level < 0 => "levels are counted from 0".to_owned(),
        _ if level == 0 => return None,
        target if is_multisample(target) || matches!(target, GL_TEXTURE_RECTANGLE | GL_TEXTURE_BUFFER) => {
            format!("{} has only level 0", kind_of(target))
        }
        _ if level > most.into() => format!("the largest texture that this driver allows ends at level {most}"),
        _ if !is_attached => return None,
        _ if profile.is_es() && !profile.es(3, 0) => "OpenGL ES 2.0 can attach only level 0".to_owned(),
        _ => format!("the storage of {texture} has {}", counted(stored()?, "level")),
    };
    let shown = if level > 0x1000 { name(level as u32).to_string() } else { level.to_string() };
    Some(
        Diagnosis::new(format!("`level` is {shown}, but {reason}"))
            .help("pass 0 for the full-size image, and check the order of the arguments"),
    )
}
