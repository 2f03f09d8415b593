//! Recognises the layer's own callback where the driver does not tell which one a context has.

use super::listener::{Listener, send_test};
use crate::base::locks::lock;
use glwhy_gl::Gl;
use std::collections::BTreeMap;
use std::sync::Mutex;

/// By context, the listener that was last given to such a driver.
static INSTALLED: Mutex<BTreeMap<usize, &'static Listener>> = Mutex::new(BTreeMap::new());

pub(super) fn remember(context: usize, listener: &'static Listener) {
    let mut installed = lock(&INSTALLED);
    installed.retain(|_, other| !std::ptr::eq(*other, listener));
    installed.insert(context, listener);
}

/// The listener that the context still calls, if it came from a thread that did not tell. No other context is sent
/// the test, which a callback of the program's would hear.
///
/// # Safety
/// The context must be current and have debug output.
pub(super) unsafe fn earlier_listener(gl: &Gl, context: usize) -> Option<&'static Listener> {
    let listener = lock(&INSTALLED).remove(&context)?;
    // SAFETY: the caller's promise.
    let is_called = listener.arrives(|| unsafe { send_test(gl) });
    // A filter may have muted the test. Then it stays in place, and no thread would deliver what it kept back.
    listener.state().is_stranded = !is_called;
    is_called.then_some(listener)
}
