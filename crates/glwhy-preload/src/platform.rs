//! Makes this library the layer's host.

use crate::guards::{self, CONTEXTS, START_UP, fail_point};
use crate::outbox::Outbox;
use crate::window_system::{self, NATIVE, egl, osmesa};
use crate::{loaders, opened_files, system};
use glwhy_layer::{Host, Platform, fork};
use glwhy_protocol::channel::{self, Region};
use glwhy_protocol::counters::Counters;
use glwhy_protocol::events::{Event, ObservationId, SeenReceiver};
use glwhy_protocol::inspection::Order;
use glwhy_protocol::settings::Settings;
use glwhy_report::{Severity, SiteId};
use std::collections::HashSet;
use std::ffi::c_void;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock};

struct Run {
    settings: Settings,
    region: &'static Region,
    counters: &'static Counters,
    outbox: Mutex<Outbox>,
    /// The observations that `--break` has stopped at.
    stopped: Mutex<HashSet<ObservationId>>,
    /// Whether the command went away while a frame was held.
    is_orphaned: AtomicBool,
}

impl Run {
    fn send(&self, event: Event) {
        fork::lock(&self.outbox).send(event);
    }
}

static RUN: OnceLock<Option<Run>> = OnceLock::new();

fn run() -> Option<&'static Run> {
    RUN.get()?.as_ref()
}

/// Called at each sign of GL. A process that shows none is left alone, and so is one that is not under the command.
pub fn start() {
    RUN.get_or_init(|| {
        let _error = glwhy_layer::keep_last_error();
        system::prepare();
        let run = START_UP.run(open_run)??;
        if START_UP.run(|| install(&run)).is_none() {
            // Without a host, the guard had nowhere to report.
            let loss = Event::Lost("a process that glwhy failed to start in, which is its own bug".into());
            guards::attempt("start-up", || run.send(loss));
            return None;
        }
        Some(run)
    });
}

fn open_run() -> Option<Run> {
    let region = channel::system::find_region()?;
    // A panic is reported as a finding. This library has its own copy of the hook, so the program's is untouched.
    std::panic::set_hook(Box::new(|_| ()));
    let settings = region.settings()?;
    let outbox = Outbox::open(region)?;
    Some(Run {
        settings,
        region,
        counters: outbox.counters(),
        outbox: outbox.into(),
        stopped: Mutex::default(),
        is_orphaned: false.into(),
    })
}

fn install(run: &Run) {
    fail_point("install");
    system::follow_forks([before_fork, after_fork, in_forked_child]);
    glwhy_layer::install(|| Host {
        platform: Box::new(Preloaded),
        counters: run.counters,
        settings: run.settings.clone(),
        sees_every_call: true,
        interpreter: crate::python::interpreter(),
    });
    if run.settings.target.is_some() {
        loaders::prepare();
    }
}

extern "C" fn before_fork() {
    guards::attempt("preparing a fork", || {
        let held = hold_all();
        fail_point("fork");
        fork::keep(held);
    });
}

/// A thread that waits for the command keeps its locks for longer than one try lasts.
fn hold_all() -> Vec<fork::Held> {
    loop {
        let stalls = channel::stalls();
        let mut held = fork::hold_all();
        held.extend(run().into_iter().flat_map(|run| [fork::hold(&run.outbox), fork::hold(&run.stopped)]));
        held.extend(system::hold_locks().into_iter().chain([fork::hold(&egl::LIVE), fork::hold(&loaders::KNOWN)]));
        if held.iter().all(Option::is_some) || channel::stalls() == stalls {
            return held;
        }
    }
}

extern "C" fn after_fork() {
    guards::attempt("ending a fork", fork::release_kept);
}

extern "C" fn in_forked_child() {
    after_fork();
    guards::attempt("following a fork", || fork::wait_for(&run()?.outbox).map(|mut outbox| outbox.leave_parent()));
}

