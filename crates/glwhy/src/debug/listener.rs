//! A closure's registration with the driver.

use super::handlers::{self, Token};
use super::{Filter, Message, Pattern, Severity};
use crate::{Context, Error, Feature, Result, lock, system};
use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use glwhy_gl::debug::{DebugApi, RawCallback, Registration};
use std::ffi::c_void;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

/// How messages travel from the driver.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delivery {
    /// By callback, when it suits the driver: perhaps late, on other threads, and on several at once.
    #[default]
    Asynchronous,
    /// By callback, inside the guilty call and on its thread, so that a backtrace shows that call. This can cost much
    /// time: it turns off a driver's own threads, on Mesa for the rest of the context's life.
    Synchronous,
    /// With no callback. Messages wait in the driver's log, which may be very short, until it is polled.
    Log,
}

/// A closure's registration. See [`Context::listen`].
///
/// Once this is dropped, the closure is not running on another thread and is never called again, whether the context is
/// current, not current or gone. If it is current, the earlier switches are put back, and so is the earlier callback
/// unless the delivery was [`Delivery::Log`]. The driver's filters become those of a new context, as GL cannot tell
/// what they were.
#[derive(Debug)]
#[must_use = "the closure is unregistered when this is dropped"]
pub struct Listener {
    context: Context,
    token: Token,
    filter: Arc<Mutex<Filter>>,
    /// The callback and user pointer that were given to the driver, as addresses.
    own: [usize; 2],
    earlier: [usize; 2],
    /// Each switch that was changed, with its earlier state.
    switches: Vec<(u32, bool)>,
}

