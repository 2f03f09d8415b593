//! Debug output.

use crate::context::{glwhy_context, toolkit};
use crate::status::{Outcome, answer, contain, glwhy_status, invalid, is_null, make, put, run};
use crate::strings;
use crate::text;
use glwhy::debug::{Delivery, Filter, Listener, Message, Pattern, Queue, Severity, Source, Type};
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

/// How messages travel from the driver: one of GLWHY_DELIVERY_*.
pub type glwhy_delivery = u32;
/// By callback, when it suits the driver: perhaps late, on other threads, and on several at once.
pub const GLWHY_DELIVERY_ASYNCHRONOUS: glwhy_delivery = 0;
/// By callback, inside the guilty call and on its thread. This can cost much time.
pub const GLWHY_DELIVERY_SYNCHRONOUS: glwhy_delivery = 1;
/// With no callback. Messages wait in the driver's log, which may be very short, until it is polled.
pub const GLWHY_DELIVERY_LOG: glwhy_delivery = 2;

/// One message of debug output. The numbers are GL's own, also where no specification lists them.
#[repr(C)]
pub struct glwhy_message {
    /// One of GL_DEBUG_SOURCE_*.
    pub source: u32,
    /// One of GL_DEBUG_TYPE_*.
    pub r#type: u32,
    /// The sender's number for it. Mesa gives all API errors one id.
    pub id: u32,
    /// One of GL_DEBUG_SEVERITY_*.
    pub severity: u32,
    /// The text, of its right length.
    pub text: *const c_char,
}

/// Receives a message, which is valid only during the call.
pub type glwhy_message_callback = Option<unsafe extern "C" fn(message: *const glwhy_message, user: *mut c_void)>;

/// Mutes, or lets through, the messages that have every field which is given. All zeros mutes everything.
#[repr(C)]
pub struct glwhy_filter_rule {
    /// One of GL_DEBUG_SOURCE_*; 0 or GL_DONT_CARE for any.
    pub source: u32,
    /// One of GL_DEBUG_TYPE_*; 0 or GL_DONT_CARE for any.
    pub r#type: u32,
    /// One of GL_DEBUG_SEVERITY_*; 0 or GL_DONT_CARE for any.
    pub severity: u32,
    /// Counts only with `has_id`.
    pub id: u32,
    /// Whether to compare `id`.
    pub has_id: bool,
    /// True lets through, false mutes.
    pub allow: bool,
}

/// Which messages get through. The last rule that matches decides. All zeros, or NULL, lets everything through.
#[repr(C)]
pub struct glwhy_filter {
    /// They are copied.
    pub rules: *const glwhy_filter_rule,
    /// How many `rules` there are.
    pub rule_count: usize,
    /// Mutes what drivers are known to say about correct programs.
    pub mute_chatter: bool,
    /// Without this, errors get through whatever the rules say, and a rule that mutes GL_DEBUG_TYPE_ERROR by name gives
    /// GLWHY_HIDES_ERRORS.
    pub allow_hiding_errors: bool,
}

/// A callback's registration.
pub struct glwhy_listener(Listener);

/// A bounded queue of messages.
pub struct glwhy_queue(Queue);

fn read_delivery(delivery: glwhy_delivery) -> Outcome<Delivery> {
    match delivery {
        GLWHY_DELIVERY_ASYNCHRONOUS => Ok(Delivery::Asynchronous),
        GLWHY_DELIVERY_SYNCHRONOUS => Ok(Delivery::Synchronous),
        GLWHY_DELIVERY_LOG => Ok(Delivery::Log),
        other => Err(invalid(format!("`delivery` is {other}, which is none of GLWHY_DELIVERY_*"))),
    }
}

/// # Safety
/// The filter's rules must be as many as it counts.
unsafe fn read_filter(given: Option<&glwhy_filter>) -> Outcome<Filter> {
    const GL_DONT_CARE: u32 = 0x1100;
    let Some(given) = given else { return Ok(Filter::all()) };
    let mut filter = if given.mute_chatter { Filter::without_chatter() } else { Filter::all() };
    if given.rules.is_null() && given.rule_count > 0 {
        return Err(is_null("rules"));
    }
    for at in 0..given.rule_count {
        // SAFETY: the caller's promise.
        let rule = unsafe { &*given.rules.add(at) };
        let named = |value: u32| (value != 0 && value != GL_DONT_CARE).then_some(value).into_iter();
        let pattern = named(rule.source).map(Source).fold(Pattern::any(), Pattern::source);
        let pattern = named(rule.r#type).map(Type).fold(pattern, Pattern::ty);
        let pattern = named(rule.severity).map(Severity).fold(pattern, Pattern::severity);
        let pattern = if rule.has_id { pattern.id(rule.id) } else { pattern };
        filter = if rule.allow { filter.allow(pattern) } else { filter.mute(pattern) };
    }
    Ok(if given.allow_hiding_errors { filter.allow_hiding_errors() } else { filter })
}

/// # Safety
/// The callback must take `user` on any thread, for as long as the closure lives.
unsafe fn handler(callback: glwhy_message_callback, user: usize) -> Outcome<impl Fn(&Message) + Send + Sync> {
    let callback = callback.ok_or_else(|| is_null("callback"))?;
    Ok(move |it: &Message| {
        let text = strings::owned(&it.text);
        let message = glwhy_message {
            source: it.source.0,
            r#type: it.ty.0,
            id: it.id,
            severity: it.severity.0,
            text: text.as_ptr(),
        };
        // SAFETY: the caller's promise.
        unsafe { callback(&message, user as *mut c_void) }
    })
}

/// Turns debug output on, and hands each message that passes `filter` to `callback`, which must not call GL or the window
/// system. A context has one listener or queue at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_listen(
    context: Option<&glwhy_context>,
    delivery: glwhy_delivery,
    filter: Option<&glwhy_filter>,
    callback: glwhy_message_callback,
    user: *mut c_void,
    listener: Option<&mut MaybeUninit<Option<Box<glwhy_listener>>>>,
) -> glwhy_status {
    make(listener, "listener", || {
        // SAFETY: the header's rules.
        let (filter, handler) = unsafe { (read_filter(filter)?, handler(callback, user as usize)?) };
        Ok(glwhy_listener(toolkit(context)?.listen(read_delivery(delivery)?, filter, handler)?))
    })
}

