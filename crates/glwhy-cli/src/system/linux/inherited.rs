//! The state that glwhy was started with, which the program must get unchanged.
//!
//! Before `main`, Rust ignores SIGPIPE and opens `/dev/null` on closed standard descriptors, so this looks earlier.

use libc::c_int;
use std::sync::OnceLock;
use std::{io, mem, ptr};

struct Inherited {
    mask: libc::sigset_t,
    /// The signals whose handling glwhy or Rust changes. Only "ignore" and "default" survive an exec.
    dispositions: [(c_int, libc::sighandler_t); 3],
    is_closed: [bool; 3],
}

static INHERITED: OnceLock<Inherited> = OnceLock::new();

#[used]
#[unsafe(link_section = ".init_array")]
static BEFORE_MAIN: extern "C" fn() = record;

extern "C" fn record() {
    // SAFETY: these calls only read the process's state into plain data.
    INHERITED.get_or_init(|| unsafe {
        let mut mask = mem::zeroed();
        libc::sigprocmask(libc::SIG_BLOCK, ptr::null(), &mut mask);
        let dispositions = [libc::SIGPIPE, libc::SIGCHLD, libc::SIGXFSZ].map(|signal| {
            let mut action: libc::sigaction = mem::zeroed();
            libc::sigaction(signal, ptr::null(), &mut action);
            (signal, action.sa_sigaction)
        });
        Inherited {
            mask,
            dispositions,
            is_closed: [0, 1, 2].map(|descriptor| libc::fcntl(descriptor, libc::F_GETFD) < 0),
        }
    });
}

/// Puts that state back. Runs just before exec.
pub fn restore() -> io::Result<()> {
    let inherited = INHERITED.get().ok_or(io::ErrorKind::Unsupported)?;
    // SAFETY: the values came from the same calls, and no handler is installed.
    unsafe {
        for (signal, disposition) in inherited.dispositions {
            libc::signal(signal, disposition);
        }
        for (descriptor, _) in (0..).zip(inherited.is_closed).filter(|(_, is_closed)| *is_closed) {
            libc::fcntl(descriptor, libc::F_SETFD, libc::FD_CLOEXEC);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &inherited.mask, ptr::null_mut());
    }
    Ok(())
}
