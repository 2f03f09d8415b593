use super::samplers::{finds_nothing, judge, unread};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled};

rule! {
    /// A sampler uniform is set to a texture's name, not to the unit that the texture is bound to.
    ///
    /// A sampler holds the number of a texture unit. Names are small numbers too, so GL cannot tell, and the sampler
    /// reads black from an empty unit.
    ///
    /// ## Fix
    /// After `glActiveTexture(GL_TEXTURE0 + n)` and `glBindTexture`, set the sampler to `n`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint textured = use_textured(), bricks = texture_2d(4, 4);
    /// -glUniform1i(glGetUniformLocation(textured, "picture"), bricks);
    /// +glUniform1i(glGetUniformLocation(textured, "picture"), 0);
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` is set to 1, the name of texture 1, rather than to its unit, 0: unit 1 has no texture
    "texture-name-as-unit": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

pub(super) fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (value, set) = (sampled.unit, sampled.unit_set_at().filter(|_| finds_nothing(sampled))?);
    let bound = unread(draw, |_, target| target == sampled.texture.target);
    let meant = bound.iter().find(|it| it.texture.name == value)?;
    // Samplers that are numbered 0, 1, 2 on purpose match a name only by chance.
    let is_numbered = draw.textures().iter().any(|it| it.unit == 0 && it.unit_set_at().is_some());
    if is_numbered || sampled.bound_at().is_some() {
        return None;
    }
    let (reader, texture, unit) = (sampled.reader(), meant.texture, meant.unit);
    Some(
        Diagnosis::new(format!(
            "{reader} is set to {value}, the name of {texture}, rather than to its unit, {unit}: \
             unit {value} has no texture"
        ))
        .caused_by(set, format!("{reader} set to {value} here"))
        .related(meant.bound_at, format!("{texture} is bound to unit {unit} here"))
        .help(format!("set the sampler to {unit}"))
        .provisional(),
    )
}
