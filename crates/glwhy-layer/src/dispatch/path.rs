//! The path of a call.

use super::context::Context;
use super::no_context;
use super::plan::{Plan, Role};
use super::thread::{self, Thread};
use crate::analysis::{blank_frame, calls, errors};
use crate::base::call::{Forward, InterceptedCall};
use crate::base::floats::Oddity;
use crate::base::guard::PanicGuard;
use crate::base::host::host;
use crate::base::reentry::{Entered, flags};
use crate::base::sites::{self, Caller, Visit};
use crate::base::stack::with_room;
use crate::report;
use crate::tracker::debug_output::{self, Listener};
use crate::tracker::record::Setter;
use crate::tracker::{Complaint, HISTORY, Outcome, begin_end, record};
use glwhy_checks::Call;
use glwhy_checks::rules::debug::gl_call_in_debug_callback;
use glwhy_gl::Family;
use glwhy_gl::consts::*;
use glwhy_report::SiteId;

static SITES: PanicGuard = PanicGuard::new("call sites");
static STATE: PanicGuard = PanicGuard::new("context tracking");
static ERRORS: PanicGuard = PanicGuard::new("error checks");
static CALLS: PanicGuard = PanicGuard::new("call checks");
pub static TARGET: PanicGuard = PanicGuard::new("the checks against the target");
pub static DRAWS: PanicGuard = PanicGuard::new("draw checks");
pub static SANITIZER: PanicGuard = PanicGuard::new("the search for undefined results");
pub static QUESTIONS: PanicGuard = PanicGuard::new("questions about a frame");
pub static SHADERS: PanicGuard = PanicGuard::new("shader checks");

/// Everything but the driver's own function and the program's callback runs under a [`PanicGuard`], so only the
/// program's exceptions unwind from here. Those two also run on the program's own stack.
///
/// # Safety
/// `words` and `forward` must describe a call of `plan`'s function that is in progress.
#[inline(always)]
pub unsafe fn intercept(plan: &'static Plan, words: &[u64], caller: Caller, forward: Forward) -> u64 {
    let call = Call { function: plan.function, words, result: 0 };
    let Some(mut entered) = flags().enter(caller.stack) else {
        if flags().is_first_call_of_callback() {
            STATE.run(|| with_room(|| report_call_in_callback(&call, caller)));
        }
        // SAFETY: the caller's promise.
        return unsafe { forward.run() };
    };
    // SAFETY: the caller's promise.
    let Some(mut thread) = Thread::of(&mut entered) else { return unsafe { forward.run() } };
    let calls = thread::count_call(thread.counters);
    let visit = SITES.run(|| {
        let visit = thread.sites.visit(caller, plan.function.func as u16, calls);
        thread.sites.allow(caller, visit, plan.frequency.unwatched_after(visit.count));
        visit
    });
    let visit = visit.unwrap_or(Visit { site: SiteId(0), count: 1, is_whole: false });
    let mut intercepted = InterceptedCall { call, caller, visit, forward };
    if thread.context.is_none() || thread.switches_untold || visit.count == 1 {
        STATE.run(|| with_room(|| no_context::search(&mut entered, visit.count == 1)));
        // SAFETY: the caller's promise.
        let Some(same) = Thread::of(&mut entered) else { return unsafe { forward.run() } };
        thread = same;
    }
    let Some(context) = &mut thread.context else {
        STATE.run(|| with_room(|| no_context::report(&intercepted, thread.had_context)));
        return intercepted.run(thread.counters);
    };

    context.count_call();
    let is_wanted = CALLS.run(|| context.calls.wants(&context.tracker, &intercepted, plan.frequency)) == Some(true);
    let has_prelude = matches!(plan.role, Role::Draw | Role::OpenDraw | Role::Transfer)
        || plan.function.family == Family::GetDebugMessageLog
        || context.tracker.may_have_stray_error()
        || plan.may_end_round
        || (context.judge.is_some() && plan.function.family == Family::Get)
        || context.questions.is_keeping();
    if has_prelude && let Some(answer) = with_room(|| context.before(plan, &intercepted, is_wanted)) {
        return answer;
    }
    intercepted.call.result = intercepted.run(thread.counters);
    let listener = context.finish(plan, &mut intercepted, is_wanted);
    let is_steady = !thread.switches_untold && context.is_steady();
    entered.declare_steady(is_steady);
    leave(entered, listener);
    intercepted.call.result
}

/// Lets go of the thread, and only then calls the program's callback, which may never return.
#[inline(always)]
pub fn leave(entered: Entered, listener: &Listener) {
    drop(entered);
    if listener.has_deferred_callbacks() {
        listener.deliver();
    }
}

#[cold]
fn report_call_in_callback(call: &Call, caller: Caller) {
    let mut diagnosis = gl_call_in_debug_callback::diagnosis(call);
    diagnosis.finding.function = Some(call.name().to_owned());
    report::report_alone(&gl_call_in_debug_callback::RULE, diagnosis, sites::walk_from(caller));
}

