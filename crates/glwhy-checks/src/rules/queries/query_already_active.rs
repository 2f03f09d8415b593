use super::active::{occupant, subject};
use crate::rules::prelude::*;

rule! {
    /// A query is begun while another of its kind is still running.
    ///
    /// Queries do not nest: each target runs one at a time, and the three occlusion targets count as one. The inner
    /// `glEndQuery` then ends the outer query.
    ///
    /// ## Fix
    /// End the first query before beginning the next. To time nested work, take a `GL_TIMESTAMP` at each end with
    /// `glQueryCounter`, and subtract.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint timers[2];
    ///  glGenQueries(2, timers);
    ///  glBeginQuery(GL_TIME_ELAPSED, timers[0]);
    /// +glEndQuery(GL_TIME_ELAPSED);
    ///  glBeginQuery(GL_TIME_ELAPSED, timers[1]);
    ///  glEndQuery(GL_TIME_ELAPSED);
    /// -glEndQuery(GL_TIME_ELAPSED);
    /// ```
    /// > glBeginQuery cannot begin query 2: query 1 is already active on GL_TIME_ELAPSED
    "query-already-active": Error,
    OnFailure(&[Family::BeginQuery], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (target, query) = (call.uint(Arg::Target)?, call.uint(Arg::Id)?);
    let (active, its_target) = occupant(failure, target, call.uint(Arg::Index).unwrap_or(0))?;
    let [wanted, active] = [query, active].map(|query| failure.title(ObjectKind::Query, query));
    let help = match target {
        GL_TIME_ELAPSED => "end that query first, or time nested work with glQueryCounter and GL_TIMESTAMP",
        _ => "end that query first",
    };
    let rule = match its_target == target {
        true => "queries do not nest: a target runs one at a time",
        false => "only one occlusion query can run at a time, whatever its target",
    };
    Some(
        Diagnosis::new(format!(
            "{} cannot begin {wanted}: {active} is already active on {}",
            call.name(),
            name(its_target)
        ))
        .note(rule)
        .related(failure.history.set(Setting::Query(its_target)), format!("{active} was begun here, and not ended"))
        .help(help)
        .about(subject(target))
        .about(Subject::Object(ObjectKind::Query, query)),
    )
}
