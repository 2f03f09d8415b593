use crate::rules::prelude::*;

rule! {
    /// A call that cannot go into a display list is made while one is being recorded.
    ///
    /// Instanced and indirect draws and compute dispatches are refused between `glNewList` and `glEndList`.
    ///
    /// ## Fix
    /// Make the call outside the list.
    ///
    /// ## Example
    /// ```diff compat45
    ///  use_plain();
    ///  triangle();
    /// -glNewList(glGenLists(1), GL_COMPILE);
    ///  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 2);
    /// -glEndList();
    /// ```
    /// > glDrawArraysInstanced cannot be recorded in a display list
    "call-not-recordable": Error,
    OnFailure(&[Family::DrawArrays, Family::DrawElements, Family::DispatchCompute], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (list, function) = (failure.history.open_list.as_ref()?, failure.call.name());
    ["Instanced", "Indirect", "Dispatch"].iter().any(|word| function.contains(word)).then(|| {
        Diagnosis::new(format!("{function} cannot be recorded in a display list"))
            .related(list, "the list was begun here")
            .help("make the call outside glNewList and glEndList")
    })
}
