//! The path of a call.

use crate::context::Context;
use crate::entry::{Caller, Forward};
use crate::guard::Fuse;
use crate::plan::{Plan, Role};
use crate::sites::Visit;
use crate::{bracket, draws, errors, listen, no_context, previews, probe, record, shaders, successes, thread};
use glwhy_checks::Call;
use glwhy_report::counters::ThreadCounters;
use glwhy_report::events::SiteId;
use std::sync::atomic::Ordering::Relaxed;

static SITES: Fuse = Fuse::new("call sites");
pub(crate) static DRAWS: Fuse = Fuse::new("draw checks");
static STATE: Fuse = Fuse::new("context tracking");
static ERRORS: Fuse = Fuse::new("error checks");
static SUCCESSES: Fuse = Fuse::new("call checks");
static SHADERS: Fuse = Fuse::new("shader checks");
pub(crate) static HISTORY: Fuse = Fuse::new("history");

/// A call of the program's, while the layer handles it.
#[derive(Clone, Copy)]
pub(crate) struct Live<'a> {
    pub plan: &'static Plan,
    pub call: Call<'a>,
    pub caller: Caller,
    pub visit: Visit,
    pub forward: Forward,
}

/// Everything but the driver's own function runs under a [`Fuse`], so only the program's exceptions unwind from here.
///
/// # Safety
/// `words` and `forward` must describe a call of `plan`'s function that is in progress.
#[inline(always)]
pub(crate) unsafe fn intercept(plan: &'static Plan, words: &[u64], caller: Caller, forward: Forward) -> u64 {
    let call = Call { function: plan.function, words, result: 0 };
    let Some(mut inside) = thread::flags().enter(caller.stack) else {
        STATE.run(|| listen::nested_call(&call, caller));
        // SAFETY: the caller's promise.
        return unsafe { forward.run() };
    };
    // SAFETY: the caller's promise.
    let Some(mut thread) = inside.thread() else { return unsafe { forward.run() } };
    let calls = thread::count_call(thread.counters);
    let visit = SITES.run(|| thread.sites.visit(caller, plan.function.func as u16, calls));
    let mut live = Live {
        plan,
        call,
        caller,
        visit: visit.unwrap_or(Visit { site: SiteId(0), count: 1, is_whole: false }),
        forward,
    };
    if thread.context.is_none() || thread.switches_untold || live.visit.count == 1 {
        STATE.run(|| no_context::search(&mut inside, live.visit.count == 1));
        // SAFETY: the caller's promise.
        let Some(same) = inside.thread() else { return unsafe { forward.run() } };
        thread = same;
    }
    let Some(context) = &mut thread.context else {
        STATE.run(|| no_context::report(&live, thread.had_context));
        return live.run(thread.counters);
    };

    context.history.order += 1;
    if (plan.role != Role::Plain || context.needs_care_before_calls())
        && let Some(answer) = before(context, &live)
    {
        return answer;
    }
    live.call.result = live.run(thread.counters);
    finish(context, live)
}

/// What follows the driver's own function.
#[inline(never)]
pub(crate) fn finish(context: &mut Context, mut live: Live) -> u64 {
    after(context, &mut live);
    if context.listener.has_mail_for_program() {
        listen::deliver(context);
    }
    live.call.result
}

impl Live<'_> {
    /// Calls the driver, and leaves word of it in case the program dies there.
    #[inline(always)]
    pub fn run(&self, counters: &ThreadCounters) -> u64 {
        struct InFlight<'a>(&'a ThreadCounters);
        impl Drop for InFlight<'_> {
            #[inline(always)]
            fn drop(&mut self) {
                self.0.function_in_flight.store(0, Relaxed);
            }
        }
        counters.site_in_flight.store(self.visit.site.0, Relaxed);
        counters.function_in_flight.store(self.plan.func as u32 + 1, Relaxed);
        let _in_flight = InFlight(counters);
        // SAFETY: a `Live` exists only during its call.
        unsafe { self.forward.run() }
    }

    /// The site, even where the budget for stack walks is spent.
    pub fn exact_site(&self) -> SiteId {
        if self.visit.is_whole { self.visit.site } else { crate::sites::walk_from(self.caller) }
    }
}

/// Returns the result of a call that the layer answers in the driver's place.
#[inline(never)]
fn before(context: &mut Context, live: &Live) -> Option<u64> {
    if context.needs_care_before_calls() {
        ERRORS.run(|| errors::collect_strays(context));
    }
    match live.plan.role {
        role @ (Role::Draw | Role::Begin | Role::List | Role::Previewed | Role::Transfer) => {
            match role {
                Role::Transfer => None,
                Role::Previewed => SUCCESSES.run(|| previews::before(context, live)),
                _ => DRAWS.run(|| draws::before(context, live)),
            };
            if context.probe.is_surveying() {
                probe::before(context, live);
            }
            None
        }
        Role::DebugState => STATE.run(|| listen::answer(context, live)).flatten(),
        _ => None,
    }
}

#[inline(always)]
fn after(context: &mut Context, live: &mut Live) {
    if live.plan.role == Role::GetError {
        live.call.result = STATE.run(|| errors::program_asks(context, live)).unwrap_or(live.call.result);
        return;
    }
    let is_unusual = matches!(live.plan.role, Role::Begin | Role::End | Role::List) || context.bracket.is_active();
    let succeeded = if is_unusual {
        STATE.run(|| bracket::after(context, live)).unwrap_or(false)
    } else {
        !context.may_have_error() || ERRORS.run(|| errors::check(context, live)).unwrap_or(false)
    };
    if context.draws.has_pending() && context.history.open_begin.is_none() {
        DRAWS.run(|| draws::after(context, succeeded));
        if succeeded && live.plan.role == Role::Draw {
            DRAWS.run(|| record::record_shader_writes(context, live));
        }
    }
    if live.plan.role == Role::Previewed {
        SUCCESSES.run(|| previews::after(context, succeeded));
    }
    if context.probe.is_watching() {
        probe::after(context, live, succeeded);
    }
    if !succeeded {
        return;
    }
    if live.plan.has_success_checks && successes::is_due(live.visit.count) {
        SUCCESSES.run(|| successes::check(context, live));
    }
    HISTORY.run(|| record::record(context, live.plan, live.call, live.visit.site));
    match live.plan.role {
        Role::DebugState => STATE.run(|| listen::disguise(context, live)),
        Role::Shader => SHADERS.run(|| shaders::after(context, live)),
        Role::ResetStatus => ERRORS.run(|| errors::reset_status(context, live)),
        _ => None,
    };
}
