use super::active::begun;
use crate::rules::prelude::*;

rule! {
    /// A query is read or used again while it is still running.
    ///
    /// A query has no result until `glEndQuery`.
    ///
    /// ## Fix
    /// Call `glEndQuery` first.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint query, samples;
    ///  glGenQueries(1, &query);
    ///  glBeginQuery(GL_SAMPLES_PASSED, query);
    /// +glEndQuery(GL_SAMPLES_PASSED);
    ///  glGetQueryObjectuiv(query, GL_QUERY_RESULT, &samples);
    /// ```
    /// > glGetQueryObjectuiv is given query 1, which is still active: it has not been ended
    "query-still-active": Error,
    OnFailure(USERS, &[GL_INVALID_OPERATION], check),
}

const USERS: &[Family] = &[
    Family::GetQueryObject,
    Family::GetQueryBufferObject,
    Family::BeginQuery,
    Family::QueryCounter,
    Family::BeginConditionalRender,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let query = failure.call.uint(Arg::Id)?;
    let begin = begun(failure, query)?;
    let (title, target) = (failure.title(ObjectKind::Query, query), name(begin.call().uint(Arg::Target)?));
    Some(
        Diagnosis::new(format!(
            "{} is given {title}, which is still active: it has not been ended",
            failure.call.name()
        ))
        .related(begin, format!("begun on {target} here"))
        .help(format!("call glEndQuery({target}) first"))
        .about(Subject::Object(ObjectKind::Query, query)),
    )
}
