use super::active::{OCCLUSION, subject, target_of};
use crate::rules::prelude::*;

rule! {
    /// A query object is used for another kind of query than the one it was made for.
    ///
    /// A query keeps the target that it is first used with. Conditional rendering takes only a query that counts
    /// samples or watches for a feedback overflow.
    ///
    /// ## Fix
    /// Make one query object for each target.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint queries[2];
    ///  glGenQueries(2, queries);
    ///  glQueryCounter(queries[0], GL_TIMESTAMP);
    /// -glBeginQuery(GL_SAMPLES_PASSED, queries[0]);
    /// +glBeginQuery(GL_SAMPLES_PASSED, queries[1]);
    ///  glEndQuery(GL_SAMPLES_PASSED);
    /// ```
    /// > glBeginQuery cannot use query 1 for GL_SAMPLES_PASSED: it is a GL_TIMESTAMP query
    "query-target-mismatch": Error,
    OnFailure(
        &[Family::BeginQuery, Family::QueryCounter, Family::BeginConditionalRender],
        &[GL_INVALID_OPERATION],
        check,
    ),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (query, wanted) = (call.uint(Arg::Id)?, call.uint(Arg::Target));
    let actual = target_of(failure, query)?;
    let can_decide = OCCLUSION.contains(&actual)
        || matches!(actual, GL_TRANSFORM_FEEDBACK_OVERFLOW | GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW);
    let (purpose, help) = match wanted {
        Some(wanted) if wanted != actual => (name(wanted).to_string(), "make one query object for each target"),
        None if !can_decide => ("conditional rendering".to_owned(), "pass a GL_ANY_SAMPLES_PASSED query"),
        _ => return None,
    };
    let title = failure.title(ObjectKind::Query, query);
    let born = failure.object(ObjectKind::Query, query).and_then(|object| object.born.as_ref());
    Some(
        Diagnosis::new(format!("{} cannot use {title} for {purpose}: it is a {} query", call.name(), name(actual)))
            .note("a query keeps the target that it was first used with")
            .related(born, "first used here")
            .help(help)
            .about(subject(wanted.unwrap_or(0))),
    )
}
