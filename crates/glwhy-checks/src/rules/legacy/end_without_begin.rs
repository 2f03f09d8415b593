use crate::rules::prelude::*;

rule! {
    /// `glEnd` is called with no `glBegin` open.
    ///
    /// Either it is called twice, or the `glBegin` is missing. If the `glBegin` failed, that failure is the finding.
    ///
    /// ## Fix
    /// Give each `glBegin` exactly one `glEnd`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glBegin(GL_POINTS);
    ///  glVertex2f(0.0f, 0.0f);
    ///  glEnd();
    /// -glEnd();
    /// ```
    /// > glEnd is called without a matching glBegin
    "end-without-begin": Error,
    OnFailure(&[Family::End], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    failure.history.open_begin.is_none().then(|| {
        Diagnosis::new("glEnd is called without a matching glBegin")
            .related(failure.history.last(Family::End), "the last primitive was already ended here")
            .help("give each glBegin exactly one glEnd")
            .about(Subject::Call(Family::Begin))
            .about(Subject::Topic("glBegin", 0))
    })
}
