//! Which contexts exist, and which is current. A context's state moves to the thread that has it current.

use crate::context::{Context, Shared};
use crate::guard::{Fuse, lock};
use crate::reporter;
use crate::thread::with_thread;
use glwhy_checks::Past;
use glwhy_gl::{Gl, ObjectKind};
use glwhy_report::events::ObservationId;
use rustc_hash::FxHashMap;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// How the host changed the attributes that the program asked for. The program is shown its own.
#[derive(Clone, Copy, Debug, Default)]
pub struct Changes {
    pub added_debug: bool,
    pub removed_no_error: bool,
}

struct Entry {
    shared: Arc<Mutex<Shared>>,
    changes: Changes,
    /// Whether the layer has seen the context since it was made.
    is_from_birth: bool,
    /// The state while no thread has it.
    parked: Option<Box<Context>>,
    /// The state's id while a thread has it.
    taken: Option<u32>,
}

#[derive(Default)]
pub(crate) struct Registry {
    by_handle: FxHashMap<usize, Entry>,
    held_until_first: Vec<ObservationId>,
}

pub(crate) static REGISTRY: Mutex<Option<Registry>> = Mutex::new(None);
static ANY_WAS_CURRENT: AtomicBool = AtomicBool::new(false);
static HAS_UNWATCHED: AtomicBool = AtomicBool::new(false);
static FUSE: Fuse = Fuse::new("contexts");

fn registry<R>(work: impl FnOnce(&mut Registry) -> R) -> R {
    work(lock(&REGISTRY).get_or_insert_default())
}

fn entry(shared: Arc<Mutex<Shared>>, changes: Changes, is_from_birth: bool) -> Entry {
    Entry { shared, changes, is_from_birth, parked: None, taken: None }
}

/// Tells of a new context, and of the one that it shares objects with. A handle is any number that names it.
pub fn created(handle: usize, shares_with: Option<usize>, changes: Changes) {
    FUSE.run(|| {
        registry(|registry| {
            let partner = shares_with.map(|other| registry.by_handle.get(&other));
            let is_whole = partner.is_none_or(|partner| partner.is_some_and(|partner| partner.is_from_birth));
            let shared = partner.flatten().map(|partner| partner.shared.clone()).unwrap_or_default();
            registry.by_handle.insert(handle, entry(shared, changes, is_whole));
        })
    });
}

/// Tells that a context was destroyed. A thread that has it current keeps it until it lets go.
pub fn destroyed(handle: usize) {
    FUSE.run(|| {
        registry(|registry| registry.by_handle.remove(&handle)).and_then(|entry| entry.parked).map(Context::end)
    });
}

/// Tells that this thread's context is now `handle`. `loader` is used the first time only.
///
/// # Safety
/// That context must be current, and `loader` must return null or its functions, which must stay loaded.
pub unsafe fn made_current(handle: usize, loader: &mut dyn FnMut(&CStr) -> *const c_void) {
    let switch = |thread: &mut crate::thread::Thread| {
        let taken = registry(|registry| registry.by_handle.get(&handle).and_then(|entry| entry.taken));
        if thread.context.as_ref().is_some_and(|context| Some(context.history.context) == taken) {
            return;
        }
        park(thread.context.take());
        // SAFETY: the caller's promise.
        thread.context = unsafe { take(handle, loader) };
        thread.had_context = true;
        if thread.context.is_none() {
            HAS_UNWATCHED.store(true, Relaxed);
            reporter::cut(
                "a context is current on two threads at once, or gives no version; calls in it are not checked",
            );
        }
        if !ANY_WAS_CURRENT.swap(true, Relaxed) {
            registry(|registry| std::mem::take(&mut registry.held_until_first))
                .into_iter()
                .for_each(reporter::withdraw);
        }
    };
    FUSE.run(|| with_thread(switch));
}

/// Tells that this thread has no context now.
pub fn released() {
    FUSE.run(|| with_thread(|thread| park(thread.context.take())));
}

/// Tells that something other than GL calls has changed the current context's objects.
pub fn changed_from_outside() {
    FUSE.run(|| with_thread(|thread| thread.context.as_mut().map(|context| context.lose_track())));
}

unsafe fn take(handle: usize, loader: &mut dyn FnMut(&CStr) -> *const c_void) -> Option<Box<Context>> {
    let (parked, shared, changes, is_whole, is_elsewhere) = registry(|registry| {
        let entry =
            registry.by_handle.entry(handle).or_insert_with(|| entry(Arc::default(), Changes::default(), false));
        (entry.parked.take(), entry.shared.clone(), entry.changes, entry.is_from_birth, entry.taken.is_some())
    });
    if is_elsewhere && parked.is_none() {
        // Current on two threads at once. The first keeps the state, and this one's calls pass through.
        lock(&shared).is_incomplete = true;
        return None;
    }
    let context = match parked {
        Some(stale) if crate::listen::is_displaced(&stale) => {
            destroyed(handle);
            stale.end();
            // SAFETY: the caller's promise.
            return unsafe { take(handle, loader) };
        }
        Some(mut context) => {
            crate::frames::context_resumes(&mut context);
            context
        }
        // SAFETY: the caller's promise.
        None => Context::new(handle, unsafe { Gl::load(loader) }.ok()?, shared, changes, is_whole),
    };
    registry(|registry| registry.by_handle.get_mut(&handle).map(|entry| entry.taken = Some(context.history.context)));
    Some(context)
}

/// Takes back the state of a context that is no longer current.
pub(crate) fn park(context: Option<Box<Context>>) {
    let Some(context) = context else { return };
    let destroyed = registry(|registry| match registry.by_handle.get_mut(&context.handle) {
        Some(entry) if entry.taken == Some(context.history.context) => {
            (entry.taken, entry.parked) = (None, Some(context));
            None
        }
        _ => Some(context),
    });
    if let Some(context) = destroyed {
        context.end();
    }
}

pub(crate) fn any_was_current() -> bool {
    ANY_WAS_CURRENT.load(Relaxed)
}

/// Whether some thread was given a context that the layer could not follow.
pub(crate) fn has_unwatched() -> bool {
    HAS_UNWATCHED.load(Relaxed)
}

pub(crate) fn withdraw_at_first_context(id: ObservationId) {
    registry(|registry| {
        if !registry.held_until_first.contains(&id) {
            registry.held_until_first.push(id);
        }
    });
}

/// Where a context of another share group made a live object. A group that is busy, as the asker's own is, is skipped.
pub(crate) fn made_in_another_group(kind: ObjectKind, name: u32) -> Option<Past> {
    let groups: Vec<_> = registry(|registry| registry.by_handle.values().map(|entry| entry.shared.clone()).collect());
    groups.iter().find_map(|group| group.try_lock().ok()?.objects.hidden_from(0, kind, name, false)?.made.clone())
}
