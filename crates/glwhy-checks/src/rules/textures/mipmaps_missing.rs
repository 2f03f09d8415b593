use super::samplers::{incomplete, judge, with_parameter};
use crate::rules::prelude::*;
use crate::state::{Incomplete, Reading, Sampled};

rule! {
    /// A texture's filter needs mipmaps that the texture does not have, so all of it reads as black.
    ///
    /// The default `GL_TEXTURE_MIN_FILTER` is `GL_NEAREST_MIPMAP_LINEAR`. With such a filter every level down to
    /// 1 x 1, or to `GL_TEXTURE_MAX_LEVEL`, must exist, at half the size of the one before and in the same format.
    /// That holds even for `texelFetch`. A sampler object on the unit overrides the texture's own filter.
    ///
    /// ## Fix
    /// Set `GL_TEXTURE_MIN_FILTER` to `GL_LINEAR`, or call `glGenerateMipmap` after the upload. For a short chain, set
    /// `GL_TEXTURE_MAX_LEVEL` to its last level.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint texture, pixels[16];
    ///  memset(pixels, 255, sizeof pixels);
    ///  glGenTextures(1, &texture);
    ///  glBindTexture(GL_TEXTURE_2D, texture);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// +glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > texture 1 has no level 1, and its GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR, needs mipmaps
    ///
    /// ```diff es30
    ///  GLuint sampler;
    ///  glGenSamplers(1, &sampler);
    ///  glBindSampler(0, sampler);
    /// +glBindSampler(0, 0);
    ///  texture_2d(4, 4);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the GL_TEXTURE_MIN_FILTER of sampler 1, GL_NEAREST_MIPMAP_LINEAR, needs mipmaps
    ///
    /// ```diff compat21
    ///  texture_2d(4, 4);
    ///  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    /// +glGenerateMipmap(GL_TEXTURE_2D);
    ///  glEnable(GL_TEXTURE_2D);
    ///  glTexCoord2f(0.5f, 0.5f);
    ///  glRectf(-1, -1, 1, 1);
    /// ```
    /// > the draw is not textured: texture 1 has no level 1
    "mipmaps-missing": Warning,
    OnDraw(|draw| judge(draw, Reading::Perhaps, check)),
    OnDispatch(|draw| judge(draw, Reading::Perhaps, check)),
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let texture = sampled.texture;
    let set = |parameter| texture.history()?.part(Part::Parameter(parameter));
    let (face, level, last, found) = match sampled.flaw()? {
        Incomplete::Level { face, level, last, found, .. } => (face, level, last, found),
        Incomplete::BaseAboveMax { .. } => {
            return Some(
                incomplete(sampled)?
                    .caused_by(set(GL_TEXTURE_BASE_LEVEL), "the base level was set here")
                    .caused_by(set(GL_TEXTURE_MAX_LEVEL), "the maximum level was set here")
                    .help("keep the base level at or below the maximum level"),
            );
        }
        _ => return None,
    };
    let (base, max) = texture.level_range();
    let upload = texture.image_made_at(face, base);
    let generated = texture.history().and_then(|it| it.last(Family::GenerateMipmap));
    let too_early = generated.filter(|generated| upload.is_some_and(|upload| upload.is_after(generated)));
    let diagnosis = incomplete(sampled)?.related(upload, format!("level {base} was made here"));
    let diagnosis = with_parameter(diagnosis, sampled, draw, GL_TEXTURE_MIN_FILTER);
    let diagnosis = if too_early.is_some() {
        diagnosis
            .note(format!("glGenerateMipmap was called before level {base} got its present image"))
            .related(too_early, "mipmaps were generated here, before that")
            .help("call glGenerateMipmap after each upload")
    } else if !found.is_empty() {
        diagnosis
            .related(texture.image_made_at(face, level), format!("level {level} was made here"))
            .help("halve each side from level to level, rounding down but not below 1, and keep the format")
    } else if level > base + 1 {
        diagnosis
            .note(format!(
                "it has levels {base} to {}, and needs them to {last}, as GL_TEXTURE_MAX_LEVEL is {max}",
                level - 1
            ))
            .help(format!("set GL_TEXTURE_MAX_LEVEL to {}, or upload the other levels", level - 1))
    } else if sampled.sampler != 0 {
        let unit = sampled.unit;
        diagnosis.help(format!("call glBindSampler({unit}, 0), give the sampler object GL_LINEAR, or generate mipmaps"))
    } else {
        with_stray_filter(diagnosis, draw, sampled)
            .help("set GL_TEXTURE_MIN_FILTER to GL_LINEAR while the texture is bound, or call glGenerateMipmap")
    };
    // A sampler object spoils every texture that is read through it.
    let sampler = draw.object(ObjectKind::Sampler, sampled.sampler).filter(|_| sampled.sampler != 0);
    Some(diagnosis.rooted_in(sampler.and_then(|it| it.made.as_ref())).rooted_in(upload))
}

/// Points to a filter that was set on another texture while this one's name was waiting for its first binding, or on
/// no texture at all.
fn with_stray_filter(diagnosis: Diagnosis, draw: &Draw, sampled: &Sampled) -> Diagnosis {
    let own = sampled.texture.history().filter(|_| sampled.parameter_set_at(GL_TEXTURE_MIN_FILTER).is_none());
    let Some((made, born)) = own.and_then(|it| it.made.as_ref().zip(it.born.as_ref())) else { return diagnosis };
    let others = draw.objects.visible(draw.history.context).filter(|(kind, ..)| *kind == ObjectKind::Texture);
    let strays = others.filter_map(|(_, name, object)| {
        let set = object.part(Part::Parameter(GL_TEXTURE_MIN_FILTER))?;
        let is_older = object.born.as_ref().is_some_and(|its| made.is_after(its));
        (name == 0 || (is_older && set.is_after(made) && born.is_after(set))).then_some((name, set))
    });
    strays.min_by_key(|(name, _)| *name).into_iter().fold(diagnosis, |diagnosis, (other, set)| {
        let bound = if other == 0 { "no texture".to_owned() } else { draw.title(ObjectKind::Texture, other) };
        diagnosis
            .note(format!("the program set a filter while {bound} was bound, which does not reach {}", sampled.texture))
            .related(set, format!("set while {bound} was bound"))
    })
}
