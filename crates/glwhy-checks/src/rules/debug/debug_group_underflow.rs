use crate::rules::prelude::*;

rule! {
    /// `glPopDebugGroup` is called with no group open.
    ///
    /// There are more pops than pushes. Often a branch closes its group early and then falls through to close it again.
    ///
    /// ## Fix
    /// Give each `glPushDebugGroup` exactly one pop, on every path.
    ///
    /// ## Example
    /// ```diff core45
    ///  glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, "shadows");
    ///  glPopDebugGroup();
    /// -glPopDebugGroup();
    /// ```
    /// > glPopDebugGroup has nothing to pop: no debug group is open
    "debug-group-underflow": Error,
    OnFailure(&[Family::PopDebugGroup], &[GL_STACK_UNDERFLOW], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    Some(
        Diagnosis::new(format!("{} has nothing to pop: no debug group is open", failure.call.name()))
            .related(failure.history.last(Family::PopDebugGroup), "the last open group was already closed here")
            .related(failure.history.last(Family::PushDebugGroup), "the last push")
            .help("give each glPushDebugGroup exactly one pop, on every path")
            .about(Subject::Call(Family::PushDebugGroup)),
    )
}