/// What is odd about the floats of a call that has succeeded.
#[inline(always)]
pub fn oddity_of(plan: &Plan, words: &[u64]) -> Option<Oddity> {
    // SAFETY: the driver has read the floats, unless it ignored the call for its location.
    (!plan.uniform.is_ignored(words)).then(|| unsafe { plan.floats.oddity(words) })?
}

impl Context {
    #[inline]
    fn count_call(&mut self) {
        if self.questions.is_between_frames(&self.tracker) {
            QUESTIONS.run(|| with_room(|| self.questions.begin_frame()));
        }
        self.tracker.history.order += 1;
    }

    /// Whether the next call may take the short path.
    #[inline]
    fn is_steady(&self) -> bool {
        let is_examined = self.questions.is_keeping() || self.questions.is_between_frames(&self.tracker);
        self.tracker.is_steady() && (!is_examined || QUESTIONS.is_disabled())
    }

    /// Returns the result of a call that the layer answers in the driver's place.
    fn before(&mut self, plan: &Plan, intercepted: &InterceptedCall, is_wanted: bool) -> Option<u64> {
        let Self { tracker, reporter, probes, .. } = self;
        if tracker.may_have_stray_error() && tracker.can_ask() {
            // They are reported now, so that this call is not blamed.
            ERRORS.run(|| tracker.check_errors().complaint.map(|it| errors::report_strays(tracker, reporter, &it)));
        }
        match plan.role {
            Role::DebugState => {
                let of_target =
                    self.judge.as_ref().and_then(|it| TARGET.run(|| it.answer(tracker, &intercepted.call))?);
                return of_target.or_else(|| STATE.run(|| debug_output::answer(tracker, intercepted))?);
            }
            _ if tracker.begin_end.is_active() => {}
            Role::Draw | Role::OpenDraw => {
                self.draws.window = probes.window;
                let kind = DRAWS.run(|| self.draws.before(tracker, reporter, intercepted, &plan.draw));
                if let Some(judge) =
                    self.judge.as_mut().filter(|it| it.wants_next_draw || kind.is_some_and(|it| it.is_new))
                {
                    TARGET.run(|| judge.before_draw(tracker, reporter, intercepted));
                }
                if let Some(kind) = kind {
                    self.sanitizer.window = probes.window;
                    let standing = (kind.is_new, self.draws.has_fault(kind.signature));
                    SANITIZER.run(|| self.sanitizer.before_draw(tracker, reporter, intercepted, standing));
                }
                if !plan.draw.is_dispatch() && (probes.is_surveying() || kind.is_some_and(|kind| kind.is_new)) {
                    probes.before_draw_call(tracker, reporter, intercepted, kind.map_or(0, |kind| kind.signature));
                }
            }
            Role::Transfer => {
                if plan.function.family == Family::UnmapBuffer {
                    HISTORY.run(|| record::read_mapping(tracker, &intercepted.call));
                }
                if is_wanted && plan.is_looked_at_before {
                    CALLS.run(|| calls::before(tracker, reporter, intercepted));
                }
                if probes.is_surveying() && blank_frame::is_transfer(plan.function.family) {
                    probes.before_transfer_call(tracker, reporter, intercepted);
                }
            }
            _ => {}
        }
        if plan.may_end_round || self.questions.is_keeping() {
            QUESTIONS.run(|| self.questions.before_call(tracker, probes.window, intercepted));
        }
        None
    }

