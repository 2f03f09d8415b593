//! Where the path of a call meets the probes.

use super::Probes;
use super::requests::MOST_REQUESTED;
use super::workspace::Workspace;
use crate::base::call::InterceptedCall;
use crate::base::guard::PanicGuard;
use crate::base::host::{cut, send};
use crate::replay::{ProbeContext, Window, obstacle_to_repeating, with_repeat};
use crate::report::{Basis, Reporter};
use crate::tracker::{Tracker, begin_end};
use glwhy_checks::Draw;
use glwhy_protocol::events::Event;
use glwhy_report::SiteId;
use std::cell::RefCell;

static GUARD: PanicGuard = PanicGuard::new("probes");

/// What the window's framebuffer is.
#[derive(Clone, Copy, Debug)]
pub struct Drawable {
    pub size: (u32, u32),
    /// False for a pbuffer.
    pub is_on_screen: bool,
}

impl Probes {
    /// After a panic nothing would take back what is held, so that goes too.
    fn guarded(&mut self, reporter: &mut Reporter, work: impl FnOnce(&mut Self, &mut Reporter)) {
        if GUARD.run(|| work(self, reporter)).is_none() {
            let bases = [Basis::Blank, Basis::Survey, Basis::Unpresented, Basis::Undrawn];
            bases.into_iter().for_each(|basis| reporter.pending.withdraw(basis, &[]));
            *self = Self { is_off: true, ..Self::default() };
        }
    }

    /// Runs `work` unnoticed.
    fn in_workspace(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        work: impl FnOnce(&mut Self, &Workspace),
    ) {
        ProbeContext::enter(tracker, self.window, |context| {
            work(self, &Workspace { context, reporter: RefCell::new(reporter) })
        });
        if std::mem::take(&mut self.requests.is_cut) {
            cut(&format!("more than {MOST_REQUESTED} different draws in one context; later ones are not examined"));
        }
    }

    /// The context now draws into `handle`. `describe` is called only if it is needed.
    pub fn note_drawable(&mut self, tracker: &mut Tracker, handle: usize, describe: &dyn Fn() -> Option<Drawable>) {
        if self.is_surveying() && std::mem::replace(&mut self.drawable, handle) != handle {
            let drawable = describe();
            tracker.history.window_size = drawable.map(|drawable| drawable.size.into());
            self.window = Window { is_on_screen: drawable.is_some_and(|it| it.is_on_screen), owns_pixels: None };
            self.has_new_window();
        }
    }

    /// Before a draw whose kind is new, or any draw while [`Self::is_surveying`].
    pub fn before_draw_call(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        kind: u64,
    ) {
        if begin_end::is_list_without_pixels(tracker, intercepted) {
            return;
        }
        if !self.is_surveying() && !self.is_off {
            self.coverage.note_new(kind);
        } else if self.counts_draw(kind, intercepted.visit.site) {
            self.guarded(reporter, |probes, reporter| {
                let (past, refusal) = (tracker.past_of(intercepted), obstacle_to_repeating(tracker, &intercepted.call));
                // SAFETY: the intercepted call is in progress.
                let forward = || _ = unsafe { intercepted.forward.run() };
                probes.in_workspace(tracker, reporter, |probes, workspace| {
                    let draw = Draw::new(workspace.view, intercepted.call);
                    probes.before_draw(workspace, &draw, past, refusal.map_or(Ok(&forward), Err));
                });
            });
        }
    }

    /// Before a clear or another transfer, while [`Self::is_surveying`].
    #[cold]
    pub fn before_transfer_call(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
    ) {
        if self.counts_transfer(reporter) {
            self.guarded(reporter, |probes, reporter| {
                let past = tracker.past_of(intercepted);
                probes.in_workspace(tracker, reporter, |probes, workspace| {
                    probes.before_transfer(workspace, &intercepted.call, past)
                });
            });
        }
    }

    /// After each call while [`Self::is_watching`]: the draw itself, or one from `glBegin` to `glEnd`. `is_faulted`
    /// tells whether a rule has spoken about a call site.
    #[cold]
    pub fn after_call(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        intercepted: &InterceptedCall,
        has_succeeded: bool,
        is_faulted: impl FnOnce(SiteId) -> bool,
    ) {
        self.guarded(reporter, |probes, reporter| {
            let is_open = tracker.history.open_begin.is_some();
            if is_open || probes.recording.is_some() {
                probes.recording.get_or_insert_default().add(&tracker.gl, &intercepted.call);
            }
            let Some(watch) = probes.watch.take_if(|_| !is_open) else { return };
            let (recording, past) = (probes.recording.take(), watch.past.clone());
            let is_explained = !has_succeeded || is_faulted(past.site);
            with_repeat(tracker, intercepted, recording.as_ref(), |tracker, repeat| {
                let repeat = if has_succeeded { repeat } else { Err("it failed") };
                probes.in_workspace(tracker, reporter, |probes, workspace| {
                    probes.after_draw(workspace, &Draw::new(workspace.view, past.call()), watch, repeat, is_explained);
                });
            });
        });
    }

    /// Just before the swap. `window` gives the size of the surface.
    pub fn before_swap(
        &mut self,
        tracker: &mut Tracker,
        reporter: &mut Reporter,
        window: &dyn Fn() -> Option<(u32, u32)>,
    ) {
        self.guarded(reporter, |probes, reporter| {
            if probes.count_frame(reporter, tracker.history.frame) {
                let size = window().map(Into::into);
                if std::mem::replace(&mut tracker.history.window_size, size) != size {
                    probes.has_new_window();
                }
                probes.in_workspace(tracker, reporter, Self::end_frame);
            }
        });
    }

    /// Tells the collector how many kinds of draw the budget has not reached.
    pub fn tell_passed_over(&mut self, tracker: &Tracker) {
        let (left, all) = (self.coverage.passed_over, self.coverage.total());
        if std::mem::replace(&mut self.passed_over_told, left) != left {
            let text = format!("experiments on {left} of {all} kinds of draw; the other checks saw every draw");
            let topic = format!("experiments of context {}", tracker.history.context);
            send(Event::Unexamined { topic, text: (left > 0).then_some(text) });
        }
    }
}
