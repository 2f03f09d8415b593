use crate::rules::prelude::*;

rule! {
    /// A call that is not per-vertex is made between `glBegin` and `glEnd`.
    ///
    /// Only vertices and their attributes, materials and display lists are allowed there. Anything else is ignored,
    /// `glGetError` too. If `glEnd` is missing, every later call fails in this way.
    ///
    /// ## Fix
    /// Move the call to before `glBegin`. To change a texture or a matrix between shapes, end one and begin another.
    ///
    /// ## Example
    /// ```diff compat21
    /// +glPointSize(4.0f);
    ///  glBegin(GL_POINTS);
    /// -glPointSize(4.0f);
    ///  glVertex2f(0.0f, 0.0f);
    ///  glEnd();
    /// ```
    /// > glPointSize is called between glBegin and glEnd, where only per-vertex calls are allowed
    ///
    /// ```diff compat21
    ///  glBegin(GL_POINTS);
    ///  glVertex2f(0.0f, 0.0f);
    /// +glEnd();
    ///  glBegin(GL_POINTS);
    ///  glVertex2f(0.5f, 0.0f);
    ///  glEnd();
    /// ```
    /// > glBegin is called again before glEnd has closed the last one
    "call-inside-begin-end": Error,
    OnFailure(&[], &[GL_INVALID_OPERATION], check),
}

fn is_allowed_inside(family: Family) -> bool {
    use Family::*;
    matches!(
        family,
        End | Vertex
            | Color
            | SecondaryColor
            | Index
            | Normal
            | TexCoord
            | MultiTexCoord
            | FogCoord
            | VertexAttrib
            | EvalCoord
            | EvalPoint
            | ArrayElement
            | Material
            | EdgeFlag
            | CallList
            | CallLists
    )
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let begin = failure.history.open_begin.as_ref().filter(|_| !is_allowed_inside(call.family()))?;
    let is_stale = begin.frame < failure.history.frame;
    let (message, help) = match call.family() {
        Family::Begin => {
            ("glBegin is called again before glEnd has closed the last one".to_owned(), "add the missing glEnd")
        }
        _ => (
            format!("{} is called between glBegin and glEnd, where only per-vertex calls are allowed", call.name()),
            if is_stale {
                "add the missing glEnd"
            } else {
                "move it to before glBegin or after glEnd, or add a missing glEnd"
            },
        ),
    };
    Some(
        Diagnosis::new(message)
            .note_if(is_stale.then(|| format!("the glBegin of frame {} was never ended", begin.frame)))
            .related(begin, "this glBegin is still open")
            .help(help)
            .about(Subject::Topic("open glBegin", begin.order)),
    )
}
