use super::samplers::{judge, with_parameter};
use super::texture_never_filled::is_fully_seen;
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled, needs_mipmaps};

rule! {
    /// A texture is sampled with mipmaps that do not show its picture.
    ///
    /// The smaller levels are separate images. They stay empty until they are generated, and do not follow later
    /// changes to level 0. The texture then looks right up close, and fades to black, or to an old picture, as it
    /// gets smaller on the screen. After a change to only a part of level 0, or where they are generated in
    /// every frame, this is a note.
    ///
    /// ## Fix
    /// Call `glGenerateMipmap` after level 0 has been uploaded or drawn into.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture, white = 0xFFFFFFFF;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    ///  glTextureStorage2D(texture, 3, GL_RGBA8, 256, 256);
    /// -glGenerateTextureMipmap(texture);
    ///  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    /// +glGenerateTextureMipmap(texture);
    ///  glBindTextureUnit(0, texture);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` samples stale mipmaps: those of texture 1 were generated before level 0 got its present pixels
    ///
    /// ```diff core45
    ///  GLuint texture, white = 0xFFFFFFFF;
    ///  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
    ///  glTextureStorage2D(texture, 3, GL_RGBA8, 256, 256);
    ///  glClearTexImage(texture, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    /// +glGenerateTextureMipmap(texture);
    ///  glBindTextureUnit(0, texture);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` samples empty mipmaps: level 0 of texture 1 has pixels, but level 1 was never generated or uploaded
    "mipmaps-out-of-date": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (reader, texture) = (sampled.reader(), sampled.texture);
    let history = texture.history().filter(|_| is_fully_seen(draw))?;
    let (filled, generated) = (history.part(Part::Filled(0))?, history.last(Family::GenerateMipmap));
    let is_automatic = history.part(Part::Parameter(GL_GENERATE_MIPMAP)).is_some();
    if is_automatic
        || history.part(Part::Filled(1)).is_some()
        || !needs_mipmaps(sampled.parameter(GL_TEXTURE_MIN_FILTER)?)
    {
        return None;
    }
    // What was attached to a framebuffer gets its pixels each time that is cleared and drawn into.
    let is_attached = filled.call().family() == Family::FramebufferTexture;
    let changed = if is_attached { last_clear(draw, texture.name)? } else { filled };
    let (image, (base, max)) = (sampled.image()?, texture.level_range());
    let has_levels = base == 0 && max > 0 && image.level_count(texture.target) > 1;
    if generated.is_some_and(|it| !changed.is_after(it)) || !has_levels || sampled.flaw().is_some() {
        return None;
    }
    let filter = match sampled.parameter(GL_TEXTURE_MIN_FILTER)? {
        GL_NEAREST_MIPMAP_NEAREST | GL_NEAREST_MIPMAP_LINEAR => GL_NEAREST,
        _ => GL_LINEAR,
    };
    let message = match generated {
        Some(_) => format!("stale mipmaps: those of {texture} were generated before level 0 got its present pixels"),
        None => format!("empty mipmaps: level 0 of {texture} has pixels, but level 1 was never generated or uploaded"),
    };
    let diagnosis = Diagnosis::new(format!("{reader} samples {message}"))
        .related(generated, "mipmaps generated here")
        .caused_by(changed, "level 0 is written here")
        .about(Subject::Setup(ObjectKind::Texture, texture.name))
        .help("call glGenerateMipmap after level 0 is written, or use a filter without mipmaps")
        .tried(
            Trial::of([Change::MinFilter { unit: sampled.unit, target: texture.target, filter }])
                .saying("with level 0 alone"),
        )
        .provisional();
    let is_whole = |side, whole: u32| changed.call().uint(side).is_none_or(|part| part == whole);
    let is_patch = generated.is_some() && !(is_whole(Arg::Width, image.width) && is_whole(Arg::Height, image.height));
    let diagnosis = with_parameter(diagnosis, sampled, draw, GL_TEXTURE_MIN_FILTER);
    // Levels that are made anew in each frame, after this draw, are for something else.
    let is_kept_fresh = generated.is_some_and(|it| it.frame > 1 && it.frame + 1 >= draw.history.frame);
    Some(if is_patch || is_kept_fresh { diagnosis.severity(Severity::Note) } else { diagnosis })
}

/// The last clear of the framebuffer that a texture's level 0 was last attached to.
fn last_clear<'a>(draw: &Draw<'a>, texture: u32) -> Option<&'a Past> {
    let attached = draw.view.object(ObjectKind::Texture, texture)?.part(Part::Filled(0))?;
    let point = Part::Attachment(attached.call().uint(Arg::Attachment)?);
    let mut objects = draw.view.objects.visible(draw.history.context).filter(|it| it.0 == ObjectKind::Framebuffer);
    let (.., framebuffer) = objects.find(|it| it.2.part(point).is_some_and(|past| past.order == attached.order))?;
    framebuffer.part(Part::Cleared(GL_COLOR_BUFFER_BIT)).filter(|clear| clear.is_after(attached))
}
