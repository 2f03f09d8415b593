use crate::rules::prelude::*;

rule! {
    /// A program has no uniform at the location that a call gives.
    ///
    /// A location comes from `glGetUniformLocation` or from `layout(location = ...)`. It is not the order of
    /// declaration, an attribute's location, a block's index or a binding. `glUniform*` ignores -1; `glGetUniform*`
    /// does not.
    ///
    /// ## Fix
    /// Pass what `glGetUniformLocation` returns for this program.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use(VERTEX, TINTED);
    /// -glUniform4f(3, 1, 0.5, 0, 1);
    /// +glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    /// ```
    /// > has no uniform at location 3
    "unknown-uniform-location": Error,
    OnFailure(&[Family::Uniform, Family::GetUniform], &[GL_INVALID_OPERATION], check),
}

/// More uniforms than this are not listed.
const MOST_LISTED: usize = 8;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (program, location) = (failure.program_of(&failure.call)?, failure.call.int(Arg::Location)? as i32);
    if program.floats(location).is_some() || (location == -1 && failure.call.family() == Family::Uniform) {
        return None;
    }
    let known: Vec<_> = program.all_uniforms().map(|it| format!("{it} at {}", it.variable.location)).collect();
    let has = match known.len() {
        0 => "it has no active uniforms outside blocks".to_owned(),
        1..=MOST_LISTED => format!("it has {}", listed(known, "and")),
        count => format!("it has {count} active uniforms"),
    };
    let mut diagnosis = Diagnosis::new(format!("{program} has no uniform at location {location}"))
        .note(has)
        .about(Subject::Call(Family::UseProgram))
        .help("pass what glGetUniformLocation returns for this program");
    for family in [Family::GetUniformLocation, Family::GetAttribLocation, Family::GetUniformBlockIndex] {
        if let Some(lookup) = program.lookups(family).filter(|it| it.value == location).max_by_key(|it| it.past.order) {
            let message = format!("{} returned {location} for `{}` here", lookup.past.func, lookup.name);
            diagnosis = diagnosis.related(&lookup.past, message);
        }
    }
    let chosen = failure.history.set(Setting::Program).filter(|_| failure.call.position(Arg::Program).is_none());
    Some(diagnosis.related(chosen, format!("{program} put in use here")))
}
