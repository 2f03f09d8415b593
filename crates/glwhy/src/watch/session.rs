//! The layer's host: takes its events, and hands out findings.

use super::{capture, contexts, output};
use crate::{Finding, Findings, lock, system};
use glwhy_collect::{Collector, InProcessResolver, ProcessKey};
use glwhy_layer::{Host, Platform};
use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::{Event, ObservationId};
use glwhy_report::{Report, SiteId, text};
use std::collections::{BTreeMap, HashMap};
use std::ffi::c_int;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, TryLockError};
use std::time::Duration;

static COUNTERS: Counters = Counters::new();

pub(super) struct Session {
    collector: Collector<InProcessResolver>,
    /// For captures: each site's addresses, and the last word on each observation.
    sites: HashMap<SiteId, Vec<u64>>,
    observations: BTreeMap<u32, Event>,
    /// How many mistakes, with their repeats, cuts and remarks the last summary had.
    summarised: u64,
}

pub(super) static SESSION: LazyLock<Mutex<Session>> = LazyLock::new(|| {
    let collector = Collector::new(InProcessResolver::default());
    Mutex::new(Session { collector, sites: HashMap::new(), observations: BTreeMap::new(), summarised: 0 })
});

struct Library;

impl Platform for Library {
    fn send(&self, event: Event) {
        let mut session = lock(&SESSION);
        match &event {
            Event::Site { id, addresses, .. } => drop(session.sites.insert(*id, addresses.clone())),
            Event::Report(id, _) | Event::Hold(id, _) => drop(session.observations.insert(id.0, event.clone())),
            Event::Withdraw(id) => drop(session.observations.remove(&id.0)),
            _ => {}
        }
        let finding = session.collector.accept(ProcessKey::default(), event);
        drop(session);
        if let Some(finding) = finding {
            output::show(&Finding(finding));
        }
    }

    fn counted(&self, id: ObservationId) {
        capture::count(id);
    }

    fn find_context(&self) {
        contexts::follow();
    }

    fn knows_every_context(&self) -> bool {
        true
    }
}

pub(super) fn start() {
    unsafe extern "C" {
        safe fn atexit(function: extern "C" fn()) -> c_int;
    }
    extern "C" fn at_exit() {
        // A forked child inherits this handler, and findings that are not its own.
        if COUNTERS.process_id.load(Relaxed) == u64::from(std::process::id()) && is_session_let_go() {
            std::mem::forget(std::panic::catch_unwind(finish));
        }
    }
    glwhy_layer::install(|| {
        COUNTERS.process_id.store(std::process::id().into(), Relaxed);
        system::stay_loaded();
        atexit(at_exit);
        let (platform, settings) = (Box::new(Library), Default::default());
        Host { platform, counters: &COUNTERS, settings, sees_every_call: false, interpreter: None }
    });
}

/// Windows ends a process's other threads before it runs a DLL's exit handlers, and one of them may have held the lock.
fn is_session_let_go() -> bool {
    const MOST_WAITS: usize = 500;
    let is_held = || matches!(SESSION.try_lock(), Err(TryLockError::WouldBlock));
    (0..MOST_WAITS).take_while(|_| is_held()).inspect(|_| std::thread::sleep(Duration::from_millis(10))).count()
        < MOST_WAITS
}

pub(super) fn is_started() -> bool {
    COUNTERS.process_id.load(Relaxed) != 0
}

/// The events that describe these observations as they stand. Every site goes with them: which caller of a helper a
/// finding shows depends on the other callers.
pub(super) fn events_about(is_wanted: impl Fn(ObservationId) -> bool) -> Vec<Event> {
    let session = lock(&SESSION);
    let wanted = session.observations.iter().filter(|&(&id, _)| is_wanted(ObservationId(id)));
    let observations: Vec<_> = wanted.map(|(_, event)| event.clone()).collect();
    if observations.is_empty() {
        return observations;
    }
    let site = |(&id, addresses): (_, &Vec<u64>)| Event::Site { id, addresses: addresses.clone(), script: Vec::new() };
    session.sites.iter().map(site).chain(observations).collect()
}

pub(super) fn finish() -> Findings {
    let count = |_, id: ObservationId| COUNTERS.counts.get(id.0 as usize).map_or(0, |count| count.load(Relaxed));
    let mut session = lock(&SESSION);
    let released = session.collector.release_held(count);
    let mut report =
        Report { calls: COUNTERS.calls(), frames: COUNTERS.frames.load(Relaxed), ..session.collector.report(count) };
    let shown = || report.findings.iter().filter(|finding| text::is_shown_by_default(finding));
    let total = shown().map(|finding| finding.count).sum::<u64>() + (report.cuts.len() + report.remarks.len()) as u64;
    let lacks_lines = shown().any(|finding| finding.symbol.is_some());
    let has_news = std::mem::replace(&mut session.summarised, total) != total;
    drop(session);

    released.into_iter().for_each(|finding| output::show(&Finding(finding)));
    if has_news {
        report.remarks.extend(lacks_lines.then(|| text::DEBUG_INFO_HINT.into()));
        output::show_closing_lines(&report);
    }
    Findings::new(report.findings)
}
