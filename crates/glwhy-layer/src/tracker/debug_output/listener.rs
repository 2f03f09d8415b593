//! The layer's debug callback. It stands in front of the program's, and of the program's message log.

use crate::base::guard::PanicGuard;
use crate::base::locks::{Shared, lock};
use crate::base::reentry::{flags, run_callback};
use crate::base::sites::{self, Caller};
use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use glwhy_gl::debug::{Message, Severity, Source, Type, callback_text};
use glwhy_report::SiteId;
use std::collections::VecDeque;
use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard};

/// The messages that are kept of one call.
const MAX_HEARD: usize = 16;

type Callback = unsafe extern "system-unwind" fn(u32, u32, u32, u32, i32, *const c_char, usize);

pub struct DriverMessage {
    pub message: Message,
    /// Where it came from, if that was not a call that the layer intercepted.
    pub site: Option<SiteId>,
}

impl DriverMessage {
    pub fn is_error(&self) -> bool {
        self.message.ty.0 == GL_DEBUG_TYPE_ERROR
    }
}

/// Debug output as the program has set it, which is not how the driver has it.
#[derive(Default)]
pub(super) struct State {
    /// Whether the layer has taken debug output over. If not, the callback only passes messages on.
    pub is_own: bool,
    pub callbacks_arrive: bool,
    /// Whether the driver hides its callback, and the program can set one without the layer's seeing.
    pub may_be_displaced: bool,
    /// Whether the driver has a hidden callback from before the layer came. Replacing it would lose it.
    pub is_foreign: bool,
    /// Whether a later listener has taken this one's context, but perhaps not its place in the driver.
    pub is_stranded: bool,
    /// The function and its user pointer.
    pub callback: Option<Callback>,
    pub user: usize,
    pub is_on: bool,
    pub is_synchronous: bool,
    pub log: VecDeque<Message>,
    pub log_capacity: usize,
    heard: Vec<DriverMessage>,
    /// What the program's callback is given when the call has been handled.
    deferred: Vec<Message>,
}

impl State {
    pub fn keep_for_program(&mut self, message: Message) {
        if self.is_on && self.callback.is_none() && self.log.len() < self.log_capacity {
            self.log.push_back(message);
        }
    }
}

/// A driver may call back late, on any thread, so a listener is never freed. A destroyed context's is used again.
#[derive(Default)]
pub struct Listener {
    is_quiet: AtomicBool,
    was_called_while_quiet: AtomicBool,
    has_heard: AtomicBool,
    has_deferred: AtomicBool,
    state: Shared<State>,
}

pub static RETIRED: Mutex<VecDeque<&'static Listener>> = Mutex::new(VecDeque::new());

