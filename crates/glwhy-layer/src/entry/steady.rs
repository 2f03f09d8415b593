//! The short path of a call: one from a known site, in a known context, that nothing wants to look at.
//!
//! It does what the long path would, and changes nothing before it is sure that the call is such a one.

use super::{Caller, Forward};
use crate::intercept::{self, DRAWS, HISTORY, Live};
use crate::plan::Plan;
use crate::{draws, record, successes, thread};
use glwhy_checks::Call;

/// Handles a call whose role is `Plain` or, with `IS_DRAW`, `Draw`. `None` leaves it to the long path.
///
/// It has all of its caller's constants so that each handler gets a copy of its own, which knows the number of words.
///
/// # Safety
/// `words` and `forward` must describe a call of `plan`'s function that is in progress.
#[inline(always)]
pub(super) unsafe fn run<const COUNT: usize, const IS_DRAW: bool, const IN_ORDER: bool>(
    plan: &'static Plan,
    words: &[u64; COUNT],
    caller: Caller,
    forward: Forward,
) -> Option<u64> {
    let mut inside = thread::flags().enter_idle(caller.stack)?;
    let thread = inside.known_thread().filter(|thread| !thread.switches_untold)?;
    let context = thread.context.as_deref_mut()?;
    if context.hearing.asks_after_calls || context.listener.has_heard() || context.bracket.is_active() {
        return None;
    }
    let visit = thread.sites.expected(caller, plan.func)?;
    if plan.has_success_checks && successes::is_due(visit.count + 1) {
        return None;
    }
    if IS_DRAW && (context.probe.is_surveying() || DRAWS.run(|| draws::passes(context, visit.site)) != Some(true)) {
        return None;
    }

    visit.count += 1;
    context.history.order += 1;
    thread::count_call(thread.counters);
    let visit = *visit;
    let live = |result| Live { plan, call: Call { function: plan.function, words, result }, caller, visit, forward };
    let result = live(0).run(thread.counters);
    if context.listener.has_heard() || context.listener.has_mail_for_program() {
        return Some(intercept::finish(context, live(result)));
    }
    let (function, site) = (plan.function, visit.site);
    HISTORY.run(move || record::record(context, plan, Call { function, words, result }, site));
    Some(result)
}