    /// What follows the driver's own function. `is_wanted` if the rules about calls should see it.
    #[inline(never)]
    pub fn finish(&mut self, plan: &Plan, intercepted: &mut InterceptedCall, is_wanted: bool) -> &'static Listener {
        with_room(|| match plan.role {
            Role::GetError => {
                let answer = STATE.run(|| self.answer_get_error(plan, intercepted));
                intercepted.call.result = answer.map_or(intercepted.call.result, u64::from);
            }
            _ => self.after(plan, intercepted, is_wanted),
        });
        self.note_surveys();
        self.tracker.listener
    }

    #[inline(always)]
    fn after(&mut self, plan: &Plan, intercepted: &mut InterceptedCall, is_wanted: bool) {
        let has_succeeded = self.check(plan, intercepted);
        let Self { tracker, reporter, draws, .. } = self;
        if self.questions.is_keeping() {
            QUESTIONS.run(|| self.questions.after_call(tracker, self.probes.window, intercepted, has_succeeded));
        }
        if draws.is_in_progress() {
            DRAWS.run(|| draws.after(tracker, reporter, intercepted, has_succeeded));
            if has_succeeded && plan.role == Role::Draw {
                DRAWS.run(|| record::record_draw_writes(tracker, intercepted));
            }
        }
        if is_wanted && plan.is_looked_at_before {
            CALLS.run(|| reporter.pending.settle_call(has_succeeded));
        }
        if self.sanitizer.is_waiting() {
            SANITIZER.run(|| self.sanitizer.after_call(tracker, reporter, intercepted, has_succeeded));
        }
        if self.probes.is_watching() {
            let is_faulted = |site| draws.is_faulted(site) || self.sanitizer.is_faulted(site);
            self.probes.after_call(tracker, reporter, intercepted, has_succeeded, is_faulted);
        }
        if !has_succeeded {
            return;
        }
        if let Some(judge) = &mut self.judge {
            TARGET.run(|| judge.after(tracker, reporter, intercepted, plan.interest));
        }
        let oddity = oddity_of(plan, intercepted.call.words);
        if is_wanted || (oddity.is_some() && plan.function.family != Family::Uniform) {
            CALLS.run(|| calls::after(tracker, reporter, intercepted));
        }
        self.record(plan, intercepted.call, intercepted.visit.site, oddity);
        let Self { tracker, reporter, .. } = self;
        if self.questions.is_keeping() {
            QUESTIONS.run(|| self.questions.after_record(tracker, self.probes.window, intercepted));
        }
        match plan.role {
            Role::DebugState => STATE.run(|| debug_output::disguise(tracker, intercepted)),
            Role::Shader => SHADERS
                .run(|| self.shaders.after(tracker, reporter, intercepted))
                .and_then(|()| SANITIZER.run(|| self.sanitizer.note_link(tracker, &intercepted.call))),
            Role::Transfer => SANITIZER.run(|| self.sanitizer.note_transfer(&intercepted.call, is_wanted)),
            Role::ResetStatus => ERRORS.run(|| errors::note_reset_status(tracker, reporter, intercepted)),
            _ => None,
        };
    }

    /// For a call that has succeeded.
    #[inline(never)]
    pub fn record(&mut self, plan: &Plan, call: Call, site: SiteId, oddity: Option<Oddity>) {
        HISTORY.run(|| {
            if let Some(uniform) = self.tracker.record(plan.recorder.as_ref(), call, site) {
                self.draws.note_uniform(plan.uniform, uniform, call.words, oddity);
            }
        });
        plan.setter.inspect(|&setter| self.note_setter(setter, &call, site));
    }

    #[inline(always)]
    pub fn note_setter(&mut self, setter: Setter, call: &Call, site: SiteId) {
        if self.questions.is_keeping() || !setter.is_needless(&self.tracker.history) {
            self.record_setter(setter, call, site);
        }
    }

    #[inline(never)]
    fn record_setter(&mut self, setter: Setter, call: &Call, site: SiteId) {
        let is_examined = self.questions.is_keeping() || host().is_some_and(|it| !it.settings.why_draw.is_empty());
        QUESTIONS.run(|| setter.note(&mut self.tracker, call, site, is_examined));
    }

    /// Reports what went wrong in the call that has just run. True if it ran and raised no error.
    #[inline(always)]
    fn check(&mut self, plan: &Plan, intercepted: &InterceptedCall) -> bool {
        let tracker = &mut self.tracker;
        let outcome = if matches!(plan.role, Role::OpenDraw | Role::Boundary) || tracker.begin_end.is_active() {
            STATE.run(|| begin_end::after(tracker, intercepted, plan.recorder.is_some()))
        } else if tracker.may_have_error() {
            ERRORS.run(|| tracker.check_errors())
        } else {
            return true;
        };
        let Outcome { has_succeeded, complaint } = outcome.unwrap_or(Outcome::FAILURE);
        complaint.inspect(|complaint| self.explain(intercepted, complaint));
        has_succeeded
    }

    #[cold]
    fn explain(&mut self, intercepted: &InterceptedCall, complaint: &Complaint) {
        let Self { tracker, reporter, .. } = self;
        if !complaint.codes.is_empty() {
            // The call may have failed only because a compile or a link did.
            SHADERS.run(|| self.shaders.settle(tracker, reporter));
        }
        if complaint.codes.contains(&GL_INVALID_FRAMEBUFFER_OPERATION) {
            CALLS.run(|| {
                let framebuffer = record::bound(tracker).draw_framebuffer;
                calls::withdraw_status(tracker, reporter, framebuffer);
            });
        }
        ERRORS.run(|| self.errors.conclude(tracker, reporter, intercepted, complaint));
    }

    /// The driver has just given its own answer to the program's `glGetError`.
    fn answer_get_error(&mut self, plan: &Plan, intercepted: &InterceptedCall) -> u32 {
        let (tracker, code) = (&mut self.tracker, intercepted.call.result as u32);
        if tracker.history.open_begin.is_some() && code == GL_NO_ERROR {
            self.check(plan, intercepted);
            return GL_NO_ERROR;
        }
        if let Some(mut complaint) = tracker.note_error_read(code) {
            complaint.earlier = begin_end::take_failed_begin(tracker);
            complaint.messages = tracker.take_messages();
            match complaint.earlier {
                Some(_) => self.explain(intercepted, &complaint),
                None => errors::report_strays(tracker, &mut self.reporter, &complaint),
            }
        }
        let history = &self.tracker.history;
        if history.last(Family::GetError).is_none_or(|past| past.frame != history.frame) {
            self.record(plan, intercepted.call, intercepted.visit.site, None);
        }
        self.tracker.error_for_program(code)
    }
}