impl Listener {
    pub fn new() -> &'static Self {
        /// Retired listeners wait behind this many others, long after any late call.
        const RESTING: usize = 16;
        let mut retired = lock(&RETIRED);
        let Some(listener) = (retired.len() > RESTING).then(|| retired.pop_front()).flatten() else {
            return Box::leak(Box::default());
        };
        *listener.state() = State::default();
        listener.has_heard.store(false, Relaxed);
        listener
    }

    pub fn retire(&'static self) {
        lock(&RETIRED).push_back(self);
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock()
    }

    #[inline(always)]
    pub fn has_heard(&self) -> bool {
        self.has_heard.load(Relaxed)
    }

    #[inline(always)]
    pub fn has_deferred_callbacks(&self) -> bool {
        self.has_deferred.load(Relaxed)
    }

    #[inline(always)]
    pub fn needs_attention(&self) -> bool {
        self.has_heard() | self.has_deferred_callbacks()
    }

    pub(super) fn set_quiet(&self, quiet: bool) {
        self.is_quiet.store(quiet, Relaxed);
    }

    pub(super) fn as_callback(&'static self) -> (*const c_void, *mut c_void) {
        (callback as *const c_void, std::ptr::from_ref(self).cast_mut().cast())
    }

    /// Whether `send` makes the driver call back.
    pub(super) fn arrives(&self, send: impl FnOnce()) -> bool {
        self.was_called_while_quiet.store(false, Relaxed);
        self.set_quiet(true);
        send();
        self.set_quiet(false);
        self.was_called_while_quiet.load(Relaxed)
    }

    #[inline]
    pub(super) fn take(&self) -> Vec<DriverMessage> {
        if !self.has_heard() {
            return Vec::new();
        }
        let mut state = self.state();
        self.has_heard.store(false, Relaxed);
        std::mem::take(&mut state.heard)
    }

    fn hear(&self, state: &mut State, message: Message, site: Option<SiteId>) {
        if state.is_on && state.callback.is_none() {
            state.keep_for_program(message.clone());
        }
        let is_inserted = matches!(message.source.0, GL_DEBUG_SOURCE_APPLICATION | GL_DEBUG_SOURCE_THIRD_PARTY);
        let heard = DriverMessage { message, site };
        if !is_inserted && state.heard.len() < MAX_HEARD * (1 + usize::from(heard.is_error())) {
            state.heard.push(heard);
            self.has_heard.store(true, Relaxed);
        }
    }

    pub(super) fn hear_from_log(&self, message: Message) {
        let mut state = self.state();
        if state.is_on && state.callback.is_some() && state.callbacks_arrive {
            state.deferred.push(message.clone());
            self.has_deferred.store(true, Relaxed);
        }
        self.hear(&mut state, message, None);
    }

    /// Calls the program's callback with what was kept back from it. That may throw, so no panic guard is around this.
    #[cold]
    pub fn deliver(&self) {
        self.has_deferred.store(false, Relaxed);
        let mut state = self.state();
        let (deferred, callback, user) = (std::mem::take(&mut state.deferred), state.callback, state.user);
        drop(state);
        for (Message { source, ty, id, severity, text, .. }, callback) in
            deferred.into_iter().zip(callback.into_iter().cycle())
        {
            let (length, text) = (text.len() as i32, text + "\0");
            // SAFETY: the program registered this callback, and the text is terminated.
            run_callback(&|| unsafe { callback(source.0, ty.0, id, severity.0, length, text.as_ptr().cast(), user) });
        }
    }
}

/// # Safety
/// The context must be current and have debug output.
pub(super) unsafe fn send_test(gl: &Gl) {
    let (source, kind) = (GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_OTHER);
    // SAFETY: the caller's promise, and the text is terminated.
    unsafe { gl.DebugMessageInsert(source, kind, 0, GL_DEBUG_SEVERITY_HIGH, -1, c"glwhy self-test".as_ptr()) };
}

unsafe extern "system-unwind" fn callback(
    source: u32,
    ty: u32,
    id: u32,
    severity: u32,
    length: i32,
    text: *const c_char,
    user: usize,
) {
    static GUARD: PanicGuard = PanicGuard::new("debug messages");
    // SAFETY: the user pointer is the one from `as_callback`.
    let listener = unsafe { &*(user as *const Listener) };
    if listener.is_quiet.load(Relaxed) {
        listener.was_called_while_quiet.store(true, Relaxed);
        return;
    }
    let is_stray = !flags().is_inside() && ty == GL_DEBUG_TYPE_ERROR && listener.state().is_own;
    let here = Caller { return_address: 0, stack: std::ptr::from_ref(&is_stray) as usize };
    let site = is_stray.then(|| GUARD.run(|| sites::walk_from(here))).flatten();
    let mut state = listener.state();
    let (mut program, user) = (state.callback.filter(|_| state.is_on || !state.is_own), state.user);
    // A callback may abort, throw or jump. So it is called just before the GL call returns, when that is explained and
    // the layer has let go of the thread.
    let is_deferred = program.is_some() && !state.is_stranded && flags().is_in_driver();
    GUARD.run(|| {
        // SAFETY: the driver's text is valid during the callback.
        let message =
            || Message::new(Source(source), Type(ty), id, Severity(severity), unsafe { callback_text(length, text) });
        if is_deferred {
            state.deferred.push(message());
            listener.has_deferred.store(true, Relaxed);
            program = None;
        }
        if state.is_own {
            listener.hear(&mut state, message(), site);
        }
    });
    drop(state);
    if let Some(program) = program {
        // SAFETY: the program registered this callback, and gets the driver's own arguments.
        run_callback(&|| unsafe { program(source, ty, id, severity, length, text, user) });
    }
}
