use super::names::{Fault, NAME_ERRORS, bad_name, maker};
use crate::rules::prelude::*;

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
    "name-is-zero": Error,
    OnFailure(&[], NAME_ERRORS, check),
    OnFailure(&[Family::Other], NAME_ERRORS, imported),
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
