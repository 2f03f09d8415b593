//! What can be learnt of a process from outside.

use super::procfs::{self, Entry};
use super::signals;
use glwhy_protocol::{PRELOAD_NAME, RUN_FOLDER_VARIABLE, channel};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

pub use procfs::executable;

/// Leads to a process that has joined the channel.
pub struct Handle {
    /// Its id as it knows it, and the namespace in which that holds.
    own_id: (i32, u64),
    /// The ids that it may have here: one, unless it is in a sandbox. `None` if there is no telling.
    ids: Option<Vec<i32>>,
    /// Through it, Linux 6.15 and later tell how a process ended, whoever its parent is.
    descriptor: Option<OwnedFd>,
}

impl Handle {
    /// From what the process has said of itself.
    pub fn open(own_id: i32, identity: u64) -> Self {
        let ids = procfs::ids_here(own_id, identity);
        Self { own_id: (own_id, identity), descriptor: only(&ids).and_then(descriptor), ids }
    }

    /// As glwhy sees it.
    pub fn id(&self) -> Option<i32> {
        only(&self.ids)
    }

    /// A later process with the same id shows that this one has called exec, or has ended.
    pub fn is_replaced_by(&self, later: &Self) -> bool {
        self.own_id == later.own_id && self.own_id.1 != 0
    }

    pub fn has_ended(&self) -> bool {
        self.ids.as_ref().is_some_and(|ids| !ids.iter().any(|&id| signals::exists(id)))
    }

    /// Once it has ended.
    pub fn status(&self) -> Option<ExitStatus> {
        self.descriptor.as_ref().and_then(exit_status)
    }
}

fn only(ids: &Option<Vec<i32>>) -> Option<i32> {
    if let Some(&[id]) = ids.as_deref() { Some(id) } else { None }
}

fn descriptor(id: i32) -> Option<OwnedFd> {
    // SAFETY: `pidfd_open` takes no pointer, and a descriptor that it returns is ours alone.
    unsafe {
        let descriptor = libc::syscall(libc::SYS_pidfd_open, id, 0);
        (descriptor >= 0).then(|| OwnedFd::from_raw_fd(descriptor as i32))
    }
}

fn exit_status(handle: &OwnedFd) -> Option<ExitStatus> {
    // SAFETY: `pidfd_info` is plain data of the size that the request names.
    unsafe {
        let mut info: libc::pidfd_info = std::mem::zeroed();
        info.mask = libc::PIDFD_INFO_EXIT.into();
        let is_known = libc::ioctl(handle.as_raw_fd(), libc::PIDFD_GET_INFO, &mut info) == 0
            && info.mask & u64::from(libc::PIDFD_INFO_EXIT) != 0;
        is_known.then(|| ExitStatus::from_raw(info.exit_code))
    }
}

/// Whether it shares glwhy's session and output. A daemon lets go of both.
pub fn is_attached(member: &Entry) -> bool {
    // SAFETY: the call takes no pointer.
    member.session == unsafe { libc::getsid(0) } && procfs::shares_output(member.id)
}

/// Why [`is_unwatched`] may hold.
pub const WHY_UNWATCHED: &str =
    "it is 32-bit, setuid, setgid, of another user, or started without LD_PRELOAD or the GLWHY_RUN_ variables";

/// Whether the process uses a GL driver, and glwhy is not in it.
///
/// libglvnd loads a vendor's library only when the program opens a display. NVIDIA's also serves Vulkan, without libglvnd.
pub fn is_unwatched(id: i32) -> bool {
    let files = procfs::mapped_files(id);
    let has = |start: &str| files.iter().any(|name| name.starts_with(start));
    // A launcher may pass on LD_PRELOAD alone. The environment is not proof by itself, since a program may overwrite it.
    let is_cut_off = || {
        !has(channel::system::FILE_NAME)
            && procfs::environment_lacks(id, RUN_FOLDER_VARIABLE)
            && procfs::lacks_segment_of_size(id, channel::SIZE)
    };
    has("libGLdispatch.") && (has("libEGL_") || has("libGLX_")) && (!has(PRELOAD_NAME) || is_cut_off())
}
