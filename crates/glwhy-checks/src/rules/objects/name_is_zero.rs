use super::names::{Fault, NAME_ERRORS, bad_name, maker};
use crate::rules::prelude::*;
use crate::state::Reading;

rule! {
    /// A call that needs an object is given the name 0.
    ///
    /// GL never gives out 0 as a name. A 0 is a variable that nothing has been stored in yet, or what a function
    /// returned when it failed to make the object.
    ///
    /// ## Fix
    /// Make the object first, and check that its name reaches this call. Look for a local variable that hides the
    /// real one, and for an object that is used before its set-up code has run.
    ///
    /// ## Example
    /// ```diff core33
    /// -GLuint drawing = 0;
    /// +GLuint drawing = program(VERTEX, FRAGMENT);
    ///  glLinkProgram(drawing);
    /// ```
    /// > `program` is 0 in glLinkProgram, and 0 is never the name of a program
    ///
    /// ```diff core33
    ///  GLuint textures[2] = {0}, colours[2] = {0xFF0000FF, 0xFF00FF00};
    /// +glGenTextures(2, textures);
    ///  for (int i = 0; i < 2; i++) {
    ///      glBindTexture(GL_TEXTURE_2D, textures[i]);
    ///      glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &colours[i]);
    ///  }
    ///  use_textured();
    ///  triangle();
    ///  glBindTexture(GL_TEXTURE_2D, textures[0]);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > glBindTexture is given the name 0, so two uploads went to the default texture
    "name-is-zero": Error,
    OnFailure(&[], NAME_ERRORS, check),
    OnFailure(&[Family::Other], NAME_ERRORS, imported),
    OnDraw(default_texture),
}

/// GL takes 0 for a texture, and all such are the same one.
fn default_texture(draw: &Draw) -> Option<Diagnosis> {
    let redone = draw.object(ObjectKind::Texture, 0)?.redone.as_deref().filter(|it| !it.is_after_draw)?;
    let pixels = |past: &Past| past.call().pointer([Arg::Pixels, Arg::Data]).filter(|&pixels| pixels != 0);
    pixels(&redone.earlier).and(pixels(&redone.later))?;
    let sampled = draw.textures().iter().find(|it| {
        it.texture.name == 0 && redone.part == Part::Image(it.texture.target, 0) && it.reading() >= Reading::Likely
    })?;
    // A name that is waiting for its image shows that a bind is missing, which is another mistake.
    let misdirected = draw.set_up_twice(ObjectKind::Texture, 0).filter(|it| it.meant.is_none())?;
    let bind = sampled.bound_at().filter(|bind| bind.call().object(ObjectKind::Texture) == Some(0))?;
    let message = format!(
        "{} is given the name 0, so two uploads went to the default texture, and {} reads only the later",
        bind.func,
        sampled.reader()
    );
    let diagnosis =
        misdirected.blame(Diagnosis::new(message)).related(bind, "this is given 0").tried(Trial::of_sampler(sampled));
    Some(diagnosis.help("call glGenTextures to set each variable before it is bound").severity(Severity::Warning))
}

/// The objects of `GL_EXT_memory_object` and `GL_EXT_semaphore`, which history does not follow.
fn imported(failure: &Failure) -> Option<Diagnosis> {
    let kinds = [
        (Arg::Memory, "memory object", Func::CreateMemoryObjectsEXT),
        (Arg::Semaphore, "semaphore", Func::GenSemaphoresEXT),
    ];
    let (param, kind, maker) = kinds.into_iter().find(|(param, ..)| failure.call.uint(param) == Some(0))?;
    let param = failure.call.spelling(param);
    let message = format!("`{param}` is 0 in {}, and 0 is never the name of a {kind}", failure.call.name());
    Some(Diagnosis::new(message).help(format!("pass a name from {maker}")))
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::Zero) = bad_name(failure)? else { return None };
    let (kind, maker) = (named.kind, maker(named.kind));
    let none_yet = failure.history.is_complete
        && !failure.objects.has_forgotten
        && failure.objects.visible(failure.history.context).all(|(of, name, _)| of != kind || name == 0);
    let message = format!("{} is 0 in {}, and 0 is never the name of a {kind}", named.role, failure.call.name());
    Some(
        named
            .diagnosis(message)
            .note_if(none_yet.then(|| format!("no {kind} has been created yet")))
            .help(format!("pass a name from {maker}, and check that the variable is set before this call")),
    )
}
