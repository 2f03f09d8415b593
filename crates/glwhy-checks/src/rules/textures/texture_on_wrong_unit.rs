use super::samplers::{TEXTURE_EDITS, finds_nothing, judge, previous_draw, unread};
use super::{sampler_left_on_unit_zero, texture_name_as_unit};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled};

rule! {
    /// A texture is bound to one unit, and the draw reads another.
    ///
    /// `glBindTexture` binds to whichever unit is active, and `glActiveTexture` lasts until it is called again. A unit
    /// that other code left active gets the texture, and the sampler reads black, or the texture from before.
    ///
    /// ## Fix
    /// Call `glActiveTexture` before each `glBindTexture`, with the unit that the sampler is set to.
    ///
    /// ## Example
    /// ```diff core33
    ///  glUniform1i(glGetUniformLocation(use_textured(), "picture"), 0);
    ///  glActiveTexture(GL_TEXTURE3);
    /// +glActiveTexture(GL_TEXTURE0);
    ///  texture_2d(4, 4);
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` reads unit 0, which has no texture: texture 1 was bound while unit 3 was the active one
    ///
    /// ```diff core33
    ///  GLuint icon = texture_2d(4, 4), wall = texture_2d(4, 4), textured = use_textured();
    ///  triangle();
    ///  glActiveTexture(GL_TEXTURE1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// +glActiveTexture(GL_TEXTURE0);
    ///  glBindTexture(GL_TEXTURE_2D, icon);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` reads unit 0, which still has texture 2: texture 1 was bound while unit 1 was the active one
    "texture-on-wrong-unit": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

pub(super) fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (target, is_empty) = (sampled.texture.target, finds_nothing(sampled));
    if !is_empty && !is_left_behind(draw, sampled) {
        return None;
    }
    let stray = unread(draw, |unit, bound_to| bound_to == target && unit != sampled.unit).into_iter().next()?;
    let is_for_this_draw = previous_draw(draw).is_none_or(|previous| stray.bound_at.is_after(previous))
        && sampled.bound_at().is_none_or(|own| stray.bound_at.is_after(own));
    // In fixed function an enabled unit with no texture is a common way to draw untextured. A material that lacks
    // one of its maps unbinds that unit for each draw.
    let lacks_one_map = |unbound: &Past| {
        previous_draw(draw).is_none_or(|previous| unbound.is_after(previous))
            && !draw.textures().iter().all(finds_nothing)
    };
    let is_meant =
        is_empty && sampled.bound_at().is_some_and(|unbound| sampled.uniform.is_none() || lacks_one_map(unbound));
    let has_own_rule =
        || texture_name_as_unit::check(draw, sampled).or_else(|| sampler_left_on_unit_zero::check(draw, sampled));
    if !is_for_this_draw || is_meant || stray.texture.name == sampled.texture.name || has_own_rule().is_some() {
        return None;
    }
    let (reader, unit, texture, other) = (sampled.reader(), sampled.unit, stray.texture, stray.unit);
    let there = if is_empty { "has no texture".to_owned() } else { format!("still has {}", sampled.texture) };
    let is_by_active_unit = stray.bound_at.func == Func::BindTexture;
    let how =
        if is_by_active_unit { format!("while unit {other} was the active one") } else { format!("to unit {other}") };
    let switched = draw.history.set(Setting::ActiveUnit).filter(|it| is_by_active_unit && stray.bound_at.is_after(it));
    Some(
        Diagnosis::new(format!("{reader} reads unit {unit}, which {there}: {texture} was bound {how}"))
            .related(switched, format!("unit {other} was made active here"))
            .related(stray.bound_at, format!("{texture} goes to unit {other}, which this draw does not read"))
            .related(sampled.unit_set_at(), format!("{reader} set to {unit} here"))
            .rooted_in(sampled.uniform.as_ref().and_then(|it| draw.program_named(it.program)?.last_link()))
            .naming(&reader)
            .about(Subject::Call(Family::ActiveTexture))
            .help(format!(
                "bind the texture after glActiveTexture(GL_TEXTURE0 + {unit}), or set the sampler to {other}"
            ))
            .provisional(),
    )
}

/// Whether the only texture of this draw is that of the draw before, though one was bound since, for no other
/// purpose, to a unit that was active already.
fn is_left_behind(draw: &Draw, sampled: &Sampled) -> bool {
    let history = draw.history;
    let (Some(bind), Some(previous), Some(switch)) =
        (history.last(Family::BindTexture), previous_draw(draw), history.set(Setting::ActiveUnit))
    else {
        return false;
    };
    let declares_one = || {
        let Some(program) = draw.program().filter(|it| it.is_understood()) else { return false };
        program.facts().flat_map(|facts| facts.uniforms()).filter(|it| it.is_sampler()).count() == 1
    };
    draw.textures().len() == 1
        && bind.is_after(previous)
        && previous.is_after(switch)
        && sampled.bound_at().is_some_and(|own| previous.is_after(own))
        && history.last_of(TEXTURE_EDITS).is_none_or(|edit| bind.is_after(edit))
        && declares_one()
}
