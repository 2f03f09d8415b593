//! Calls on a thread for which the layer knows no context, or may know the wrong one.

use super::registry;
use super::thread::Thread;
use crate::base::call::InterceptedCall;
use crate::base::host::{host, lose};
use crate::base::locks::Shared;
use crate::base::reentry::Entered;
use crate::report::{self, Step};
use glwhy_checks::Diagnosis;
use glwhy_checks::rules::context::no_current_context::{RULE, Situation, diagnosis, only_tidies, tidying};
use glwhy_gl::Family;
use glwhy_protocol::events::ObservationId;
use glwhy_report::{Severity, SiteId};
use std::cell::Cell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

static ANY_WAS_CURRENT: AtomicBool = AtomicBool::new(false);
/// Whether some thread was given a context that the layer could not follow.
static HAS_UNWATCHED: AtomicBool = AtomicBool::new(false);
static HELD_UNTIL_FIRST_CONTEXT: LazyLock<Shared<Vec<ObservationId>>> = LazyLock::new(Shared::default);
/// The site of the first call that tidied up after its context, or 0. All such calls are one note.
static FIRST_TIDYING: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// The first call that was lost since this thread last had a context. The later ones are the same mistake.
    static FIRST_LOST: Cell<Option<SiteId>> = const { Cell::new(None) };
}

/// A context has become current on this thread.
pub fn note_current(is_followed: bool) {
    FIRST_LOST.set(None);
    if !is_followed {
        HAS_UNWATCHED.store(true, Relaxed);
        lose("the calls in a context that is current on two threads at once, or that gives no version");
    }
    if !ANY_WAS_CURRENT.swap(true, Relaxed) {
        let held = std::mem::take(&mut *HELD_UNTIL_FIRST_CONTEXT.lock());
        held.into_iter().for_each(|id| report::take_step(id, Step::Withdraw));
    }
}

/// Asks the host for the context. One that does not see every call is asked at each new call site too.
#[cold]
pub fn search(entered: &mut Entered, is_new_site: bool) {
    let held = |entered: &mut Entered| Some(Thread::of(entered)?.context.as_ref()?.id());
    let before = held(entered);
    let Some(host) = host().filter(|host| before.is_none() || !host.sees_every_call) else { return };
    entered.suspended(|| host.platform.find_context());
    let after = held(entered);
    let Some(thread) = Thread::of(entered).filter(|_| before.is_some()) else { return };
    thread.switches_untold |= after != before;
    if let Some(stale) = thread.context.take_if(|context| is_new_site && context.tracker.is_displaced()) {
        registry::remove(stale.handle);
        registry::park(Some(stale));
        entered.suspended(|| host.platform.find_context());
    }
}

#[cold]
pub fn report(intercepted: &InterceptedCall, thread_had_one: bool) {
    if !host().is_some_and(|host| host.platform.knows_every_context()) || HAS_UNWATCHED.load(Relaxed) {
        return;
    }
    let situation = match (thread_had_one, ANY_WAS_CURRENT.load(Relaxed)) {
        (true, _) => Situation::Released,
        (false, true) => Situation::OtherThread,
        (false, false) => Situation::NoneYet,
    };
    let site = intercepted.exact_site();
    let is_gone = situation == Situation::Released || (situation == Situation::OtherThread && registry::is_empty());
    if is_gone && only_tidies(&intercepted.call, FIRST_TIDYING.load(Relaxed) != 0) {
        let first = FIRST_TIDYING.compare_exchange(0, site.0, Relaxed, Relaxed).err().map_or(site, SiteId);
        report::report_alone(&RULE, Diagnosis { cause: Some(first), ..tidying(&intercepted.call) }, site);
        return;
    }
    let mut diagnosis = diagnosis(&intercepted.call, situation);
    diagnosis.finding.function = Some(intercepted.call.name().to_owned());
    // Libraries make these calls to find out whether there is a context, or to be tidy.
    let is_harmless =
        matches!(intercepted.call.family(), Family::GetString | Family::GetError | Family::Flush | Family::Finish);
    if is_harmless && situation != Situation::NoneYet {
        diagnosis.severity = Some(Severity::Note);
    }
    if !is_harmless {
        FIRST_LOST.set(FIRST_LOST.get().or(Some(site)));
        diagnosis.cause = FIRST_LOST.get();
    }
    diagnosis.provisional = is_harmless && situation == Situation::NoneYet;
    let is_held = diagnosis.provisional;
    if let Some(id) = report::report_alone(&RULE, diagnosis, site).filter(|_| is_held) {
        let mut held = HELD_UNTIL_FIRST_CONTEXT.lock();
        held.retain(|&earlier| earlier != id);
        held.push(id);
    }
}
