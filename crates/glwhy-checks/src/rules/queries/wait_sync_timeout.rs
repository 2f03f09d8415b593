use crate::rules::bounds::*;
use crate::rules::prelude::*;

rule! {
    /// `glWaitSync` is given a timeout.
    ///
    /// It makes the GPU wait, not the program, and takes only `GL_TIMEOUT_IGNORED`. `glClientWaitSync` is the one that
    /// blocks the program for a time.
    ///
    /// ## Fix
    /// Pass `GL_TIMEOUT_IGNORED`, or call `glClientWaitSync`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLsync fence = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    /// -glWaitSync(fence, 0, 1000);
    /// +glWaitSync(fence, 0, GL_TIMEOUT_IGNORED);
    /// ```
    /// > `timeout` is 1000 in glWaitSync, but it must be GL_TIMEOUT_IGNORED
    "wait-sync-timeout": Error,
    OnFailure(&[], &[GL_INVALID_VALUE], |failure| explain(failure, ROWS)),
}

rows! {
    // Read as a signed number, GL_TIMEOUT_IGNORED is -1.
    argument(&[Family::WaitSync], &[Arg::Timeout], Fixed("GL_TIMEOUT_IGNORED", |it| it == -1.0))
        .when(Arg::Flags, |flags| flags == 0)
        .help("pass GL_TIMEOUT_IGNORED; to make the program itself wait, call glClientWaitSync"),
}