impl Context {
    /// Turns debug output on, and hands each message that passes `filter` to `handler`.
    ///
    /// `handler` must not call GL or the window system. A panic in it is shown as usual and goes no further. Dropping
    /// the listener waits for it, so do not drop it while holding a lock that `handler` takes.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// use glwhy::debug::{Delivery, Filter, Type};
    ///
    /// let (sender, receiver) = std::sync::mpsc::channel();
    /// let listener = toolkit.listen(Delivery::Synchronous, Filter::without_chatter(), move |message| {
    ///     eprintln!("{message}");
    ///     sender.send(message.ty).ok();
    /// })?;
    /// unsafe { gl.enable(glow::TRIANGLES) };
    /// assert_eq!(receiver.try_recv(), Ok(Type::ERROR));
    /// drop(listener);
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Unsupported`] without [`Feature::DebugOutput`], [`Error::HidesErrors`], [`Error::AlreadyListening`] or
    /// [`Error::HiddenCallback`].
    pub fn listen(
        &self,
        delivery: Delivery,
        filter: Filter,
        handler: impl Fn(&Message) + Send + Sync + 'static,
    ) -> Result<Listener> {
        let gl = self.with(Feature::DebugOutput)?;
        filter.validate()?;
        if self.0.has_listener.swap(true, SeqCst) {
            return Err(Error::AlreadyListening);
        }
        // SAFETY: the context is current and has debug output.
        let registration = unsafe { gl.debug_callback() };
        let earlier = match registration {
            Registration::Known(earlier) => earlier,
            Registration::Hidden if delivery == Delivery::Log || !self.0.has_registered.load(SeqCst) => {
                self.0.has_listener.store(false, SeqCst);
                return Err(Error::HiddenCallback);
            }
            Registration::Hidden | Registration::Unaskable => [0, 0],
        };
        self.0.has_registered.fetch_or(delivery != Delivery::Log, SeqCst);
        system::stay_loaded();
        // SAFETY: as above.
        unsafe { filter.tell_driver(gl) };
        let filter = Arc::new(Mutex::new(filter));
        let (in_force, vendor) = (filter.clone(), self.capabilities().vendor.clone());
        let token = Token::new(move |message| {
            if lock(&in_force).passes(&vendor, message) {
                handler(message);
            }
        });
        let own = match delivery {
            Delivery::Log => [0, 0],
            _ => [handlers::callback as RawCallback as usize, token.as_user_pointer().addr()],
        };
        let wanted = [
            Some((GL_DEBUG_OUTPUT_SYNCHRONOUS, delivery == Delivery::Synchronous)),
            (gl.debug_api() == Some(DebugApi::Khr)).then_some((GL_DEBUG_OUTPUT, true)),
        ];
        // SAFETY: as above, and the callback takes any user pointer.
        unsafe {
            register(gl, registration, own);
            let changed = wanted.into_iter().flatten().filter(|&(name, on)| (gl.IsEnabled(name) != 0) != on);
            let switches: Vec<_> = changed.map(|(name, on)| (name, !on)).collect();
            switches.iter().for_each(|&(name, was_on)| switch(gl, name, !was_on));
            Ok(Listener { context: self.clone(), token, filter, own, earlier, switches })
        }
    }
}

impl Listener {
    /// Hands the closure the messages that wait in the driver's log: those from before it was registered, and all of
    /// them under [`Delivery::Log`] or where callbacks do not arrive, as with indirect GLX. Call it once a frame.
    ///
    /// Returns whether the log was full, in which case the driver may have dropped messages.
    ///
    /// # Errors
    /// [`Error::NoContext`] or [`Error::ContextLost`].
    pub fn poll(&self) -> Result<bool> {
        // SAFETY: the context is current and has debug output.
        let messages = unsafe { self.context.with(Feature::DebugOutput)?.fetch_messages() };
        messages.iter().for_each(|message| self.token.deliver(message));
        Ok(self.context.capabilities().limits.logged_messages.is_some_and(|limit| messages.len() >= limit))
    }

    /// Replaces the filter. Do this outside debug groups: closing one puts the driver's own filters back as they were,
    /// and what those mute never reaches this one.
    ///
    /// # Errors
    /// [`Error::HidesErrors`], [`Error::NoContext`] or [`Error::ContextLost`].
    pub fn set_filter(&self, filter: Filter) -> Result<()> {
        filter.validate()?;
        // SAFETY: the context is current and has debug output.
        unsafe { filter.tell_driver(self.context.with(Feature::DebugOutput)?) };
        *lock(&self.filter) = filter;
        Ok(())
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Ok(gl) = self.context.with(Feature::DebugOutput) {
            // SAFETY: the context is current and has debug output. The earlier callback was the driver's until ours
            // took its place; had its owner withdrawn it since, ours would be gone too.
            unsafe {
                let now = gl.debug_callback();
                if !matches!(now, Registration::Known(other) if other != self.own) {
                    // Log delivery registers nothing, so it cannot tell whether the earlier one has been withdrawn.
                    let earlier = if self.own == [0, 0] { [0, 0] } else { self.earlier };
                    // A hidden callback may be the program's by now. If it is still ours, it finds no closure.
                    if now != Registration::Hidden {
                        register(gl, now, earlier);
                    }
                    self.switches.iter().for_each(|&(name, was_on)| switch(gl, name, was_on));
                    Filter::all().mute(Pattern::any().severity(Severity::LOW)).tell_driver(gl);
                }
            }
        }
        self.context.0.has_listener.store(false, SeqCst);
    }
}

/// Sets nothing that is set already: a driver that hides its callback gives up its log at the first call.
unsafe fn register(gl: &Gl, now: Registration, wanted @ [callback, user]: [usize; 2]) {
    if now != Registration::Known(wanted) {
        // SAFETY: the caller has checked that the context is current and has debug output, and vouches for the pair.
        unsafe { gl.DebugMessageCallback(callback as *const c_void, user as *const c_void) }
    }
}

unsafe fn switch(gl: &Gl, name: u32, on: bool) {
    // SAFETY: as above.
    unsafe { if on { gl.Enable(name) } else { gl.Disable(name) } }
}
