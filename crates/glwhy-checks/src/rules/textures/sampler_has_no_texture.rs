use super::samplers::{Cause, finds_nothing, incomplete, judge};
use super::{sampler_left_on_unit_zero, texture_name_as_unit, texture_on_wrong_target, texture_on_wrong_unit};
use crate::rules::prelude::*;
use crate::state::{Reading, Sampled};

rule! {
    /// A shader samples a unit that has no texture, and reads black.
    ///
    /// The texture was never bound there, was unbound after its set-up, or was deleted, which unbinds it. Where the
    /// shader may skip the read, or has other textures and may take black for a missing one, this is only a note,
    /// unless the whole draw comes out black or a texture is left over.
    ///
    /// ## Fix
    /// Bind the texture to the sampler's unit before the draw, and keep it alive for as long as it is drawn with.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint texture = texture_2d(4, 4);
    ///  glBindTexture(GL_TEXTURE_2D, 0);
    ///  use_textured();
    ///  triangle();
    /// +glBindTexture(GL_TEXTURE_2D, texture);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` reads black: unit 0 has no texture bound to GL_TEXTURE_2D
    ///
    /// ```diff es20
    ///  GLuint texture = texture_2d(4, 4);
    /// -glDeleteTextures(1, &texture);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` reads black: texture 1 was deleted, which left unit 0 with no texture
    ///
    /// ```diff core33
    ///  GLuint made = use_colour("uniform sampler2D a, b;", "mix(texture(a, uv), texture(b, uv), 0.3)");
    ///  glUniform1i(glGetUniformLocation(made, "b"), 1);
    ///  texture_2d(4, 4);
    /// +glActiveTexture(GL_TEXTURE1);
    ///  texture_2d(4, 4);
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `b` reads black: unit 1 has no texture bound to GL_TEXTURE_2D
    "sampler-has-no-texture": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let with_cause = |draw: &Draw, sampled: &Sampled| deleted(draw, sampled).or_else(|| left_out(draw, sampled));
    judge(draw, Reading::Likely, with_cause).or_else(|| judge(draw, Reading::Always, empty))
}

/// The rules that know where the texture went.
const CLOSER: [Cause; 4] = [
    texture_name_as_unit::check,
    sampler_left_on_unit_zero::check,
    texture_on_wrong_unit::check,
    texture_on_wrong_target::check,
];

fn is_unexplained(draw: &Draw, sampled: &Sampled) -> bool {
    finds_nothing(sampled) && CLOSER.iter().all(|cause| cause(draw, sampled).is_none())
}

fn deleted(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let bind = sampled.bound_at().filter(|_| sampled.uniform.is_some() && is_unexplained(draw, sampled))?;
    let texture = bind.call().object(ObjectKind::Texture)?;
    let deletion = draw.object(ObjectKind::Texture, texture)?.deleted.as_ref()?;
    let (reader, title, unit) = (sampled.reader(), draw.title(ObjectKind::Texture, texture), sampled.unit);
    Some(
        Diagnosis::new(format!("{reader} reads black: {title} was deleted, which left unit {unit} with no texture"))
            .related(bind, "bound here")
            .caused_by(deletion, "deleted here")
            .about(Subject::Object(ObjectKind::Texture, texture))
            .help("keep the texture until its last draw; look for a destructor that runs on a copy"),
    )
}

/// For a program that has one texture for each sampler of this draw, of which one is on no unit.
fn left_out(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let diagnosis = (sampled.bound_at().is_none() && draw.history.is_complete).then(|| empty(draw, sampled))??;
    let objects = draw.objects.visible(draw.history.context);
    let live = objects.filter(|(kind, name, it)| *kind == ObjectKind::Texture && *name != 0 && it.deleted.is_none());
    let all: Vec<_> = live.take(draw.textures().len() + 1).collect();
    let is_read = |name| draw.textures().iter().any(|it| it.texture.name == name);
    let [(_, name, object)] = all.iter().filter(|it| !is_read(it.1)).collect::<Vec<_>>()[..] else { return None };
    let title = draw.title(ObjectKind::Texture, *name);
    let is_meant = all.len() == draw.textures().len() && object.target == sampled.texture.target;
    let filled = object.filled.as_ref().filter(|it| is_meant && it.call().family() != Family::FramebufferTexture)?;
    Some(
        diagnosis
            .note(format!("no sampler of this draw reads {title}"))
            .related(filled, format!("{title} was filled here")),
    )
}

fn empty(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    sampled.uniform.as_ref().filter(|_| is_unexplained(draw, sampled))?;
    let (reader, unit, target) = (sampled.reader(), sampled.unit, name(sampled.texture.target));
    let is_never_bound = sampled.bound_at().is_none() && draw.history.is_complete;
    // A material that lacks one of its maps unbinds that unit, and takes black for it.
    let may_be_optional = sampled.bound_at().is_some() && !draw.textures().iter().all(finds_nothing);
    let diagnosis = incomplete(sampled)?
        .note_if(is_never_bound.then(|| format!("nothing was ever bound to {target} on unit {unit}")))
        .note_if((is_never_bound && unit > 0 && draw.history.set(Setting::ActiveUnit).is_none()).then_some(
            "glActiveTexture never chose another unit, so each glBindTexture replaced the texture on unit 0",
        ))
        .related(sampled.bound_at(), "the last binding there, of texture 0")
        .related(sampled.unit_set_at(), format!("{reader} set to {unit} here"))
        .about(Subject::Call(Family::ActiveTexture))
        .about(Subject::Call(Family::BindTexture))
        .help(format!(
            "call glActiveTexture(GL_TEXTURE0 + {unit}) and glBindTexture({target}, texture) before the draw"
        ));
    let diagnosis = draw.fold_if_none_exists(ObjectKind::Texture, 0, diagnosis);
    Some(if may_be_optional { diagnosis.severity(Severity::Note) } else { diagnosis })
}
