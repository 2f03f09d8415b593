use super::active::{running, subject};
use crate::history::Assignment;
use crate::rules::prelude::*;

rule! {
    /// `glEndQuery` is called for a target on which no query is running.
    ///
    /// The query was never begun, was begun on another target, or has already been ended.
    ///
    /// ## Fix
    /// Give each `glBeginQuery` one `glEndQuery` with the same target.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint query;
    ///  glGenQueries(1, &query);
    ///  glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    /// -glEndQuery(GL_SAMPLES_PASSED);
    /// +glEndQuery(GL_ANY_SAMPLES_PASSED);
    /// ```
    /// > glEndQuery has nothing to end: no query is active on GL_SAMPLES_PASSED
    "query-not-begun": Error,
    OnFailure(&[Family::EndQuery], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (target, index) = (call.uint(Arg::Target)?, call.uint(Arg::Index).unwrap_or(0));
    if running(failure, target, index).is_some() {
        return None;
    }
    let diagnosis =
        Diagnosis::new(format!("{} has nothing to end: no query is active on {}", call.name(), name(target)))
            .help("give each glBeginQuery one glEndQuery with the same target")
            .about(subject(target))
            .about(Subject::Call(Family::BeginQuery));
    let elsewhere = failure.history.settings.iter().filter_map(|(setting, Assignment { past, .. })| match setting {
        Setting::Query(other) if other != target => running(failure, other, 0).map(|_| other).zip(past.as_ref()),
        _ => None,
    });
    let ended = failure.history.last(Family::EndQuery).filter(|past| past.call().uint(Arg::Target) == Some(target));
    Some(match elsewhere.max_by_key(|(_, past)| past.order) {
        Some((other, past)) => diagnosis
            .note(format!("a query is active on a different target, {}", name(other)))
            .related(past, "that query was begun here"),
        None => diagnosis.related(ended, "the last query on this target was already ended here"),
    })
}
