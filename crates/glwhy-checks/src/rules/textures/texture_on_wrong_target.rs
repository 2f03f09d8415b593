use super::arguments::kind_of;
use super::samplers::{finds_nothing, judge, unread};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled};

rule! {
    /// A sampler's unit has a texture, but of another kind than the sampler reads.
    ///
    /// Each unit has a place for each target. A `sampler2D` looks only at `GL_TEXTURE_2D`, a `samplerCube` only at
    /// `GL_TEXTURE_CUBE_MAP`, and so on; it reads black if that place is empty.
    ///
    /// ## Fix
    /// Declare the sampler with the type that suits the texture. Resolve a multisample texture with a blit before an
    /// ordinary sampler reads it.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint texture;
    /// -glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &texture);
    /// +texture = texture_2d(4, 4);
    ///  glBindTextureUnit(0, texture);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` is a sampler2D and finds no GL_TEXTURE_2D on unit 0: texture 1, which is bound there, is a 2D array
    "texture-on-wrong-target": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

pub(super) fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let uniform = sampled.uniform.as_ref().filter(|_| finds_nothing(sampled))?;
    let other = unread(draw, |unit, _| unit == sampled.unit).into_iter().next()?;
    if sampled.bound_at().is_some_and(|own| own.is_after(other.bound_at)) {
        return None;
    }
    let (reader, kind, texture) = (sampled.reader(), uniform.glsl_type, other.texture);
    let missing = format!("finds no {} on unit {}", name(sampled.texture.target), sampled.unit);
    Some(
        Diagnosis::new(format!(
            "{reader} is {} and {missing}: {texture}, which is bound there, is {}",
            with_article(kind),
            kind_of(texture.target)
        ))
        .related(other.bound_at, format!("bound to {} here", name(texture.target)))
        .rooted_in(draw.program_named(uniform.program).and_then(|it| it.last_link()))
        .naming(&reader)
        .help("declare the sampler with the type that suits the texture, or bind a texture of its kind")
        .provisional(),
    )
}
