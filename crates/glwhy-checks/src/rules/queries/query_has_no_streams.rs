use crate::rules::bounds::*;
use crate::rules::prelude::*;

rule! {
    /// An indexed query call gives an index other than 0 for a target that has only one.
    ///
    /// The index chooses a geometry shader's vertex stream. Only the targets that count primitives of a stream, or
    /// watch one for overflow, take it.
    ///
    /// ## Fix
    /// Pass 0, or call the form without an index.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint query;
    ///  glGenQueries(1, &query);
    /// -glBeginQueryIndexed(GL_SAMPLES_PASSED, 1, query);
    /// +glBeginQuery(GL_SAMPLES_PASSED, query);
    /// ```
    /// > `index` is 1 in glBeginQueryIndexed, but for GL_SAMPLES_PASSED it must be 0
    "query-has-no-streams": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], |failure| explain(failure, ROWS)),
}

const INDEXED: &[Family] = &[Family::BeginQuery, Family::EndQuery, Family::GetQueryIndexediv];
const PER_STREAM: [u32; 3] =
    [GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW];

rows! {
    argument(INDEXED, &[Arg::Index], Fixed("0", |it| it == 0.0))
        .when(Arg::Target, |target| !PER_STREAM.contains(&target))
        .note("the index chooses a vertex stream, and this target does not count by stream")
        .help("pass 0"),
}
