//! Keeps the X errors of the layer's own requests from the program. Xlib's default handler would end it.
//!
//! No lock is held over a request. With the display locked, a driver's xcb request waits for ever on another thread's.

use glwhy_layer::fork::lock;
use std::sync::Mutex;

type ErrorHandler = Option<unsafe extern "C" fn(usize, *const ErrorEvent) -> i32>;

/// Xlib's `XErrorEvent`.
#[repr(C)]
struct ErrorEvent {
    kind: i32,
    display: usize,
    resource: u64,
    serial: u64,
    code: u8,
    major_opcode: u8,
    minor_opcode: u8,
}

/// The requests of extensions, GLX among them, have major opcodes from here on.
const FIRST_EXTENSION: u8 = 128;
/// GLX's VendorPrivateWithReply, GetDrawableAttributes and CreateContextAttribsARB.
const OWN_MINOR_OPCODES: [u8; 3] = [17, 29, 34];

struct Open {
    display: usize,
    thread: libc::pthread_t,
    has_caught: bool,
}

/// Xlib has one handler for the whole process, so the first trap sets it and the last puts the program's back.
pub struct Traps {
    open: Vec<Open>,
    previous: usize,
}

pub static TRAPS: Mutex<Traps> = Mutex::new(Traps { open: Vec::new(), previous: 0 });

fn this_thread() -> libc::pthread_t {
    // SAFETY: it has no conditions.
    unsafe { libc::pthread_self() }
}

/// Drops the errors of this thread's GLX requests to one display. Other errors still reach the program's handler.
///
/// Dropping the trap, also by a panic or a C++ exception, gives the program its handler back.
pub struct ErrorTrap {
    display: usize,
    sync: unsafe extern "C" fn(usize, i32) -> i32,
    set_handler: unsafe extern "C" fn(usize) -> usize,
}

impl ErrorTrap {
    /// Uses the Xlib of the library that holds `anchor`.
    ///
    /// # Safety
    /// `display` must be an open display, and stay open while the trap lives.
    pub unsafe fn set(anchor: usize, display: usize) -> Option<Self> {
        // SAFETY: these are Xlib's signatures, and the caller vouches for the display.
        unsafe {
            // All that can fail comes before anything has changed.
            let sync = sibling!(anchor, c"XSync": fn(usize, i32) -> i32)?;
            let set_handler = sibling!(anchor, c"XSetErrorHandler": fn(usize) -> usize)?;
            sync(display, 0);
            let mut traps = lock(&TRAPS);
            traps.open.push(Open { display, thread: this_thread(), has_caught: false });
            let previous = set_handler(own_handler());
            // Another trap may be open, or a thread that saved our handler may have put it back since.
            if previous != own_handler() {
                traps.previous = previous;
            }
            Some(Self { display, sync, set_handler })
        }
    }

    /// Makes the requests, and ends the trap. `None` if one of them caused an error.
    pub fn around<R>(self, requests: impl FnOnce() -> R) -> Option<R> {
        let result = requests();
        // SAFETY: the display is open.
        unsafe { (self.sync)(self.display, 0) };
        let has_caught = lock(&TRAPS).open.iter().any(|it| it.thread == this_thread() && it.has_caught);
        (!has_caught).then_some(result)
    }
}

impl Drop for ErrorTrap {
    fn drop(&mut self) {
        // SAFETY: the display is open, and each handler is one that Xlib gave.
        unsafe {
            if std::thread::panicking() {
                (self.sync)(self.display, 0);
            }
            let mut traps = lock(&TRAPS);
            traps.open.retain(|it| it.thread != this_thread());
            let replaced = traps.open.is_empty().then(|| (self.set_handler)(traps.previous));
            // A handler that another thread has set meanwhile stays.
            if let Some(newer) = replaced.filter(|&it| it != own_handler()) {
                (self.set_handler)(newer);
            }
        }
    }
}

fn own_handler() -> usize {
    handler as *const () as usize
}

unsafe extern "C" fn handler(display: usize, event: *const ErrorEvent) -> i32 {
    // SAFETY: Xlib passes an error event.
    let (major, minor) = unsafe { ((*event).major_opcode, (*event).minor_opcode) };
    let mut traps = lock(&TRAPS);
    // Whichever thread next reads from the connection gets the error.
    let is_own = |it: &&mut Open| {
        it.display == display
            && major >= FIRST_EXTENSION
            && (it.thread == this_thread() || OWN_MINOR_OPCODES.contains(&minor))
    };
    if traps.open.iter_mut().filter(is_own).map(|it| it.has_caught = true).count() > 0 {
        return 0;
    }
    let previous = traps.previous;
    drop(traps);
    // SAFETY: this is the handler that XSetErrorHandler returned.
    unsafe { std::mem::transmute::<usize, ErrorHandler>(previous).map_or(0, |previous| previous(display, event)) }
}
