//! Keeps the X errors of the layer's own requests from the program. Xlib's default handler would end it.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard};

type ErrorHandler = Option<unsafe extern "C" fn(usize, usize) -> i32>;

/// Xlib has one handler for the whole process.
pub static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());
static DISPLAY: AtomicUsize = AtomicUsize::new(0);
static PREVIOUS: AtomicUsize = AtomicUsize::new(0);
static ERRORS: AtomicUsize = AtomicUsize::new(0);

/// Drops the errors of one display. Errors on other displays still reach the program's handler.
///
/// Dropping the trap, also by a panic or a C++ exception, gives the program its handler and its display back.
pub struct ErrorTrap {
    display: usize,
    sync: unsafe extern "C" fn(usize, i32) -> i32,
    set_handler: unsafe extern "C" fn(usize) -> usize,
    unlock: unsafe extern "C" fn(usize),
    _turn: MutexGuard<'static, ()>,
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
            let unlock = sibling!(anchor, c"XUnlockDisplay": fn(usize) -> ())?;
            // The display's lock keeps other threads' errors out. It comes first, since the program may hold it already.
            sibling!(anchor, c"XLockDisplay"(display => usize) -> ())?;
            let _turn = glwhy_layer::fork::lock(&ONE_AT_A_TIME);
            sync(display, 0);
            DISPLAY.store(display, SeqCst);
            ERRORS.store(0, SeqCst);
            let own = handler as *const () as usize;
            let previous = set_handler(own);
            // A thread that saved the handler in between may have put it back since.
            if previous != own {
                PREVIOUS.store(previous, SeqCst);
            }
            Some(Self { display, sync, set_handler, unlock, _turn })
        }
    }

    /// Makes the requests, and ends the trap. `None` if one of them caused an error.
    pub fn around<R>(self, requests: impl FnOnce() -> R) -> Option<R> {
        let result = requests();
        // SAFETY: the display is open.
        unsafe { (self.sync)(self.display, 0) };
        (ERRORS.load(SeqCst) == 0).then_some(result)
    }
}

impl Drop for ErrorTrap {
    fn drop(&mut self) {
        // SAFETY: the display is open and locked by this thread, and the handler is the one that Xlib gave.
        unsafe {
            if std::thread::panicking() {
                (self.sync)(self.display, 0);
            }
            (self.set_handler)(PREVIOUS.load(SeqCst));
            DISPLAY.store(0, SeqCst);
            (self.unlock)(self.display);
        }
    }
}

unsafe extern "C" fn handler(display: usize, event: usize) -> i32 {
    if display == DISPLAY.load(SeqCst) {
        ERRORS.fetch_add(1, SeqCst);
        return 0;
    }
    // SAFETY: this is the handler that XSetErrorHandler returned.
    unsafe {
        std::mem::transmute::<usize, ErrorHandler>(PREVIOUS.load(SeqCst)).map_or(0, |previous| previous(display, event))
    }
}
