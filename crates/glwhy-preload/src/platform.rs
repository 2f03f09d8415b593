//! Makes this library the layer's host.

use crate::guards::{self, CONTEXTS, START_UP, fail_point};
use crate::run_files::RunFiles;
use crate::window_system::{self, egl, glx, osmesa, x_errors};
use crate::{heap, libraries};
use glwhy_layer::{Host, Platform, fork};
use glwhy_report::Severity;
use glwhy_report::counters::MAX_OBSERVATIONS;
use glwhy_report::events::Event;
use glwhy_report::settings::{RUN_FOLDER_VARIABLE, SETTINGS_FILE, Settings};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

struct Run {
    settings: Settings,
    files: RunFiles,
}

static RUN: OnceLock<Option<Run>> = OnceLock::new();

fn run() -> Option<&'static Run> {
    RUN.get()?.as_ref()
}

/// Called at each sign of GL. A process that shows none is left alone, and so is one that is not under the command.
pub fn start() {
    RUN.get_or_init(|| {
        heap::hold_over_forks();
        let run = START_UP.run(open_run)??;
        if START_UP.run(|| install(&run)).is_none() {
            // Without a host, the guard had nowhere to report.
            let cut = Event::Cut("a process that glwhy failed to start in, which is its own bug".into());
            guards::attempt("start-up", || run.files.append(&cut));
            return None;
        }
        Some(run)
    });
}

fn open_run() -> Option<Run> {
    let folder = PathBuf::from(std::env::var_os(RUN_FOLDER_VARIABLE)?);
    // A panic is reported as a finding. This library has its own copy of the hook, so the program's is untouched.
    std::panic::set_hook(Box::new(|_| ()));
    let settings = serde_json::from_slice(&std::fs::read(folder.join(SETTINGS_FILE)).ok()?).ok()?;
    Some(Run { settings, files: RunFiles::create(folder).ok()? })
}

fn install(run: &Run) {
    fail_point("install");
    // SAFETY: the handlers are plain functions of this library, which is never unloaded.
    unsafe { libc::pthread_atfork(Some(before_fork), Some(after_fork), Some(in_forked_child)) };
    // SAFETY: this library is preloaded.
    unsafe { glwhy_layer::assume_static_tls() };
    glwhy_layer::install(|| Host {
        platform: Box::new(Preloaded),
        counters: run.files.counters(),
        settings: run.settings.clone(),
        sees_every_call: true,
        interpreter: crate::python::interpreter(),
    });
}

extern "C" fn before_fork() {
    guards::attempt("preparing a fork", || {
        let mut held = fork::hold_all();
        held.extend(run().map(|run| fork::hold(&run.files.modules)));
        held.extend([fork::hold(&x_errors::ONE_AT_A_TIME), fork::hold(&libraries::KNOWN), fork::hold(&egl::LIVE)]);
        fail_point("fork");
        fork::keep(held);
    });
}

extern "C" fn after_fork() {
    guards::attempt("ending a fork", fork::release_kept);
}

extern "C" fn in_forked_child() {
    after_fork();
    guards::attempt("following a fork", || run().map(|run| run.files.part_from_parent()));
}

pub fn settings() -> Option<&'static Settings> {
    run().map(|run| &run.settings)
}

pub fn has_shown_enough_frames() -> bool {
    run().is_some_and(|run| run.settings.frames.is_some_and(|limit| run.files.counters().frames.load(Relaxed) >= limit))
}

struct Preloaded;

impl Platform for Preloaded {
    fn send(&self, event: Event) {
        let Some(run) = run() else { return };
        run.files.append(&event);
        if !is_break_due(&run.settings, &event) {
            return;
        }
        if is_being_debugged() {
            // SAFETY: the debugger takes the signal.
            unsafe { libc::raise(libc::SIGTRAP) };
        } else {
            run.files.append(&Event::Cut(
                "the stop for --break, which needs a debugger: glwhy --break error gdb --args PROGRAM".into(),
            ));
        }
    }

    /// A context can become current unseen, as in a library that was loaded with `RTLD_DEEPBIND`.
    fn find_context(&self) {
        if !glx::GLX.update(0) {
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
fn is_break_due(settings: &Settings, event: &Event) -> bool {
    static STOPPED: [AtomicBool; MAX_OBSERVATIONS] = [const { AtomicBool::new(false) }; _];
    let (Event::Report(id, observation) | Event::Hold(id, observation)) = event else { return false };
    let finding = &observation.finding;
    let is_error = matches!(event, Event::Report(..))
        && finding.severity == Severity::Error
        && !settings.allowed.contains(&finding.rule);
    let is_asked_for = |wanted: &String| *wanted == finding.rule || (wanted == "error" && is_error);
    observation.root.is_none()
        && settings.break_on.iter().any(is_asked_for)
        && STOPPED.get(id.0 as usize).is_some_and(|stopped| !stopped.swap(true, Relaxed))
}

/// Without a debugger, SIGTRAP would end the program.
fn is_being_debugged() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().filter_map(|line| line.strip_prefix("TracerPid:")).any(|id| id.trim() != "0")
}
