//! Collects findings for a test.

use super::{command, session};
use crate::{Findings, lock};
use glwhy_collect::{Collector, InProcessResolver, ProcessKey};
use glwhy_protocol::events::{Event, ObservationId, Seen};
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};
use std::sync::Mutex;

/// How often each observation was made.
type Counts = HashMap<ObservationId, u64>;

/// Held while a capture reads debug info, so that a fork can wait for that: the reader's own lock is out of reach.
pub(super) static RESOLVING: Mutex<()> = Mutex::new(());

thread_local!(static OPEN: RefCell<Vec<Weak<RefCell<Counts>>>> = const { RefCell::new(Vec::new()) });

/// For tests: collects the findings of this thread's calls through a wrapped loader, so tests can run in parallel.
///
/// It also gets a mistake that was seen before it started, if that is made again. The findings still go to the
/// [`Output`](crate::Output). Under the `glwhy` command, it gets those of all threads.
///
/// ```
/// # use glow::HasContext;
/// # let window = glwhy_testkit::Window::core();
/// let loader = unsafe { glwhy::wrap_loader(|name| window.get_proc_address(name)) };
/// let gl = unsafe { glow::Context::from_loader_function(loader) };
///
/// let capture = glwhy::Capture::start();
/// unsafe { gl.enable(glow::BLEND) };
/// capture.finish().assert_clean();
///
/// let capture = glwhy::Capture::start();
/// unsafe { gl.enable(glow::TRIANGLES) };
/// assert_eq!(capture.finish()[0].gl_error(), Some("GL_INVALID_ENUM"));
/// ```
#[derive(Debug)]
#[must_use = "call `finish` to get the findings"]
pub struct Capture {
    counts: Rc<RefCell<Counts>>,
    /// Under the command: its counts at the start.
    command_counts: BTreeMap<u32, u64>,
}

impl Capture {
    /// Starts collecting. Captures may overlap.
    ///
    /// # Panics
    /// Under the command, if its records cannot be read, as a test must not pass for that reason.
    pub fn start() -> Self {
        let (counts, seen) = (Rc::default(), read_command());
        OPEN.with_borrow_mut(|open| {
            open.retain(|capture| capture.strong_count() > 0);
            open.push(Rc::downgrade(&counts));
        });
        Self { counts, command_counts: seen.counts }
    }

    /// Returns what was found, including what would otherwise wait for the end of the run.
    ///
    /// # Panics
    /// As for [`start`](Self::start).
    #[must_use]
    pub fn finish(self) -> Findings {
        if !command::is_watching() {
            let counts = self.counts.take();
            return findings(session::events_about(|id| counts.contains_key(&id)), &counts);
        }
        let seen = read_command();
        let rise = |(id, now): (u32, u64)| {
            (ObservationId(id), now.saturating_sub(self.command_counts.get(&id).copied().unwrap_or(0)))
        };
        findings(seen.events, &seen.counts.into_iter().map(rise).filter(|&(_, rise)| rise > 0).collect())
    }

    /// All that the command has seen of this process.
    pub(super) fn since_the_start() -> Self {
        Self { counts: Rc::default(), command_counts: BTreeMap::new() }
    }
}

fn read_command() -> Seen {
    command::read().unwrap_or_else(|error| panic!("cannot read what the glwhy command has seen: {error}"))
}

/// Tells this thread's captures that an observation was made once more.
pub(super) fn count(id: ObservationId) {
    let add = |counts: Rc<RefCell<Counts>>| *counts.borrow_mut().entry(id).or_default() += 1;
    // A thread that is ending has no captures.
    OPEN.try_with(|open| open.borrow().iter().filter_map(Weak::upgrade).for_each(add)).ok();
}

/// The observation that an event describes.
fn subject(event: &Event) -> Option<ObservationId> {
    match event {
        Event::Report(id, _) | Event::Hold(id, _) => Some(*id),
        _ => None,
    }
}

fn findings(events: Vec<Event>, counts: &Counts) -> Findings {
    let _resolving = lock(&RESOLVING);
    let mut collector = Collector::new(InProcessResolver::default());
    for event in events.into_iter().filter(|event| subject(event).is_none_or(|id| counts.contains_key(&id))) {
        collector.accept(ProcessKey::default(), event);
    }
    let count = |_, id| counts.get(&id).copied().unwrap_or(0);
    collector.release_held(count);
    Findings::new(collector.findings(count))
}
