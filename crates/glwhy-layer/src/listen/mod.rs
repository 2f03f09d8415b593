//! Hears the driver's debug output without taking it from the program.

mod listener;
mod messages;
mod program_view;

pub(crate) use listener::{Heard, Listener, RETIRED, nested_call};
pub(crate) use messages::report_messages;
pub(crate) use program_view::{answer, disguise};

use crate::context::Context;
use crate::host::host;
use glwhy_gl::Func;
use glwhy_gl::consts::*;
use glwhy_gl::debug::DebugApi;
use glwhy_report::settings::Strategy;
use std::ffi::c_void;
use std::ptr::{null, null_mut};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Channel {
    Callback,
    Log,
    /// Debug output is the program's alone.
    #[default]
    None,
}

/// How a context's errors are heard.
#[derive(Default)]
pub(crate) struct Hearing {
    pub channel: Channel,
    /// Whether only `glGetError` can be relied on.
    pub polls: bool,
    /// Whether the driver must be asked after each call, for errors or for its log.
    pub asks_after_calls: bool,
    /// Whether it must be asked before each too, because some calls bypass the layer.
    pub polls_before_calls: bool,
}

impl Hearing {
    pub fn name(&self) -> &'static str {
        match self.channel {
            Channel::Callback => "callback",
            Channel::Log => "log",
            Channel::None => "poll",
        }
    }
}

fn set_hearing(context: &mut Context, channel: Channel, polls: bool) {
    let asks_after_calls = polls || channel == Channel::Log;
    let polls_before_calls = asks_after_calls && !context.sees_every_call;
    context.hearing = Hearing { channel, polls, asks_after_calls, polls_before_calls };
}

/// Chooses the best channel that works in a context that has just become current, and opens it.
pub(crate) fn start(context: &mut Context) {
    let strategy = host().map_or(Strategy::Auto, |host| host.settings.strategy);
    crate::errors::save_for_program(context);
    let channel = match context.gl.debug_api() {
        Some(api) => {
            program_view::read(context, api);
            if strategy == Strategy::Poll { Channel::None } else { open(context, api, strategy) }
        }
        None => Channel::None,
    };
    context.listener.state().is_own = channel != Channel::None;
    if channel == Channel::None && context.gl.debug_api().is_some() {
        program_view::give_back(context);
    }
    // Outside a debug context a driver may send what it likes. Mesa sends every error.
    let profile = &context.gl.profile;
    let is_trusted = profile.is_debug() || context.changes.added_debug || profile.version_text.contains("Mesa");
    // Filters that the program set before the layer came cannot be read.
    let may_be_filtered = !context.history.is_complete && context.listener.state().callback.is_some();
    set_hearing(context, channel, channel == Channel::None || !is_trusted || may_be_filtered);
    // SAFETY: the context is current.
    unsafe { context.gl.drain_errors() }.for_each(drop);
}

fn open(context: &mut Context, api: DebugApi, strategy: Strategy) -> Channel {
    let (gl, listener) = (&context.gl, context.listener);
    listener.state().is_own = true;
    // SAFETY: the context is current and has these functions, and the text is terminated.
    unsafe {
        if api == DebugApi::Khr {
            gl.Enable(GL_DEBUG_OUTPUT);
        }
        gl.Enable(GL_DEBUG_OUTPUT_SYNCHRONOUS);
        gl.fetch_messages().into_iter().for_each(|message| listener.state().keep_for_program(message));
        let send_test = || {
            let (source, kind) = (GL_DEBUG_SOURCE_THIRD_PARTY, GL_DEBUG_TYPE_OTHER);
            gl.DebugMessageInsert(source, kind, 0, GL_DEBUG_SEVERITY_HIGH, -1, c"glwhy self-test".as_ptr());
        };
        install_callback(context, true);
        let callbacks_arrive = listener.arrives(send_test);
        listener.state().callbacks_arrive = callbacks_arrive;
        if strategy == Strategy::Callback || (strategy == Strategy::Auto && callbacks_arrive) {
            return Channel::Callback;
        }
        install_callback(context, false);
        gl.fetch_messages();
        send_test();
        if gl.fetch_messages().is_empty() { Channel::None } else { Channel::Log }
    }
}

fn install_callback(context: &Context, on: bool) {
    let (function, user) = if on { context.listener.as_callback() } else { (null::<c_void>(), null_mut()) };
    // SAFETY: the context is current, and a listener is never freed.
    unsafe { context.gl.DebugMessageCallback(function, user) };
}

/// Whether the layer's callback is gone from the current context, which only a host that does not see every call can
/// miss: the program has made a new context with the old one's handle, or has set its own callback directly.
pub(crate) fn is_displaced(context: &Context) -> bool {
    let own = context.listener.as_callback().1;
    let mut user = own;
    if !context.sees_every_call && context.hearing.channel == Channel::Callback && context.can_ask() {
        // SAFETY: the context is current, outside glBegin.
        unsafe { context.gl.GetPointerv(GL_DEBUG_CALLBACK_USER_PARAM, &mut user) };
    }
    user != own
}

/// What the driver has said since this was last asked.
#[inline]
pub(crate) fn collect(context: &mut Context) -> Vec<Heard> {
    if context.hearing.channel == Channel::Log && context.can_ask() {
        // SAFETY: the context is current, outside glBegin.
        unsafe { context.gl.fetch_messages() }.into_iter().for_each(|message| context.listener.hear_from_log(message));
    }
    context.listener.take()
}

/// Calls the program's callback with what was kept back from it. It may throw, so no fuse is around this.
#[cold]
pub(crate) fn deliver(context: &Context) {
    context.listener.deliver();
}

/// Keeps the layer's own errors from the program's callback and log. True if that took lending the callback.
pub(crate) fn mute(context: &mut Context) -> bool {
    context.listener.set_quiet(true);
    let would_be_logged = context.hearing.channel == Channel::None && context.gl.has(Func::DebugMessageCallback) && {
        let state = context.listener.state();
        state.is_on && state.callback.is_none()
    };
    if would_be_logged {
        install_callback(context, true);
    }
    would_be_logged
}

pub(crate) fn unmute(context: &mut Context, lent_callback: bool) {
    if lent_callback {
        install_callback(context, false);
    }
    if context.hearing.channel == Channel::Log {
        // SAFETY: the context is current, outside glBegin.
        unsafe { context.gl.fetch_messages() };
    }
    context.listener.set_quiet(false);
}
