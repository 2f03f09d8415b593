//! The short path of a call: one from a known site, in a known context, that no rule needs to see.
//!
//! It does what the long path would, and counts nothing before it is sure that the call is such a one.

use super::context::Context;
use super::path::{self, DRAWS};
use super::plan::{Plan, Role};
use super::thread::{self, Thread};
use crate::base::call::{Forward, InterceptedCall};
use crate::base::reentry::Entered;
use crate::base::sites::Caller;
use crate::base::static_tls;
use crate::tracker::record::Repeat;
use glwhy_checks::Call;
use glwhy_gl::{Arg, Family};
use glwhy_report::SiteId;

// The kinds of call. Those that a program makes for each object that it draws have code of their own.
pub const OTHER: u8 = 0;
pub const DRAW: u8 = 1;
pub const UNIFORM: u8 = 2;
pub const BIND_TEXTURE: u8 = 3;
pub const BIND_VERTEX_ARRAY: u8 = 4;

/// `None` for a function that has no short path.
pub fn kind_of(plan: &Plan) -> Option<u8> {
    Some(match (plan.role, plan.function.family) {
        _ if plan.may_end_round => return None,
        (Role::Draw, _) if plan.recorder.is_none() => DRAW,
        _ if plan.interest.is_in_arguments() => return None,
        (Role::Plain, Family::Uniform) if plan.function.position(Arg::Location) == Some(0) => UNIFORM,
        (Role::Plain, Family::BindTexture) => BIND_TEXTURE,
        (Role::Plain, Family::BindVertexArray) => BIND_VERTEX_ARRAY,
        (Role::Plain, _) => OTHER,
        _ => return None,
    })
}

/// `None` leaves the call to the long path. `HAS_FLOATS` if any argument may be a float or a double.
///
/// # Safety
/// `words` and `forward` must describe a call of `plan`'s function that is in progress, and `KIND` must be its kind.
#[inline(always)]
pub unsafe fn run<const COUNT: usize, const KIND: u8, const HAS_FLOATS: bool>(
    plan: &'static Plan,
    words: &[u64; COUNT],
    caller: Caller,
    forward: Forward,
) -> Option<u64> {
    let (entered, state) = static_tls::flags().enter_steady(caller.stack, caller.return_address)?;
    // SAFETY: the state is this thread's, and `entered` keeps every other use of it out.
    let Thread { context, sites, counters, .. } = unsafe { state.cast::<Thread>().as_mut() };
    let context = context.as_deref_mut().filter(|context| !context.tracker.listener.has_heard())?;
    let known = sites.expected(caller, plan.func)?;
    if KIND == DRAW {
        let passes = || context.draws.passes(&mut context.tracker, &plan.draw, words, known.site);
        if context.sees_all_draws || DRAWS.run(passes) != Some(true) {
            return None;
        }
    }

    known.count_unwatched();
    context.tracker.history.order += 1;
    thread::count_call(counters);
    // SAFETY: the caller's promise.
    let result = unsafe { forward.run_noted(counters, plan.func, known.site) };
    let listener = context.tracker.listener;
    // SAFETY: the caller's promise, and the driver has accepted the call unless the listener has heard of it.
    if listener.needs_attention() || unsafe { is_odd::<KIND, HAS_FLOATS>(plan, words) } {
        let (call, visit) = (Call { function: plan.function, words, result }, known.last_visit());
        finish(entered, context, plan, InterceptedCall { call, caller, visit, forward });
    } else if record_again::<KIND>(context, plan, words, known.site).is_none() {
        record(context, plan, words, result, known.site);
    }
    Some(result)
}

/// # Safety
/// The driver must have just accepted the call.
#[inline(always)]
unsafe fn is_odd<const KIND: u8, const HAS_FLOATS: bool>(plan: &Plan, words: &[u64]) -> bool {
    match KIND {
        UNIFORM if words[0] as i32 == -1 => false,
        OTHER if plan.uniform.is_ignored(words) => false,
        // SAFETY: the caller's promise, and the call was not ignored.
        UNIFORM | OTHER => unsafe { plan.floats.is_odd::<HAS_FLOATS>(words) },
        _ => false,
    }
}

/// `None` if the call needs the general way of recording. Its own code needs no guard, since it cannot panic.
#[inline(always)]
fn record_again<const KIND: u8>(context: &mut Context, plan: &Plan, words: &[u64], site: SiteId) -> Option<()> {
    let (tracker, call) = (&mut context.tracker, Repeat { func: plan.func, words, site });
    match KIND {
        BIND_TEXTURE => tracker.rebind_texture(call),
        BIND_VERTEX_ARRAY => tracker.rebind_vertex_array(call),
        UNIFORM if !context.draws.minds_uniform(plan.uniform) => tracker.set_uniform_again(call),
        DRAW => tracker.repeat_last(plan.function.family, call),
        OTHER if plan.recorder.is_none() => tracker.repeat_last(plan.function.family, call).inspect(|()| {
            plan.setter
                .inspect(|&it| context.note_setter(it, &Call { function: plan.function, words, result: 0 }, site));
        }),
        _ => None,
    }
}

#[inline(never)]
fn record(context: &mut Context, plan: &Plan, words: &[u64], result: u64, site: SiteId) {
    context.record(plan, Call { function: plan.function, words, result }, site, None);
}

#[cold]
#[inline(never)]
fn finish(entered: Entered, context: &mut Context, plan: &Plan, mut intercepted: InterceptedCall) {
    entered.declare_steady(false);
    let listener = context.finish(plan, &mut intercepted, false);
    path::leave(entered, listener);
}
