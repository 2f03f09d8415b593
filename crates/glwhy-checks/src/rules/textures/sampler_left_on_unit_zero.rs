use super::samplers::{Unread, finds_nothing, judge, previous_draw, unread};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled, root_name};

rule! {
    /// A sampler uniform is never set, so it reads unit 0, while its texture waits on another unit.
    ///
    /// Binding a texture to a unit does not tell any sampler about it. Every sampler starts on unit 0, and goes back
    /// there when its program is linked again.
    ///
    /// ## Fix
    /// With the program in use, call `glUniform1i(location, unit)`, or write `layout(binding = unit)` in the shader.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint lit = use(VERTEX, "#version 330 core\n uniform sampler2D albedo, light; in vec2 uv; out vec4 colour;"
    ///                           "void main() { colour = texture(albedo, uv) * texture(light, uv); }");
    ///  texture_2d(4, 4);
    ///  glActiveTexture(GL_TEXTURE1);
    ///  texture_2d(4, 4);
    ///  glUniform1i(glGetUniformLocation(lit, "albedo"), 0);
    /// +glUniform1i(glGetUniformLocation(lit, "light"), 1);
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `light` is never set, so it reads unit 0, as `albedo` does, and nothing reads texture 2 on unit 1
    "sampler-left-on-unit-zero": Warning,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

fn is_unset(draw: &Draw, sampled: &Sampled) -> bool {
    sampled.unit == 0 && sampled.uniform.is_some() && draw.history.is_complete && sampled.unit_set_at().is_none()
}

pub(super) fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let uniform = sampled.uniform.as_ref().filter(|_| is_unset(draw, sampled))?;
    let target = sampled.texture.target;
    let mut sharers = draw.textures().iter().filter(|it| it.unit == 0 && it.texture.target == target);
    // Where several are unset, the first may well want unit 0.
    let owner = sharers.clone().find(|it| !is_unset(draw, it)).or_else(|| sharers.next())?;
    let shares = !std::ptr::eq(owner, sampled);
    if !shares && !finds_nothing(sampled) {
        return None;
    }
    let is_old = |it: &Unread| previous_draw(draw).is_some_and(|previous| previous.is_after(it.bound_at));
    let mut candidates = unread(draw, |_, bound_to| bound_to == target);
    candidates.sort_by_key(|it| (is_old(it), it.unit));
    let waiting = candidates.first()?;
    // Textures that other passes have left behind do not tell which unit is meant.
    let rivals =
        candidates[1..].iter().filter(|_| is_old(waiting)).map(|it| format!("{} on unit {}", it.texture, it.unit));
    let rivals = listed(rivals.take(3), "and");
    let program = draw.program_named(uniform.program)?;
    let root = root_name(&uniform.name);
    if program.may_have_layout(root, "binding") {
        return None;
    }
    let (reader, texture, unit) = (sampled.reader(), waiting.texture, waiting.unit);
    let there = if shares { format!("as {} does", owner.reader()) } else { "which has no texture".to_owned() };
    Some(
        Diagnosis::new(format!(
            "{reader} is never set, so it reads unit 0, {there}, and nothing reads {texture} on unit {unit}"
        ))
        .related(waiting.bound_at, format!("{texture} is bound to unit {unit} here"))
        .related(
            draw.history.set(Setting::ActiveUnit).filter(|_| draw.active_unit() == unit),
            "that unit was made active here",
        )
        .rooted_in(program.last_link())
        .naming(&reader)
        .about(Subject::Setup(ObjectKind::Program, uniform.program))
        .note_if((!rivals.is_empty()).then(|| format!("nothing reads {rivals} either")))
        .help(match rivals.is_empty() {
            true => format!("call glUniform1i(location, {unit}) for {reader}, while {program} is in use"),
            false => format!("call glUniform1i for {reader} with the unit of its texture, while {program} is in use"),
        })
        .provisional(),
    )
}
