//! Which of the processes that the program has left running are worth waiting for.
//!
//! A launcher's child may take any time before its first GL call, and a daemon may never end.

use super::channel::Inbox;
use super::family::Family;
use super::procfs::{self, Entry};
use std::time::Duration;

/// For a process that shows only one of the two signs below.
const DOUBTFUL_WAIT: Duration = Duration::from_secs(10);

pub enum Verdict {
    /// Wait for this process, which is named.
    Wait(String),
    /// The run is over. These processes may yet use GL.
    Leave(Vec<String>),
}

/// `waited` is the time since the program, or the last process that used GL, ended.
pub fn judge(family: &Family, inbox: &Inbox, waited: Duration) -> Verdict {
    if let Some(process) = inbox.running().find(|process| process.has_called_gl()) {
        return Verdict::Wait(format!("process {}", process.id().unwrap_or(process.own_id.0)));
    }
    // A launcher that has succeeded, with no GL call so far, has left the real program behind.
    let is_launch = family.status.is_some_and(|status| status.success())
        && !inbox.processes.iter().any(|process| process.has_called_gl());
    // SAFETY: the call takes no pointer.
    let session = unsafe { libc::getsid(0) };
    let mut doubtful = Vec::new();
    for Entry { id, name, session: its_session, .. } in family.members() {
        let executable = procfs::executable(id);
        let is_gl_program = inbox.running().any(|process| process.id() == Some(id))
            || (executable.is_some() && inbox.processes.iter().any(|process| process.executable == executable));
        // A daemon lets go of both.
        let is_attached = its_session == session && procfs::shares_output(id);
        let name = format!("process {id} ({name})");
        if is_launch || (is_gl_program && is_attached) {
            return Verdict::Wait(name);
        } else if is_gl_program || is_attached {
            doubtful.push(name);
        }
    }
    match doubtful.first() {
        Some(name) if waited < DOUBTFUL_WAIT => Verdict::Wait(name.clone()),
        _ => Verdict::Leave(doubtful),
    }
}
