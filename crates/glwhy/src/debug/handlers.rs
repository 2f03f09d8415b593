//! The table between the driver's callback and the program's closures.
//!
//! No specification says when a callback's user pointer may be freed, and drivers do call after it is unregistered. So
//! the driver gets a number that is never used twice, and a call with a retired number finds nothing.

use super::{Message, Severity, Source, Type};
use crate::lock;
use glwhy_gl::debug::callback_text;
use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex};

type Handler = Arc<dyn Fn(&Message) + Send + Sync>;

struct Table {
    last_token: usize,
    handlers: BTreeMap<usize, Handler>,
    /// The token and the thread of each call that has not returned.
    running: Vec<(usize, usize)>,
}

static TABLE: Mutex<Table> = Mutex::new(Table { last_token: 0, handlers: BTreeMap::new(), running: Vec::new() });
static RETURNED: Condvar = Condvar::new();

/// Unlike `std::thread::current`, this leaves nothing behind in a driver's thread.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

/// A handler's place in the table. Dropping it waits for calls on other threads, and no call begins afterwards.
#[derive(Debug)]
pub(super) struct Token(usize);

impl Token {
    pub fn new(handler: impl Fn(&Message) + Send + Sync + 'static) -> Self {
        let mut table = lock(&TABLE);
        table.last_token += 1;
        let token = table.last_token;
        table.handlers.insert(token, Arc::new(handler));
        Self(token)
    }

    pub fn as_user_pointer(&self) -> *const c_void {
        std::ptr::without_provenance(self.0)
    }

    pub fn deliver(&self, message: &Message) {
        deliver(self.0, message);
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        let mut table = lock(&TABLE);
        let handler = table.handlers.remove(&self.0);
        // A handler may drop its own listener, and must not wait for itself.
        let runs_elsewhere = |&(token, thread): &(usize, usize)| token == self.0 && thread != this_thread();
        drop(RETURNED.wait_while(table, |table| table.running.iter().any(runs_elsewhere)));
        // Outside the lock: what the closure owns may be another listener.
        drop(handler);
    }
}

fn deliver(token: usize, message: &Message) {
    let call = (token, this_thread());
    let handler = {
        let mut table = lock(&TABLE);
        let Some(handler) = table.handlers.get(&token).cloned() else { return };
        table.running.push(call);
        handler
    };
    // The panic hook has shown the panic by now. Dropping its payload could panic again.
    std::mem::forget(catch_unwind(AssertUnwindSafe(move || handler(message))));
    let mut table = lock(&TABLE);
    if let Some(at) = table.running.iter().position(|running| *running == call) {
        table.running.swap_remove(at);
    }
    if !table.handlers.contains_key(&token) {
        RETURNED.notify_all();
    }
}

/// The `GLDEBUGPROC` of every listener.
pub(super) unsafe extern "system" fn callback(
    source: u32,
    ty: u32,
    id: u32,
    severity: u32,
    length: i32,
    text: *const c_char,
    user: *mut c_void,
) {
    // SAFETY: the driver's text is valid during this call.
    let text = unsafe { callback_text(length, text) };
    deliver(user.addr(), &Message::new(Source(source), Type(ty), id, Severity(severity), text));
}
