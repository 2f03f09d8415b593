use crate::rules::prelude::*;

rule! {
    /// A display list is begun inside another, or ended when none is open.
    ///
    /// Lists are recorded one at a time. One list can call another, which is recorded before or after it.
    ///
    /// ## Fix
    /// Give each `glNewList` one `glEndList`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  GLuint lists = glGenLists(2);
    ///  glNewList(lists, GL_COMPILE);
    /// +glEndList();
    ///  glNewList(lists + 1, GL_COMPILE);
    ///  glEndList();
    /// ```
    /// > glNewList is called while display list 1 is still being recorded
    ///
    /// ```diff compat21
    /// +glNewList(glGenLists(1), GL_COMPILE);
    ///  glEndList();
    /// ```
    /// > glEndList is called without a matching glNewList
    "unbalanced-display-list": Error,
    OnFailure(&[Family::NewList, Family::EndList], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let diagnosis = match (failure.call.family(), failure.uint(GL_LIST_INDEX)?) {
        (Family::EndList, 0) => Diagnosis::new("glEndList is called without a matching glNewList")
            .related(failure.history.last(Family::EndList), "the last list was already ended here"),
        (Family::NewList, open @ 1..) => {
            Diagnosis::new(format!("glNewList is called while display list {open} is still being recorded"))
                .related(&failure.history.open_list, "begun here, and not ended")
        }
        _ => return None,
    };
    Some(diagnosis.help("give each glNewList one glEndList; lists do not nest").about(Subject::Call(Family::NewList)))
}
