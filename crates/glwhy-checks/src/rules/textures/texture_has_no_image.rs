use super::samplers::{incomplete, judge};
use crate::rules::prelude::*;
use crate::state::{Incomplete, Reading, Sampled};

rule! {
    /// A draw samples a texture that has no image at its base level.
    ///
    /// The upload is missing, went to another texture because this one was not bound, had a size of zero because the
    /// file failed to load, or was made at another level. A texture that gets its image later in the run is not
    /// reported.
    ///
    /// ## Fix
    /// Bind the texture, then upload level 0. Check that the image was loaded.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint texture, white = 0xFFFFFFFF;
    ///  glGenTextures(1, &texture);
    /// +glBindTexture(GL_TEXTURE_2D, texture);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &white);
    ///  glBindTexture(GL_TEXTURE_2D, texture);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` reads black: texture 1 has no image at level 0
    "texture-has-no-image": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let Incomplete::NoImage { level } = sampled.flaw()? else { return None };
    let (texture, diagnosis) = (sampled.texture, incomplete(sampled)?);
    // `deleted-name-reused` has one that was deleted and bound again.
    let history = texture.history().filter(|it| it.allocated.is_some() || it.last(Family::DeleteTextures).is_none())?;
    let diagnosis =
        diagnosis.related(history.part(Part::Parameter(GL_TEXTURE_BASE_LEVEL)), "the base level was set here");
    let diagnosis = diagnosis.rooted_in(history.born.as_ref());
    let Some(made) = texture.image_made_at(texture.first_face(), level) else {
        let diagnosis = diagnosis.related(history.born.as_ref(), "the texture was made here");
        return Some(draw.why_empty(ObjectKind::Texture, texture.name, diagnosis.help("upload an image to it")));
    };
    let number = |name| made.call().int(name).unwrap_or(1);
    Some(match (number(Arg::Width), number(Arg::Height), made.call().int(Arg::Level)) {
        (width, height, _) if width == 0 || height == 0 => diagnosis
            .note(format!("its upload had the size {width} x {height}"))
            .related(made, format!("uploaded as {width} x {height} here"))
            .help("check that the image was loaded before its size is used"),
        (.., Some(given)) if given != i64::from(level) => diagnosis
            .related(made, format!("this upload goes to level {given}"))
            .help(format!("pass {level} as `level`: it is the index of one mipmap, not their number")),
        _ => diagnosis.related(made, "allocated here").help("upload an image to the base level"),
    })
}
