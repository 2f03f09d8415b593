use crate::rules::prelude::*;

rule! {
    /// The graphics card was reset, and the context no longer exists.
    ///
    /// Every later call is ignored. A shader that never ends or a read outside a buffer can cause a reset, and so can
    /// another program or a driver update.
    ///
    /// ## Fix
    /// Destroy the context and every context that shares with it. Then make them and all their objects again.
    "context-lost": Error,
    OnFailure(&[], &[GL_CONTEXT_LOST], |_| Some(diagnosis(None))),
}

/// `status` is what `glGetGraphicsResetStatus` told the program.
pub fn diagnosis(status: Option<u32>) -> Diagnosis {
    let blame = status.map(|status| match status {
        GL_GUILTY_CONTEXT_RESET => "the driver blames this context for the reset",
        GL_INNOCENT_CONTEXT_RESET => "the driver says that this context did not cause the reset",
        _ => "the driver does not know what caused the reset",
    });
    Diagnosis::new("the context was lost in a graphics reset, and must be made again")
        .note("all its objects are gone, and every later call is ignored")
        .note_if(blame)
        .help("destroy the context and those that share with it, then make them and their objects again")
        .about(Subject::Topic("context lost", 0))
}
