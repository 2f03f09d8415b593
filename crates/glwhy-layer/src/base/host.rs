//! What the layer needs from whoever embeds it.

use super::locks::lock;
use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::{Event, ObservationId};
use glwhy_protocol::inspection::Order;
use glwhy_protocol::settings::Settings;
use glwhy_report::{Frame, SiteId};
use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, OnceLock};

pub trait Platform: Send + Sync {
    /// Takes an event, on the thread that caused it. GL calls made in here are not watched.
    fn send(&self, event: Event);

    /// Sends [`Event::Inquiry`] and waits for the reply.
    fn questions_about(&self, _site: SiteId) -> Vec<usize> {
        Vec::new()
    }

    /// Sends [`Event::NullCall`] and waits for the reply.
    fn functions_named_at(&self, _site: SiteId) -> Vec<usize> {
        Vec::new()
    }

    /// While a frame is held: waits for the command's next order. `None` when the program is to go on.
    fn next_order(&self) -> Option<Order> {
        None
    }

    /// Called each time an observation is made, repeats included, on the thread that made it.
    fn counted(&self, _id: ObservationId) {}

    /// Called in a thread's first GL call, and in its first after [`Counters::notices`] has been raised.
    fn take_notice(&self) {}

    /// Called before a GL call on a thread for which the layer knows no context, or may know the wrong one because it
    /// does not see every call. This tells [`contexts`](crate::contexts) what the window system knows.
    fn find_context(&self) {}

    /// The width and height of the surface that the current context draws to and reads from.
    fn window_size(&self) -> Option<(u32, u32)> {
        None
    }

    /// Whether [`find_context`](Self::find_context) finding nothing proves that no context is current.
    fn knows_every_context(&self) -> bool {
        false
    }
}

/// Reads the call stack of an interpreter, whose native stack says nothing about the user's line.
#[derive(Clone, Copy)]
pub struct Interpreter {
    /// Called at every GL call: a hash of the script's stack, or 0 where no script is running on this thread.
    pub fingerprint: fn() -> u64,
    /// Called for each new fingerprint: the frames, innermost first.
    pub frames: fn() -> Vec<Frame>,
}

pub struct Host {
    pub platform: Box<dyn Platform>,
    pub counters: &'static Counters,
    pub settings: Settings,
    /// Whether all of the program's GL calls pass through the layer.
    pub sees_every_call: bool,
    pub interpreter: Option<Interpreter>,
}

static HOST: OnceLock<Host> = OnceLock::new();

pub fn set_host(host: impl FnOnce() -> Host) {
    HOST.get_or_init(host);
}

#[inline]
pub fn host() -> Option<&'static Host> {
    HOST.get()
}

/// Whether the user asks about a picture.
pub fn has_questions() -> bool {
    host().is_some_and(|host| host.settings.has_questions())
}

/// The platform that the program is judged against.
pub fn target() -> Option<&'static glwhy_target::Target> {
    host()?.settings.target.as_ref()
}

pub fn send(event: Event) {
    if let Some(host) = host() {
        host.platform.send(event);
    }
}

pub static CUTS_SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Says, once, that a limit was passed.
pub fn cut(what: &str) {
    say_once(what, Event::Cut);
}

/// Says, once, that findings may be missing, which fails a gate.
pub fn lose(what: &str) {
    say_once(what, Event::Lost);
}

fn say_once(what: &str, event: fn(String) -> Event) {
    let is_new = |mut said: MutexGuard<BTreeSet<String>>| !said.contains(what) && said.insert(what.to_owned());
    if is_new(lock(&CUTS_SAID)) {
        send(event(what.to_owned()));
    }
}
