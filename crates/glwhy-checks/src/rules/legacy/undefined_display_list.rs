use crate::rules::prelude::*;

rule! {
    /// `glCallList` is given a list that holds nothing: it was deleted, or never recorded.
    ///
    /// GL raises no error and draws nothing. List 0 often stands for "no list", so that is only a note.
    ///
    /// ## Fix
    /// Record the list with `glNewList` once a context is current, and delete it only after its last use.
    ///
    /// ## Example
    /// ```diff compat21
    ///  GLuint square = glGenLists(1);
    ///  glNewList(square, GL_COMPILE);
    ///  glRectf(-0.5f, -0.5f, 0.5f, 0.5f);
    ///  glEndList();
    /// -glDeleteLists(square, 1);
    ///  glCallList(square);
    /// ```
    /// > glCallList draws nothing: display list 1 does not exist
    "undefined-display-list": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let list = draw.call.uint(Arg::List).filter(|_| draw.call.family() == Family::CallList)?;
    if draw.exists(ObjectKind::DisplayList, list)? {
        return None;
    }
    let deleted = draw.history.last(Family::DeleteLists).filter(|past| {
        let (first, range) = (past.call().int_at(0), past.call().int_at(1));
        (first..first + range).contains(&i64::from(list))
    });
    Some(
        Diagnosis::new(format!("glCallList draws nothing: display list {list} does not exist"))
            .related(deleted, "it was deleted here")
            .help("record it with glNewList while this context is current, and delete it only after its last use")
            .severity(if list == 0 { Severity::Note } else { Severity::Warning })
            .certain()
            .provisional(),
    )
}
