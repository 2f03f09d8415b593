use super::names::{Fault, NAME_ERRORS, Named, bad_name, maker};
use crate::rules::prelude::*;
use ObjectKind as O;
use glwhy_gl::registry::EnumName;

rule! {
    /// A call is given a name that no object of that kind has.
    ///
    /// Names come from `glGen*` and `glCreate*`, and each kind of object counts from 1 on its own. So the name of a
    /// texture means nothing as that of a framebuffer. Old GL let a program pick its own names; a core profile does not.
    ///
    /// ## Fix
    /// Check that the variable was set, and that it came from the function that makes this kind of object.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint array = 7;
    /// +glGenVertexArrays(1, &array);
    ///  glBindVertexArray(array);
    /// ```
    /// > glBindVertexArray is given 7 as `array`, but no vertex array has that name
    ///
    /// ```diff core33
    ///  GLuint array;
    /// -glGenBuffers(1, &array);
    /// +glGenVertexArrays(1, &array);
    ///  glBindVertexArray(array);
    /// ```
    /// > glBindVertexArray is given 1 as `array`, but no vertex array has that name
    "name-never-made": Error,
    OnFailure(&[], NAME_ERRORS, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (named, Fault::NeverMade) = bad_name(failure)? else { return None };
    let (call, kind, maker) = (&failure.call, named.kind, maker(named.kind));
    let given = match kind {
        O::Sync => call.pointer([Arg::Sync, Arg::Ptr]).map(|address| format!("{address:#x}"))?,
        _ if named.name == u32::MAX => "-1".to_owned(),
        _ => named.name.to_string(),
    };
    let mut diagnosis =
        named.diagnosis(format!("{} is given {given} as {}, but no {kind} has that name", call.name(), named.role));
    if failure.history.is_complete {
        diagnosis = diagnosis.note(format!("it was never generated: no call such as {maker} has returned {given}"));
    }
    if let Some(constant) = EnumName::new(named.name, None).known().filter(|_| named.name >= GL_TEXTURE_1D) {
        diagnosis = diagnosis.note(format!("{given} is the value of {constant}"));
    }
    if let Some((other, made)) = namesake(failure, &named) {
        diagnosis = diagnosis
            .note(format!("{given} is the name of a {other}, from {}, which is another kind of object", made.func))
            .related(made, format!("{other} {given} was made here"));
    }
    Some(diagnosis.help(format!("pass a name that {maker} gave, and check that the variable is set before this call")))
}

/// The object of another kind that has this name: one never yet bound, or else one of a kind that is often mixed up
/// with the wanted one.
fn namesake<'a>(failure: &Failure<'a>, named: &Named) -> Option<(ObjectKind, &'a Past)> {
    let alike: &[ObjectKind] = match named.kind {
        O::Buffer => &[O::VertexArray, O::Texture],
        O::VertexArray => &[O::Buffer],
        O::Texture => &[O::Renderbuffer, O::Framebuffer, O::Sampler],
        O::Renderbuffer => &[O::Texture, O::Framebuffer],
        O::Framebuffer => &[O::Texture, O::Renderbuffer],
        O::Sampler => &[O::Texture],
        O::ProgramPipeline => &[O::Program],
        O::Program => &[O::ProgramPipeline],
        _ => &[],
    };
    let live = failure.objects.visible(failure.history.context).filter(|&(kind, name, object)| {
        name == named.name && object.deleted.is_none() && (object.born.is_none() || alike.contains(&kind))
    });
    let made = live.filter_map(|(kind, _, object)| Some((kind, object.made.as_ref()?, object.born.is_none())));
    made.max_by_key(|&(_, made, is_unused)| (is_unused, made.order)).map(|(kind, made, _)| (kind, made))
}
