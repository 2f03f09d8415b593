//! Hears the driver's debug output without taking it from the program.

mod hidden;
mod listener;
mod program_view;

pub use listener::{DriverMessage, Listener, RETIRED};
pub use program_view::{answer, disguise};

use super::Tracker;
use crate::base::host::host;
use glwhy_gl::Func;
use glwhy_gl::consts::*;
use glwhy_gl::debug::{DebugApi, Registration};
use glwhy_protocol::settings::Strategy;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Channel {
    Callback,
    Log,
    /// Debug output is the program's alone.
    #[default]
    None,
}

/// What it took to keep the layer's own errors from the program.
#[derive(Clone, Copy)]
pub(super) enum Muting {
    ListenerAlone,
    /// They would have gone to the program's log.
    LentCallback,
    /// They might have gone to a callback that the layer does not stand in front of.
    SwitchedOff,
}

/// How a context's errors are heard.
#[derive(Default)]
pub struct ErrorStrategy {
    pub channel: Channel,
    /// Whether only `glGetError` can be relied on.
    pub polls: bool,
    /// Whether the driver must be asked after each call, for errors or for its log.
    pub asks_after_calls: bool,
    /// Whether it must be asked before each too, because some calls bypass the layer.
    pub polls_before_calls: bool,
}

impl ErrorStrategy {
    pub fn name(&self) -> &'static str {
        match self.channel {
            Channel::Callback => "callback",
            Channel::Log => "log",
            Channel::None => "poll",
        }
    }
}

fn set_strategy(tracker: &mut Tracker, channel: Channel, polls: bool) {
    let asks_after_calls = polls || channel == Channel::Log;
    let polls_before_calls = asks_after_calls && !tracker.sees_every_call;
    tracker.strategy = ErrorStrategy { channel, polls, asks_after_calls, polls_before_calls };
}

fn open(tracker: &mut Tracker, api: DebugApi, strategy: Strategy) -> Channel {
    let (gl, listener) = (&tracker.gl, tracker.listener);
    listener.state().is_own = true;
    // SAFETY: the context is current and has these functions.
    unsafe {
        if api == DebugApi::Khr {
            gl.Enable(GL_DEBUG_OUTPUT);
        }
        gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        gl.fetch_messages().into_iter().for_each(|message| listener.state().keep_for_program(message));
        let send_test = || listener::send_test(gl);
        install_callback(tracker, true);
        let callbacks_arrive = listener.arrives(send_test);
        listener.state().callbacks_arrive = callbacks_arrive;
        // A driver that hides its callback never goes back to its log.
        let has_no_log = gl.debug_callback() == Registration::Hidden;
        if strategy == Strategy::Callback || (callbacks_arrive && (strategy == Strategy::Auto || has_no_log)) {
            return Channel::Callback;
        }
        install_callback(tracker, false);
        gl.fetch_messages();
        send_test();
        if gl.fetch_messages().is_empty() { Channel::None } else { Channel::Log }
    }
}

fn install_callback(tracker: &Tracker, on: bool) {
    let (function, user) = if on { tracker.listener.as_callback() } else { (null::<c_void>(), null_mut()) };
    // SAFETY: the context is current, and a listener is never freed.
    unsafe { tracker.gl.DebugMessageCallback(function, user) };
}

impl Tracker {
    /// Chooses the best channel that works in a context that has just become current, and opens it.
    pub(super) fn start_listening(&mut self, context: usize) {
        let strategy = host().map_or(Strategy::Auto, |host| host.settings.strategy);
        self.save_errors_for_program();
        let channel = match self.gl.debug_api() {
            Some(api) => {
                program_view::read(self, api, context);
                let is_foreign = self.listener.state().is_foreign;
                if strategy == Strategy::Poll || is_foreign { Channel::None } else { open(self, api, strategy) }
            }
            None => Channel::None,
        };
        self.listener.state().is_own = channel != Channel::None;
        let (has_api, is_foreign) = (self.gl.debug_api().is_some(), self.listener.state().is_foreign);
        if channel == Channel::None && has_api && !is_foreign {
            program_view::give_back(self);
        }
        // SAFETY: the context is current and has debug output.
        let is_hidden = has_api && unsafe { self.gl.debug_callback() } == Registration::Hidden;
        if is_hidden && channel == Channel::Callback {
            hidden::remember(context, self.listener);
        }
        let may_be_displaced = is_foreign || (is_hidden && !self.sees_every_call);
        self.listener.state().may_be_displaced = may_be_displaced;
        // Outside a debug context a driver may send what it likes. Mesa sends every error.
        let profile = &self.gl.profile;
        let is_trusted =
            profile.is_debug() || self.attribute_changes.added_debug || profile.version_text.contains("Mesa");
        // Filters that the program set before the layer came cannot be read.
        let may_be_filtered = !self.history.is_complete && self.listener.state().callback.is_some();
        set_strategy(self, channel, channel == Channel::None || !is_trusted || may_be_filtered || may_be_displaced);
        // SAFETY: the context is current.
        unsafe { self.gl.drain_errors() }.for_each(drop);
    }

    /// Whether the layer's callback is gone from the current context, which only a host that does not see every call can
    /// miss: the program has made a new context with the old one's handle, or has set its own callback directly.
    pub fn is_displaced(&self) -> bool {
        let own = self.listener.as_callback().1 as usize;
        let is_in_doubt = !self.sees_every_call && self.strategy.channel == Channel::Callback && self.can_ask();
        // SAFETY: the context is current, outside glBegin.
        is_in_doubt && matches!(unsafe { self.gl.debug_callback() }, Registration::Known([_, user]) if user != own)
    }

    /// What the driver has said since this was last asked.
    #[inline]
    pub fn take_messages(&mut self) -> Vec<DriverMessage> {
        if self.strategy.channel == Channel::Log && self.can_ask() {
            // SAFETY: the context is current, outside glBegin.
            unsafe { self.gl.fetch_messages() }.into_iter().for_each(|message| self.listener.hear_from_log(message));
        }
        self.listener.take()
    }

    /// Keeps the layer's own errors from the program's callback and log.
    pub(super) fn mute(&mut self) -> Muting {
        self.listener.set_quiet(true);
        let state = self.listener.state();
        let (may_be_displaced, has_no_callback) = (state.may_be_displaced, state.is_on && state.callback.is_none());
        drop(state);
        if may_be_displaced {
            let has_switch = self.gl.debug_api() == Some(DebugApi::Khr) && self.history.open_list.is_none();
            // SAFETY: the context is current, outside glBegin, and has the switch.
            unsafe {
                if has_switch && self.gl.IsEnabled(GL_DEBUG_OUTPUT) != 0 {
                    self.gl.Disable(GL_DEBUG_OUTPUT);
                    return Muting::SwitchedOff;
                }
            }
        } else if self.strategy.channel == Channel::None && self.gl.has(Func::DebugMessageCallback) && has_no_callback {
            install_callback(self, true);
            return Muting::LentCallback;
        }
        Muting::ListenerAlone
    }

    pub(super) fn unmute(&mut self, muting: Muting) {
        match muting {
            Muting::ListenerAlone => {}
            Muting::LentCallback => install_callback(self, false),
            // SAFETY: the context is current, outside glBegin, and has the switch.
            Muting::SwitchedOff => unsafe { self.gl.Enable(GL_DEBUG_OUTPUT) },
        }
        if self.strategy.channel == Channel::Log {
            // SAFETY: the context is current, outside glBegin.
            unsafe { self.gl.fetch_messages() };
        }
        self.listener.set_quiet(false);
    }
}
