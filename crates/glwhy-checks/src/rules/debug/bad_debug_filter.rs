use crate::rules::prelude::*;

rule! {
    /// `glDebugMessageControl` is given ids without an exact source and type, or with a severity.
    ///
    /// An id means something only within one source and one type, and its severity is not part of its identity.
    ///
    /// ## Fix
    /// With a list of ids, name the source and the type, and pass `GL_DONT_CARE` as the severity.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint id = 131185;
    /// -glDebugMessageControl(GL_DONT_CARE, GL_DONT_CARE, GL_DONT_CARE, 1, &id, GL_FALSE);
    /// +glDebugMessageControl(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_OTHER, GL_DONT_CARE, 1, &id, GL_FALSE);
    /// ```
    /// > glDebugMessageControl is given a list of ids, so `source` and `type` cannot be GL_DONT_CARE
    "bad-debug-filter": Error,
    OnFailure(&[Family::DebugMessageControl], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let severity = call.uint(Arg::Severity).filter(|_| call.int(Arg::Count) > Some(0))?;
    let vague = [Arg::Source, Arg::Type].into_iter().filter(|param| call.uint(param) == Some(GL_DONT_CARE));
    let vague = listed(vague.map(|param| format!("`{}`", call.spelling(param))), "and");
    let faults = [
        (!vague.is_empty()).then(|| format!("{vague} cannot be GL_DONT_CARE")),
        (severity != GL_DONT_CARE).then(|| format!("`severity` must be GL_DONT_CARE, not {}", name(severity))),
    ];
    let faults = listed(faults.into_iter().flatten(), "and");
    (!faults.is_empty()).then(|| {
        Diagnosis::new(format!("{} is given a list of ids, so {faults}", call.name()))
            .help("name the source and type of those messages, and pass GL_DONT_CARE as the severity")
    })
}
