//! Keeps the layer's own EGL calls from the program's `EGL_KHR_debug` callback.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

type Callback = unsafe extern "C-unwind" fn(u32, usize, i32, usize, usize, usize);

static PROGRAMS: AtomicUsize = AtomicUsize::new(0);

thread_local!(static IS_MUTED: Cell<bool> = const { Cell::new(false) });

/// Runs the program's `eglDebugMessageControlKHR` with a callback that passes messages on to its own.
pub fn install(callback: usize, control: impl FnOnce(usize) -> i32) -> i32 {
    const SUCCESS: i32 = 0x3000;
    let own = forward as *const () as usize;
    let result = control(if callback == 0 { 0 } else { own });
    if result == SUCCESS && callback != 0 && callback != own {
        PROGRAMS.store(callback, SeqCst);
    }
    result
}

/// The program's callback, where EGL names the one that stands in for it.
pub fn as_given(callback: usize) -> usize {
    if callback == forward as *const () as usize { PROGRAMS.load(SeqCst) } else { callback }
}

pub fn muted<R>(calls: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_MUTED.set(self.0);
        }
    }
    let _restore = Restore(IS_MUTED.replace(true));
    calls()
}

unsafe extern "C-unwind" fn forward(error: u32, command: usize, kind: i32, thread: usize, object: usize, text: usize) {
    // SAFETY: the address is null or that of the program's callback, which has this type.
    unsafe {
        let callback = std::mem::transmute::<usize, Option<Callback>>(PROGRAMS.load(SeqCst));
        callback.filter(|_| !IS_MUTED.get()).inspect(|callback| callback(error, command, kind, thread, object, text));
    }
}
