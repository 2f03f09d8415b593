use crate::rules::prelude::*;

rule! {
    /// `glVertex` is called with no `glBegin` open.
    ///
    /// GL raises no error, and the result is undefined. Most drivers drop the vertex, so nothing is drawn.
    ///
    /// ## Fix
    /// Put the vertices between `glBegin` and `glEnd`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  EACH_FRAME {
    /// +    glBegin(GL_POINTS);
    ///      glVertex2f(0.0f, 0.0f);
    /// +    glEnd();
    ///  }
    /// ```
    /// > glVertex2f is called outside glBegin and glEnd, so it draws nothing
    "vertex-outside-begin-end": Error,
    OnSuccess(&[Family::Vertex], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    let history = success.history;
    // A display list may have left a glBegin open.
    let may_be_inside = history.open_begin.is_some() || history.last(Family::NewList).is_some() || !history.is_complete;
    (!may_be_inside).then(|| {
        Diagnosis::new(format!("{} is called outside glBegin and glEnd, so it draws nothing", success.call.name()))
            .related(history.last(Family::End), "the last primitive was ended here")
            .help("put the vertices between glBegin and glEnd")
            .about(Subject::Call(Family::Begin))
            .about(Subject::Topic("glBegin", 0))
    })
}
