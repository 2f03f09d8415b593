//! What the layer keeps for one context, and how it asks that context questions unnoticed.

use crate::bracket::{Bracket, ListEffect};
use crate::contexts::Changes;
use crate::draws::Draws;
use crate::errors::Errors;
use crate::frames::Frames;
use crate::guard::lock;
use crate::host::{host, send};
use crate::listen::{self, Hearing, Listener};
use crate::probe::Probe;
use crate::query::Query;
use crate::record::{Bindings, Recent};
use crate::reporter::Claims;
use crate::shaders::Shaders;
use glwhy_checks::View;
use glwhy_checks::history::{History, Objects};
use glwhy_gl::Gl;
use glwhy_report::events::{ContextInfo, Event, ObservationId, SiteId};
use rustc_hash::FxHashMap;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// What the contexts of a share group have in common.
#[derive(Default)]
pub(crate) struct Shared {
    pub objects: Objects,
    pub claims: Claims,
    /// The display lists that do more than draw.
    pub lists: FxHashMap<u32, ListEffect>,
    /// Whether objects may have changed in ways that were not recorded.
    pub is_incomplete: bool,
}

pub(crate) struct Context {
    pub handle: usize,
    pub gl: Gl,
    pub changes: Changes,
    pub history: History,
    pub shared: Arc<Mutex<Shared>>,
    pub bindings: Bindings,
    pub recent: Recent,
    pub listener: &'static Listener,
    pub hearing: Hearing,
    pub errors: Errors,
    pub bracket: Bracket,
    pub draws: Draws,
    pub frames: Frames,
    pub shaders: Shaders,
    pub probe: Probe,
    /// The provisional findings of the last look at each call site.
    pub held_by_site: FxHashMap<SiteId, Vec<ObservationId>>,
    /// What was found in the call in progress before it ran.
    pub previewed: Vec<ObservationId>,
    pub sees_every_call: bool,
    is_quiet: bool,
}

impl Context {
    /// `gl`'s context must be current, as it is whenever a thread holds the result.
    pub fn new(handle: usize, gl: Gl, shared: Arc<Mutex<Shared>>, changes: Changes, is_from_birth: bool) -> Box<Self> {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let sees_every_call = host().is_some_and(|host| host.sees_every_call);
        lock(&shared).objects.contexts += 1;
        let history = History {
            context: NEXT_ID.fetch_add(1, Relaxed),
            frame: 1,
            is_complete: sees_every_call && is_from_birth,
            was_made_debug: changes.added_debug,
            ..History::default()
        };
        let mut context = Box::new(Self {
            handle,
            gl,
            changes,
            history,
            shared,
            bindings: Bindings::default(),
            recent: Recent::default(),
            listener: Listener::new(),
            hearing: Hearing::default(),
            errors: Errors::default(),
            bracket: Bracket::default(),
            draws: Draws::default(),
            frames: Frames::default(),
            shaders: Shaders::default(),
            probe: host().map_or_else(Probe::default, |host| Probe::new(&host.settings)),
            held_by_site: FxHashMap::default(),
            previewed: Vec::new(),
            sees_every_call,
            is_quiet: false,
        });
        listen::start(&mut context);
        let profile = &context.gl.profile;
        send(Event::Context(ContextInfo {
            version: profile.version_text.clone(),
            vendor: profile.vendor.clone(),
            renderer: profile.renderer.clone(),
            debug: profile.is_debug(),
            strategy: context.hearing.name().to_owned(),
        }));
        context
    }

    /// The context is destroyed and not current, so no GL call may be made.
    #[allow(clippy::boxed_local)]
    pub fn end(mut self: Box<Self>) {
        crate::frames::context_ends(&mut self);
        lock(&self.shared).objects.remove_context(self.history.context);
        self.listener.retire();
    }

    /// Stops rules from concluding anything from what history lacks.
    pub fn lose_track(&mut self) {
        self.history.is_complete = false;
        lock(&self.shared).is_incomplete = true;
    }

    /// Whether errors may be waiting that no intercepted call raised.
    #[inline(always)]
    pub fn needs_care_before_calls(&self) -> bool {
        self.listener.has_heard() || self.hearing.polls_before_calls
    }

    #[inline(always)]
    pub fn may_have_error(&self) -> bool {
        self.listener.has_heard() || self.hearing.asks_after_calls
    }

    /// Whether the layer may make GL calls of its own now.
    pub fn can_ask(&self) -> bool {
        self.history.open_begin.is_none() && !self.errors.is_lost
    }

    /// Runs `work` so that the errors and debug messages that its GL calls cause never reach the program.
    ///
    /// `None` where no call may be made. While a display list is open, calls that set state would be compiled into it.
    pub fn quietly<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        struct Quiet<'a>(&'a mut Context, bool);
        impl Drop for Quiet<'_> {
            fn drop(&mut self) {
                // SAFETY: the context is current, outside glBegin.
                unsafe { self.0.gl.drain_errors() }.for_each(drop);
                listen::unmute(self.0, self.1);
                self.0.is_quiet = false;
            }
        }
        if self.is_quiet {
            return Some(work(self));
        }
        if !self.can_ask() {
            return None;
        }
        crate::errors::save_for_program(self);
        self.is_quiet = true;
        let lent_callback = listen::mute(self);
        let quiet = Quiet(self, lent_callback);
        Some(work(quiet.0))
    }

    /// Gives `work` the rules' view of this context. Where the driver cannot be asked, it answers nothing.
    pub fn view<R>(&mut self, work: impl FnOnce(View, &mut Claims) -> R) -> R {
        let mut work = Some(work);
        let mut run = |context: &mut Self, can_ask| work.take().map(|work| context.view_with(can_ask, work));
        let asked = self.quietly(|context| run(context, true)).flatten();
        asked.or_else(|| run(self, false)).expect("one of the two runs takes the work")
    }

    pub fn view_with<R>(&mut self, can_ask: bool, work: impl FnOnce(View, &mut Claims) -> R) -> R {
        let mut shared = lock(&self.shared);
        let Shared { objects, claims, is_incomplete, .. } = &mut *shared;
        self.recent.write_back(objects);
        self.history.is_complete &= !*is_incomplete && !crate::intercept::HISTORY.is_blown();
        let driver = Query::new(&self.gl, &self.history, objects, can_ask);
        work(View { driver: &driver, history: &self.history, objects }, claims)
    }
}
