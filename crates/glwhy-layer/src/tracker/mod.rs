//! Follows one context: its history, its bindings and its errors. It also asks the driver questions, unnoticed.

pub mod begin_end;
mod changes;
pub mod debug_output;
mod error_queue;
mod query;
pub mod record;
mod share_group;

pub use changes::Change;
pub use error_queue::{Complaint, Outcome};
pub use share_group::ShareGroup;

use crate::base::guard::PanicGuard;
use crate::base::host::{host, send};
use crate::base::stack::with_room;
use begin_end::BeginEnd;
use changes::ChangeLog;
use debug_output::{ErrorStrategy, Listener};
use error_queue::ErrorQueue;
use glwhy_checks::View;
use glwhy_checks::history::{History, Snapshot};
use glwhy_gl::{Gl, ObjectKind};
use glwhy_protocol::events::Event;
use glwhy_report::ContextInfo;
use query::Query;
use record::{Bindings, Clears, Recent, VertexArrays};
use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Recording runs under this. Once it has panicked, history is incomplete.
pub static HISTORY: PanicGuard = PanicGuard::new("history");

/// How the host changed the attributes that the program asked for. The program is shown its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct AttributeChanges {
    pub added_debug: bool,
    pub removed_no_error: bool,
}

pub struct Tracker {
    pub gl: Gl,
    pub history: History,
    pub group: Arc<ShareGroup>,
    pub bindings: Bindings,
    pub vertex_arrays: VertexArrays,
    pub changes: ChangeLog,
    pub listener: &'static Listener,
    pub strategy: ErrorStrategy,
    pub begin_end: BeginEnd,
    /// The outcome of the control that comes before all experiments.
    pub driver_paints: OnceCell<bool>,
    attribute_changes: AttributeChanges,
    recent: Recent,
    clears: Clears,
    errors: ErrorQueue,
    sees_every_call: bool,
    is_quiet: bool,
}

impl Tracker {
    /// `gl`'s context must be current, as it is whenever a thread holds the result.
    pub fn new(
        handle: usize,
        gl: Gl,
        group: Arc<ShareGroup>,
        attribute_changes: AttributeChanges,
        is_from_birth: bool,
    ) -> Self {
        static NEXT_ID: AtomicU32 = AtomicU32::new(1);
        let sees_every_call = host().is_some_and(|host| host.sees_every_call);
        group.objects.lock().contexts += 1;
        let history = History {
            context: NEXT_ID.fetch_add(1, Relaxed),
            frame: 1,
            is_complete: sees_every_call && is_from_birth,
            was_made_debug: attribute_changes.added_debug,
            ..History::default()
        };
        let mut tracker = Self {
            gl,
            history,
            changes: ChangeLog::new(&group.inboxes),
            group,
            bindings: Bindings::default(),
            vertex_arrays: VertexArrays::default(),
            listener: Listener::new(),
            strategy: ErrorStrategy::default(),
            begin_end: BeginEnd::default(),
            driver_paints: OnceCell::new(),
            attribute_changes,
            recent: Recent::default(),
            clears: Clears::default(),
            errors: ErrorQueue::default(),
            sees_every_call,
            is_quiet: false,
        };
        tracker.start_listening(handle);
        let profile = &tracker.gl.profile;
        send(Event::Context(ContextInfo {
            version: profile.version_text.clone(),
            vendor: profile.vendor.clone(),
            renderer: profile.renderer.clone(),
            debug: profile.is_debug(),
            strategy: tracker.strategy.name().to_owned(),
        }));
        tracker
    }

    /// The context is destroyed and not current, so no GL call may be made.
    pub fn end(&mut self) {
        self.group.remove_context(self.history.context, self.changes.is_alone());
        self.listener.retire();
    }

    /// Stops rules from concluding anything from what history lacks.
    pub fn lose_track(&mut self) {
        self.history.is_complete = false;
        self.group.is_incomplete.store(true, Relaxed);
    }

    /// Notes that an object is no longer as it was, for every context that can see it.
    fn note_change(&mut self, kind: ObjectKind, name: u32) {
        self.changes.note((kind, name));
    }

    /// Brings in what other contexts have changed.
    #[cold]
    fn read_inbox(&mut self) {
        self.changes.read_inbox(|change| self.recent.forget_use(change));
    }

    /// The objects that have changed since this was last asked. `None` if any may have.
    pub fn take_changes(&mut self, into: &mut Vec<Change>) -> Option<()> {
        if self.changes.has_news() {
            self.read_inbox();
        }
        self.changes.take(into)
    }

    /// Whether errors may be waiting that no intercepted call raised.
    #[inline(always)]
    pub fn may_have_stray_error(&self) -> bool {
        self.listener.has_heard() || self.strategy.polls_before_calls
    }

    #[inline(always)]
    pub fn may_have_error(&self) -> bool {
        self.listener.has_heard() || self.strategy.asks_after_calls
    }

    /// Whether a call needs nothing before it, and tells of its own errors. Only the long path changes this.
    #[inline(always)]
    pub fn is_steady(&self) -> bool {
        !self.strategy.asks_after_calls && !self.begin_end.is_active() && !HISTORY.is_disabled()
    }

    /// Whether the layer may make GL calls of its own now.
    pub fn can_ask(&self) -> bool {
        self.history.open_begin.is_none() && !self.errors.is_lost
    }

    /// Runs `work` so that the errors and debug messages that its GL calls cause never reach the program.
    ///
    /// `None` where no call may be made. While a display list is open, calls that set state would be compiled into it.
    pub fn quietly<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> Option<R> {
        struct Quiet<'a>(&'a mut Tracker, debug_output::Muting);
        impl Drop for Quiet<'_> {
            fn drop(&mut self) {
                // SAFETY: the context is current, outside glBegin.
                unsafe { self.0.gl.drain_errors() }.for_each(drop);
                self.0.unmute(self.1);
                self.0.is_quiet = false;
            }
        }
        if self.is_quiet {
            return Some(work(self));
        }
        self.can_ask().then(|| {
            with_room(|| {
                self.save_errors_for_program();
                self.is_quiet = true;
                let muting = self.mute();
                let quiet = Quiet(self, muting);
                work(quiet.0)
            })
        })
    }

    /// Gives `work` the rules' view of this context. Where the driver cannot be asked, it answers nothing.
    pub fn view<R>(&mut self, work: impl FnOnce(View) -> R) -> R {
        if !self.can_ask() {
            return self.view_of_history(work);
        }
        self.quietly(|tracker| tracker.view_with(true, |view, _| work(view))).expect("the driver can be asked")
    }

    /// A view whose driver answers nothing.
    pub fn view_of_history<R>(&mut self, work: impl FnOnce(View) -> R) -> R {
        with_room(|| self.view_with(false, |view, _| work(view)))
    }

    /// A view, and the functions for making quiet calls beside it. `None` where no call may be made.
    pub fn view_and_call<R>(&mut self, work: impl FnOnce(View, &Gl) -> R) -> Option<R> {
        self.quietly(|tracker| tracker.view_with(true, work))
    }

    fn view_with<R>(&mut self, can_ask: bool, work: impl FnOnce(View, &Gl) -> R) -> R {
        self.catch_up();
        self.history.is_complete &= !self.group.is_incomplete.load(Relaxed) && !HISTORY.is_disabled();
        // A snapshot waits for the lock, even in a fork handler of the program's.
        crate::base::locks::release_kept();
        let objects = Snapshot::new(self.group.objects.mutex());
        let driver = Query::new(&self.gl, &self.history, &self.group, can_ask);
        work(View { driver: &driver, history: &self.history, objects: &objects }, &self.gl)
    }
}
