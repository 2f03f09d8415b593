//! Calls on a thread for which the layer knows no context, or may know the wrong one.

use crate::host::host;
use crate::intercept::Live;
use crate::thread::Inside;
use crate::{contexts, listen, reporter};
use glwhy_checks::rules::context::no_current_context::{RULE, Situation, diagnosis};
use glwhy_gl::Family;
use glwhy_report::Severity;

/// Asks the host for the context. One that does not see every call is asked at each new call site too.
#[cold]
pub(crate) fn search(inside: &mut Inside, is_new_site: bool) {
    let held = |inside: &mut Inside| Some(inside.thread()?.context.as_ref()?.history.context);
    let before = held(inside);
    let Some(host) = host().filter(|host| before.is_none() || !host.sees_every_call) else { return };
    inside.suspended(|| host.platform.find_context());
    let after = held(inside);
    let Some(thread) = inside.thread().filter(|_| before.is_some()) else { return };
    thread.switches_untold |= after != before;
    if let Some(stale) = thread.context.take_if(|context| is_new_site && listen::is_displaced(context)) {
        contexts::destroyed(stale.handle);
        contexts::park(Some(stale));
        inside.suspended(|| host.platform.find_context());
    }
}

#[cold]
pub(crate) fn report(live: &Live, thread_had_one: bool) {
    if !host().is_some_and(|host| host.platform.knows_every_context()) || contexts::has_unwatched() {
        return;
    }
    let situation = match (thread_had_one, contexts::any_was_current()) {
        (true, _) => Situation::Released,
        (false, true) => Situation::OtherThread,
        (false, false) => Situation::NoneYet,
    };
    let mut diagnosis = diagnosis(&live.call, situation);
    diagnosis.finding.function = Some(live.call.name().to_owned());
    // Libraries make these calls to find out whether there is a context, or to be tidy.
    let is_harmless =
        matches!(live.call.family(), Family::GetString | Family::GetError | Family::Flush | Family::Finish);
    if is_harmless && situation != Situation::NoneYet {
        diagnosis.severity = Some(Severity::Note);
    }
    diagnosis.provisional = is_harmless && situation == Situation::NoneYet;
    let is_held = diagnosis.provisional;
    if let Some(id) = reporter::report_alone(&RULE, diagnosis, live.exact_site()).filter(|_| is_held) {
        contexts::withdraw_at_first_context(id);
    }
}
