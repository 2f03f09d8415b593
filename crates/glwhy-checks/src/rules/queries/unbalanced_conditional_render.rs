use crate::rules::prelude::*;

rule! {
    /// Conditional rendering is begun while it is active, or ended while it is not.
    ///
    /// It does not nest: one query at a time decides whether draws are skipped.
    ///
    /// ## Fix
    /// Give each `glBeginConditionalRender` one `glEndConditionalRender`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint query;
    ///  glGenQueries(1, &query);
    ///  glBeginQuery(GL_SAMPLES_PASSED, query);
    ///  glEndQuery(GL_SAMPLES_PASSED);
    ///  glBeginConditionalRender(query, GL_QUERY_WAIT);
    /// -glBeginConditionalRender(query, GL_QUERY_WAIT);
    ///  glEndConditionalRender();
    /// ```
    /// > glBeginConditionalRender is called while conditional rendering is already active
    ///
    /// ```diff core33
    /// -glEndConditionalRender();
    ///  glFlush();
    /// ```
    /// > glEndConditionalRender has nothing to end
    "unbalanced-conditional-render": Error,
    OnFailure(PAIR, &[GL_INVALID_OPERATION], check),
}

const PAIR: &[Family] = &[Family::BeginConditionalRender, Family::EndConditionalRender];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (function, last) = (failure.call.name(), failure.history.last_of(PAIR));
    let is_active = last.is_some_and(|past| past.call().family() == Family::BeginConditionalRender);
    let diagnosis = match (failure.call.family(), is_active) {
        (Family::BeginConditionalRender, true) => {
            Diagnosis::new(format!("{function} is called while conditional rendering is already active"))
                .related(last, "begun here, and not ended")
        }
        (Family::EndConditionalRender, false) => {
            Diagnosis::new(format!("{function} has nothing to end: conditional rendering is not active"))
                .related(last, "already ended here")
        }
        _ => return None,
    };
    Some(
        diagnosis
            .help("give each glBeginConditionalRender one glEndConditionalRender; they do not nest")
            .about(Subject::Call(Family::BeginConditionalRender)),
    )
}
