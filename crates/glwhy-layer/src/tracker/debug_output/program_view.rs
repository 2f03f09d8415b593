//! Shows the program debug output as it would be without the layer.
//!
//! The layer keeps output on and synchronous, and owns the callback. The program's two switches, its callback and its
//! log are kept here instead. Its filters and groups go to the driver untouched.

use super::listener::State;
use super::{Channel, Listener, hidden, install_callback, set_strategy};
use crate::base::call::InterceptedCall;
use crate::base::query_output::Output;
use crate::tracker::Tracker;
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_gl::debug::{DebugApi, Registration};

/// Reads how the program has debug output, or would have it.
pub(super) fn read(tracker: &mut Tracker, api: DebugApi, context: usize) {
    let (gl, mut state) = (&tracker.gl, State::default());
    let (own_function, own_user) = tracker.listener.as_callback();
    // SAFETY: the context is current and has this API, and a known callback is null or one that the driver was given.
    // The user pointer of the layer's own callback is a listener, and those are never freed.
    unsafe {
        // Before GL 3.0 there is no flag to read, so any context may be a debug one.
        let is_on = if api == DebugApi::Khr { gl.IsEnabled(GL_DEBUG_OUTPUT) != 0 } else { true };
        state.is_on = is_on && !tracker.attribute_changes.added_debug;
        state.is_synchronous = gl.IsEnabled(GL_DEBUG_OUTPUT_SYNCHRONOUS) != 0;
        state.log_capacity = gl.integer(GL_MAX_DEBUG_LOGGED_MESSAGES).max(0) as usize;
        let earlier = match gl.debug_callback() {
            Registration::Known([function, user]) if function == own_function as usize => {
                (user != own_user as usize).then(|| &*(user as *const Listener))
            }
            Registration::Known([function, user]) => {
                (state.callback, state.user) = (std::mem::transmute::<usize, Option<_>>(function), user);
                None
            }
            Registration::Hidden => {
                let earlier = hidden::earlier_listener(gl, context);
                state.is_foreign = earlier.is_none();
                earlier
            }
            Registration::Unaskable => None,
        };
        // The context came from a thread that did not tell, and that thread's listener knows the program's view.
        if let Some(earlier) = earlier.map(Listener::state) {
            (state.callback, state.user) = (earlier.callback, earlier.user);
            if earlier.is_own {
                (state.is_on, state.is_synchronous) = (earlier.is_on, earlier.is_synchronous);
            }
        }
    }
    *tracker.listener.state() = state;
}

/// Sets the driver's switches to the program's.
pub(super) fn give_back(tracker: &mut Tracker) {
    let state = tracker.listener.state();
    let switches = [(GL_DEBUG_OUTPUT_SYNCHRONOUS, state.is_synchronous), (GL_DEBUG_OUTPUT, state.is_on)];
    let has_callback = state.callback.is_some();
    drop(state);
    let count = if tracker.gl.debug_api() == Some(DebugApi::Khr) { 2 } else { 1 };
    for (switch, on) in switches.into_iter().take(count) {
        // SAFETY: the context is current and has the switch.
        unsafe { if on { tracker.gl.Enable(switch) } else { tracker.gl.Disable(switch) } }
    }
    install_callback(tracker, has_callback);
}

/// Answers a call in the driver's place.
#[inline]
pub fn answer(tracker: &mut Tracker, intercepted: &InterceptedCall) -> Option<u64> {
    let call = &intercepted.call;
    let is_log = call.family() == Family::GetDebugMessageLog && tracker.strategy.channel != Channel::None;
    // A negative size is left to the driver, which refuses it.
    if !is_log || !tracker.can_ask() || (call.int_at(1) < 0 && call.words[7] != 0) {
        return None;
    }
    let (wanted, mut room, mut text) = (call.words[0] as u32, call.int_at(1).max(0) as usize, call.words[7] as *mut u8);
    let mut state = tracker.listener.state();
    let mut fetched = 0;
    while let Some(message) = state.log.front().filter(|_| fetched < wanted as usize) {
        let size = message.text.len() + 1;
        if !text.is_null() && size > room {
            break;
        }
        let fields = [message.source.0, message.ty.0, message.id, message.severity.0, size as u32];
        // SAFETY: the program promises `count` entries in each array that it gives, and `bufSize` bytes of text.
        unsafe {
            for (&array, value) in call.words[2..7].iter().zip(fields).filter(|(array, _)| **array != 0) {
                (array as *mut u32).add(fetched).write_unaligned(value);
            }
            if !text.is_null() {
                text.copy_from(message.text.as_ptr(), size - 1);
                text.add(size - 1).write(0);
                (text, room) = (text.add(size), room - size);
            }
        }
        state.log.pop_front();
        fetched += 1;
    }
    Some(fetched as u64)
}