/// Hands the callback the messages that wait in the driver's log: those from before it was registered, and all of them
/// under GLWHY_DELIVERY_LOG or where callbacks do not arrive. If the log was full, the driver may have dropped more.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_listener_poll(
    listener: Option<&glwhy_listener>,
    log_was_full: Option<&mut MaybeUninit<bool>>,
) -> glwhy_status {
    answer(log_was_full, || Ok(listener.ok_or_else(|| is_null("listener"))?.0.poll()?))
}

/// Replaces the filter. Do this outside debug groups: closing one puts the driver's own filters back as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_listener_set_filter(
    listener: Option<&glwhy_listener>,
    filter: Option<&glwhy_filter>,
) -> glwhy_status {
    // SAFETY: the header's rules.
    run(|| Ok(listener.ok_or_else(|| is_null("listener"))?.0.set_filter(unsafe { read_filter(filter) }?)?))
}

/// Unregisters the callback. When this returns, the callback is not running on another thread and is never called again,
/// so its `user` may be freed. That holds whether the context is current, not current or gone.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_listener_free(listener: Option<Box<glwhy_listener>>) {
    contain(|| drop(listener));
}

/// Turns debug output on, and keeps up to `capacity` of the messages that pass `filter` until they are drained.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_queue_messages(
    context: Option<&glwhy_context>,
    delivery: glwhy_delivery,
    filter: Option<&glwhy_filter>,
    capacity: usize,
    queue: Option<&mut MaybeUninit<Option<Box<glwhy_queue>>>>,
) -> glwhy_status {
    make(queue, "queue", || {
        // SAFETY: the header's rules.
        let filter = unsafe { read_filter(filter) }?;
        Ok(glwhy_queue(toolkit(context)?.queue_messages(read_delivery(delivery)?, filter, capacity)?))
    })
}

/// Hands all that has arrived to `callback`, on this thread and oldest first. This callback may call GL. `dropped` gets
/// the number of later messages that did not fit. Where the context is current, the driver's log is polled first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_queue_drain(
    queue: Option<&glwhy_queue>,
    callback: glwhy_message_callback,
    user: *mut c_void,
    dropped: Option<&mut MaybeUninit<u64>>,
    log_was_full: Option<&mut MaybeUninit<bool>>,
) -> glwhy_status {
    run(|| {
        // SAFETY: the header's rules.
        let handler = unsafe { handler(callback, user as usize) }?;
        let batch = queue.ok_or_else(|| is_null("queue"))?.0.drain();
        batch.messages.iter().for_each(handler);
        put(dropped, batch.dropped);
        put(log_was_full, batch.log_was_full);
        Ok(())
    })
}

/// As glwhy_listener_set_filter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_queue_set_filter(
    queue: Option<&glwhy_queue>,
    filter: Option<&glwhy_filter>,
) -> glwhy_status {
    // SAFETY: the header's rules.
    run(|| Ok(queue.ok_or_else(|| is_null("queue"))?.0.set_filter(unsafe { read_filter(filter) }?)?))
}

/// Unregisters and frees a queue, whether the context is current, not current or gone.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_queue_free(queue: Option<Box<glwhy_queue>>) {
    contain(|| drop(queue));
}

/// Puts a message of the program's own into the stream. Its source is GL_DEBUG_SOURCE_APPLICATION or _THIRD_PARTY.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_insert_message(
    context: Option<&glwhy_context>,
    message: Option<&glwhy_message>,
) -> glwhy_status {
    run(|| {
        let it = message.ok_or_else(|| is_null("message"))?;
        // SAFETY: the header's rules.
        let text = unsafe { text::read(it.text, "text") }?;
        let message = Message::new(Source(it.source), Type(it.r#type), it.id, Severity(it.severity), text);
        Ok(toolkit(context)?.insert_message(&message)?)
    })
}

/// A few words for a message's source, type or severity, such as "shader compiler", or "unknown". It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_message_field_name(value: u32) -> *const c_char {
    strings::constant(Source(value).name().or(Type(value).name()).or(Severity(value).name()).unwrap_or("unknown"))
}
