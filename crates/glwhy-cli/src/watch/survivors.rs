//! Which of the processes that the program has left running are worth waiting for.
//!
//! A launcher's child may take any time before its first GL call, and a daemon may never end.

use super::channel::Inbox;
use crate::system::family::Family;
use crate::system::processes;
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
        return Verdict::Wait(format!("process {}", process.id.unwrap_or(process.own_id)));
    }
    // A launcher that has succeeded, with no GL call so far, has left the real program behind.
    let is_launch = family.status.is_some_and(|status| status.success())
        && !inbox.processes.iter().any(|process| process.has_called_gl());
    let mut doubtful = Vec::new();
    for member in family.members() {
        let id = member.id;
        let executable = processes::executable(id);
        let is_gl_program = inbox.running().any(|process| process.id == Some(id))
            || (executable.is_some() && inbox.processes.iter().any(|process| process.executable == executable));
        let is_attached = processes::is_attached(&member);
        let name = format!("process {id} ({})", member.name);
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
