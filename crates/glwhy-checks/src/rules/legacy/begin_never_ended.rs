use crate::rules::prelude::*;

rule! {
    /// A frame ends while a `glBegin` is still open.
    ///
    /// The shape is not finished, and almost every later call fails until `glEnd` comes. In C, `glEnd;` without its
    /// brackets compiles and does nothing.
    ///
    /// ## Fix
    /// Call `glEnd()` after the last vertex.
    ///
    /// ## Example
    /// ```diff compat21
    ///  EACH_FRAME {
    ///      glBegin(GL_POINTS);
    ///      glVertex2f(0.0f, 0.0f);
    /// +    glEnd();
    ///  }
    /// ```
    /// > this glBegin is never ended: the frame is shown with no glEnd
    "begin-never-ended": Error,
    OnFrame(check),
}

fn check(view: &View) -> Vec<Diagnosis> {
    let diagnosis = |begin: &Past| {
        Diagnosis::new("this glBegin is never ended: the frame is shown with no glEnd")
            .note("until glEnd, every call that is not per-vertex fails")
            .at(begin)
            .help("call glEnd() after the last vertex")
            .about(Subject::Topic("open glBegin", begin.order))
    };
    view.history.open_begin.iter().map(diagnosis).collect()
}
