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
    OnFailure(&[Family::WaitSync], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let timeout = call.int("timeout")? as u64;
    (timeout != u64::MAX && call.uint("flags")? == 0).then(|| {
        Diagnosis::new(format!("`timeout` is {timeout} in {}, but it must be GL_TIMEOUT_IGNORED", call.name()))
            .help("pass GL_TIMEOUT_IGNORED; to make the program itself wait, call glClientWaitSync")
    })
}