/// After a call that raised no error: notes what it set, and corrects what it read.
#[inline]
pub fn disguise(tracker: &mut Tracker, intercepted: &mut InterceptedCall) {
    let call = &intercepted.call;
    let name = call.words.first().map_or(0, |&word| word as u32);
    match call.family() {
        Family::Enable | Family::Disable => switch(tracker, name, call.family() == Family::Enable),
        Family::DebugMessageCallback if tracker.gl.debug_api().is_some() => {
            let mut state = tracker.listener.state();
            // SAFETY: the program gave null or a debug callback.
            state.callback = unsafe { std::mem::transmute::<usize, Option<_>>(call.words[0] as usize) };
            (state.user, state.is_foreign) = (call.words[1] as usize, false);
            drop(state);
            let channel = tracker.strategy.channel;
            install_callback(tracker, channel == Channel::Callback || (channel == Channel::None && call.words[0] != 0));
        }
        // What a filter mutes, the layer no longer hears either.
        Family::DebugMessageControl if call.words[5] as u8 == 0 => {
            set_strategy(tracker, tracker.strategy.channel, true)
        }
        Family::IsEnabled => {
            if let Some(value) = program_value(tracker, name, || 0).filter(|_| is_switch(name)) {
                intercepted.call.result = value as u64;
            }
        }
        Family::Get | Family::GetPointerv => Output::of(call).into_iter().for_each(|it| correct(tracker, name, it)),
        _ => {}
    }
}

fn is_switch(name: u32) -> bool {
    matches!(name, GL_DEBUG_OUTPUT | GL_DEBUG_OUTPUT_SYNCHRONOUS)
}

fn switch(tracker: &mut Tracker, name: u32, on: bool) {
    if !is_switch(name) {
        return;
    }
    let mut state = tracker.listener.state();
    *(if name == GL_DEBUG_OUTPUT { &mut state.is_on } else { &mut state.is_synchronous }) = on;
    drop(state);
    if !on && tracker.strategy.channel != Channel::None {
        if tracker.history.open_list.is_some() {
            set_strategy(tracker, tracker.strategy.channel, true);
        } else {
            // SAFETY: the context is current, and has just accepted this name.
            unsafe { tracker.gl.Enable(name) };
        }
    }
}

/// Then the driver's answer is the one that the program would get without the layer.
fn hides_programs_callback(tracker: &Tracker) -> bool {
    let state = tracker.listener.state();
    let has_one = state.is_foreign || state.callback.is_some();
    drop(state);
    // SAFETY: the context is current, and has debug output since it has a callback.
    has_one && unsafe { tracker.gl.debug_callback() } == Registration::Hidden
}

/// What the program would read for `name`, where that is not what the driver has.
fn program_value(tracker: &Tracker, name: u32, real: impl FnOnce() -> i64) -> Option<i64> {
    let is_own = tracker.strategy.channel != Channel::None;
    let state = || tracker.listener.state();
    Some(match name {
        GL_DEBUG_CALLBACK_FUNCTION | GL_DEBUG_CALLBACK_USER_PARAM if hides_programs_callback(tracker) => return None,
        GL_DEBUG_OUTPUT if is_own => state().is_on.into(),
        GL_DEBUG_OUTPUT_SYNCHRONOUS if is_own => state().is_synchronous.into(),
        GL_DEBUG_LOGGED_MESSAGES if is_own => state().log.len() as i64,
        GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH if is_own => {
            state().log.front().map_or(0, |next| next.text.len() as i64 + 1)
        }
        GL_DEBUG_CALLBACK_FUNCTION if tracker.gl.debug_api().is_some() => {
            state().callback.map_or(0, |it| it as usize as i64)
        }
        GL_DEBUG_CALLBACK_USER_PARAM if tracker.gl.debug_api().is_some() => state().user as i64,
        GL_CONTEXT_FLAGS => {
            let hidden = if tracker.attribute_changes.added_debug { GL_CONTEXT_FLAG_DEBUG_BIT } else { 0 };
            let shown = if tracker.attribute_changes.removed_no_error { GL_CONTEXT_FLAG_NO_ERROR_BIT } else { 0 };
            real() & !i64::from(hidden) | i64::from(shown)
        }
        _ => return None,
    })
}

fn correct(tracker: &mut Tracker, name: u32, output: Output) {
    // SAFETY: the driver has just accepted this name.
    program_value(tracker, name, || unsafe { tracker.gl.integer(name) }.into())
        .inspect(|&value| output.write(0, value));
}
