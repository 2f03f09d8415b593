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
    /// > `index` is 1 in glBeginQueryIndexed, but it must be 0 for GL_SAMPLES_PASSED
    "query-has-no-streams": Error,
    OnFailure(&[Family::BeginQuery, Family::EndQuery, Family::GetQueryIndexediv], &[GL_INVALID_VALUE], check),
}

const PER_STREAM: [u32; 3] =
    [GL_PRIMITIVES_GENERATED, GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TRANSFORM_FEEDBACK_STREAM_OVERFLOW];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (target, index) = (call.uint("target")?, call.uint("index")?);
    (index != 0 && !PER_STREAM.contains(&target)).then(|| {
        Diagnosis::new(format!("`index` is {index} in {}, but it must be 0 for {}", call.name(), name(target)))
            .note("the index chooses a vertex stream, and this target does not count by stream")
            .help("pass 0")
    })
}
