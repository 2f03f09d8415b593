//! Ctrl-C, Ctrl-Break and the closing of the console, which glwhy takes in its main loop.

use std::sync::{Condvar, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;
use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

/// Windows ends a process five seconds after its console is closed, or as soon as the handler returns.
const TIME_TO_REPORT: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct Signal;

struct State {
    is_blocked: bool,
    pending: Option<Signal>,
    has_news: bool,
}

static STATE: Mutex<State> = Mutex::new(State { is_blocked: false, pending: None, has_news: false });
static CHANGED: Condvar = Condvar::new();

fn state() -> MutexGuard<'static, State> {
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Windows calls this on a new thread. A result of 0 lets the event end glwhy.
extern "system" fn handle(event: u32) -> i32 {
    let mut state = state();
    let is_blocked = state.is_blocked;
    state.pending = is_blocked.then_some(Signal);
    drop(state);
    CHANGED.notify_all();
    if is_blocked && ![CTRL_C_EVENT, CTRL_BREAK_EVENT].contains(&event) {
        std::thread::sleep(TIME_TO_REPORT);
    }
    is_blocked.into()
}

/// Holds the signals back from now on, for [`wait`] to take. A handler is not inherited, so the program still gets them.
pub fn block() {
    static ONCE: Once = Once::new();
    state().is_blocked = true;
    // SAFETY: the handler is a plain function.
    ONCE.call_once(|| _ = unsafe { SetConsoleCtrlHandler(Some(handle), 1) });
}

/// Lets a signal end glwhy again, now that there is no program. One that is pending was meant for that.
pub fn unblock() {
    let mut state = state();
    (state.is_blocked, state.pending) = (false, None);
}

/// Sleeps until something happens or the time is up. Returns a signal, if one came.
pub fn wait(limit: Duration) -> Option<Signal> {
    let is_idle = |state: &mut State| !state.has_news && state.pending.is_none();
    let (mut state, _) = CHANGED.wait_timeout_while(state(), limit, is_idle).unwrap_or_else(PoisonError::into_inner);
    state.has_news = false;
    state.pending.take()
}

/// For another thread: ends the main loop's [`wait`].
pub fn wake_main_loop() {
    state().has_news = true;
    CHANGED.notify_all();
}
