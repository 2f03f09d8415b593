use super::availability::{absence, is_legacy};
use super::enums::{culprit, replacement};
use crate::rules::prelude::*;

rule! {
    /// A call is given an enumerant that this version or profile of GL does not have.
    ///
    /// Headers define the enumerants of every version, so the program compiles. The context decides what is accepted:
    /// a core profile lacks those of the fixed-function pipeline, OpenGL ES lacks many of the desktop's, and an old
    /// version lacks the new ones.
    ///
    /// ## Fix
    /// Use the replacement that the finding names, or ask for a context that has the enumerant.
    ///
    /// ## Example
    /// ```diff core33
    /// -glEnable(GL_TEXTURE_2D);
    ///  glEnable(GL_BLEND);
    /// ```
    /// > glEnable does not take GL_TEXTURE_2D in a core profile: it was removed with the fixed-function pipeline
    ///
    /// ```diff es20
    /// -glEnable(GL_PROGRAM_POINT_SIZE);
    ///  glEnable(GL_BLEND);
    /// ```
    /// > glEnable does not take GL_PROGRAM_POINT_SIZE here
    ///
    /// ```diff core33
    /// -glGetString(GL_EXTENSIONS);
    /// +glGetStringi(GL_EXTENSIONS, 0);
    /// ```
    /// > glGetString does not take GL_EXTENSIONS in a core profile
    "enum-not-in-context": Error,
    OnFailure(&[Family::GetString], &[GL_INVALID_ENUM], extension_string),
    OnFailure(&[], &[GL_INVALID_ENUM], check),
}

fn extension_string(failure: &Failure) -> Option<Diagnosis> {
    (failure.call.uint(Arg::Name)? == GL_EXTENSIONS && failure.profile().is_core()).then(|| {
        Diagnosis::new("glGetString does not take GL_EXTENSIONS in a core profile: that string was removed")
            .note("the call returns NULL")
            .help("call glGetStringi(GL_EXTENSIONS, i) for each i below GL_NUM_EXTENSIONS, or update the loader")
    })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, profile) = (&failure.call, failure.profile());
    let argument = culprit(failure).filter(|argument| argument.is_missing(failure))?;
    let (function, value) = (call.name(), argument.name());
    let names: Vec<_> = argument.choices.names(argument.value).iter().map(|item| item.availability()).collect();
    let is_legacy = argument.choices.is_legacy_only(argument.value) || is_legacy(&names);
    let was_removed = is_legacy || names.iter().all(|it| it.core == 0) && names.iter().any(|it| it.gl != 0);
    let (message, help) = if was_removed && profile.is_core() {
        let why = "it was removed with the fixed-function pipeline";
        let message = format!("{function} does not take {value} in a core profile: {why}");
        (message, "remove it, or ask for a compatibility profile")
    } else if is_legacy && profile.is_es() {
        let why = "it belongs to the legacy fixed-function pipeline";
        (format!("{function} does not take {value} in {profile}: {why}"), "remove it")
    } else {
        let message = format!("{function} does not take {value} here: it {}", absence(profile, &names));
        (message, "check the version and extensions before using it, or ask for a context that has it")
    };
    let accepted = argument.choices.listing(profile, argument.value);
    Some(
        Diagnosis::new(message)
            .note_if(accepted.map(|all| format!("in this context {} can be {all}", argument.role)))
            .help(replacement(call.family(), argument.value).filter(|_| was_removed).unwrap_or(help)),
    )
}