/// Call it when a library has been unloaded.
pub fn forget_unloaded_code() {
    let Some(run) = run() else { return };
    guards::attempt("following unloaded libraries", || {
        let gone = fork::lock(&run.outbox).remove_unloaded();
        gone.into_iter().for_each(glwhy_layer::forget_code);
    });
}

/// For the `glwhy` library in a watched program: see [`glwhy_protocol::events::SEEN_FUNCTION`].
#[unsafe(no_mangle)]
unsafe extern "C" fn glwhy_preload_seen(receive: SeenReceiver, receiver: *mut c_void) {
    guards::attempt("answering the library", || {
        let seen = run().map(|run| fork::lock(&run.outbox).seen()).unwrap_or_default();
        // SAFETY: the library gives a function that reads this many bytes, with the argument that it expects.
        serde_json::to_vec(&seen).map(|json| unsafe { receive(receiver, json.as_ptr(), json.len()) })
    });
}

pub fn settings() -> Option<&'static Settings> {
    run().map(|run| &run.settings)
}

pub fn has_shown_enough_frames() -> bool {
    run().is_some_and(|run| {
        run.region.is_time_up() || run.settings.frames.is_some_and(|limit| run.counters.frames.load(Relaxed) >= limit)
    })
}

struct Preloaded;

impl Platform for Preloaded {
    fn send(&self, event: Event) {
        let Some(run) = run() else { return };
        let is_due = is_break_due(run, &event);
        opened_files::needed_for(&event).into_iter().chain([event]).for_each(|event| run.send(event));
        if !is_due || system::stop_in_debugger() {
            return;
        }
        if run.settings.inspect && !run.is_orphaned.load(Relaxed) {
            glwhy_layer::hold_next_frame();
        } else {
            run.send(Event::Cut(format!("the stop for --break, which needs a debugger: {}", system::DEBUGGER_ADVICE)));
        }
    }

    fn questions_about(&self, site: SiteId) -> Vec<usize> {
        run().map_or_else(Vec::new, |run| fork::lock(&run.outbox).inquire(&Event::Inquiry(site)))
    }

    fn functions_named_at(&self, site: SiteId) -> Vec<usize> {
        run().map_or_else(Vec::new, |run| fork::lock(&run.outbox).inquire(&Event::NullCall(site)))
    }

    fn next_order(&self) -> Option<Order> {
        let orders = fork::lock(&run()?.outbox).orders()?;
        orders.next().unwrap_or_else(|_| {
            // The command is gone, and cannot take its request back.
            run()?.counters.hold_wanted.store(0, Relaxed);
            run()?.is_orphaned.store(true, Relaxed);
            None
        })
    }

    fn take_notice(&self) {
        let Some(run) = run() else { return };
        fork::lock(&run.outbox).announce();
        // A program that has frames ends with the one that it is drawing.
        if run.region.is_time_up() && run.counters.frames.load(Relaxed) == 0 {
            system::end_process();
        }
    }

    /// A context can become current unseen, as through a function that was found with `dlvsym`, or in a DLL's start-up.
    fn find_context(&self) {
        if !NATIVE.update(0) {
            CONTEXTS.run(|| egl::save_error(0));
            let _ = egl::EGL.update(0) || osmesa::OSMESA.update(0);
        }
    }

    fn window_size(&self) -> Option<(u32, u32)> {
        window_system::current_size()
    }

    fn knows_every_context(&self) -> bool {
        CONTEXTS.run(|| ()).is_some()
    }
}

/// A rule that is asked for by name stops at first sight, while the guilty call is running, though a later frame may
/// overturn the finding.
fn is_break_due(Run { settings, stopped, .. }: &Run, event: &Event) -> bool {
    let (Event::Report(id, observation) | Event::Hold(id, observation)) = event else { return false };
    let finding = &observation.finding;
    let is_error = matches!(event, Event::Report(..))
        && finding.severity == Severity::Error
        && !settings.allowed.contains(&finding.rule);
    let is_asked_for = |wanted: &String| *wanted == finding.rule || (wanted == "error" && is_error);
    observation.root.is_none() && settings.break_on.iter().any(is_asked_for) && fork::lock(stopped).insert(*id)
}
