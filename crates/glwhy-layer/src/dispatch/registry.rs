//! Which contexts exist. A context's state moves to the thread that has it current, and comes back when it lets go.

use super::context::Context;
use crate::analysis::target::Creation;
use crate::base::locks::lock;
use crate::report::RootCauses;
use crate::tracker::{AttributeChanges, ShareGroup, Tracker};
use glwhy_gl::Gl;
use rustc_hash::FxHashMap;
use std::ffi::{CStr, c_void};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// What a context is made with.
#[derive(Clone)]
pub struct Origin {
    group: Arc<ShareGroup>,
    causes: RootCauses,
    changes: AttributeChanges,
    creation: Creation,
    /// Whether the layer has seen the context and its share group since they were made.
    is_from_birth: bool,
}

pub struct Entry {
    /// Tells it from an earlier context with the same handle.
    serial: u64,
    origin: Origin,
    /// The state while no thread has it.
    parked: Option<Box<Context>>,
    /// The state's id while a thread has it.
    taken: Option<u32>,
}

/// By the host's handle.
pub static REGISTRY: Mutex<FxHashMap<usize, Entry>> = Mutex::new(FxHashMap::with_hasher(rustc_hash::FxBuildHasher));

fn origin_of(handle: usize) -> Option<Origin> {
    lock(&REGISTRY).get(&handle).map(|entry| entry.origin.clone())
}

/// `shares_with` is `Some(None)` for a partner that the layer does not know.
fn insert(handle: usize, shares_with: Option<Option<Origin>>, (changes, creation): (AttributeChanges, Creation)) {
    let is_from_birth = shares_with.is_none();
    let alone = || Origin { group: ShareGroup::new(), causes: RootCauses::default(), changes, creation, is_from_birth };
    let origin = shares_with.flatten().map_or_else(alone, |partner| Origin { changes, creation, ..partner });
    static SERIALS: AtomicU64 = AtomicU64::new(0);
    let serial = SERIALS.fetch_add(1, Relaxed);
    // What it replaces is dropped only once the lock is free.
    let _replaced = lock(&REGISTRY).insert(handle, Entry { serial, origin, parked: None, taken: None });
}

pub fn add(handle: usize, shares_with: Option<usize>, request: (AttributeChanges, Creation)) {
    insert(handle, shares_with.map(origin_of), request);
}

pub fn join(handle: usize, shares_with: usize) {
    let is_blank = |it: &&Entry| it.parked.is_none() && it.taken.is_none() && Arc::strong_count(&it.origin.group) == 1;
    let blank =
        lock(&REGISTRY).get(&handle).filter(is_blank).map(|entry| (entry.origin.changes, entry.origin.creation));
    match blank {
        Some(request) => add(handle, Some(shares_with), request),
        // Two histories cannot be made one, and each now lacks the other's objects.
        None => [handle, shares_with].into_iter().for_each(lose_track),
    }
}

pub fn serial_of(handle: usize) -> Option<u64> {
    lock(&REGISTRY).get(&handle).map(|entry| entry.serial)
}

/// A thread that has the context current keeps it until it lets go.
pub fn remove(handle: usize) {
    let entry = lock(&REGISTRY).remove(&handle);
    entry.and_then(|entry| entry.parked).into_iter().for_each(Context::end);
}

/// The objects of a context may change in ways that are not recorded.
pub fn lose_track(handle: usize) {
    origin_of(handle).inspect(|origin| origin.group.is_incomplete.store(true, Relaxed));
}

pub fn is_empty() -> bool {
    lock(&REGISTRY).is_empty()
}

pub fn is_taken_as(handle: usize, id: u32) -> bool {
    lock(&REGISTRY).get(&handle).is_some_and(|entry| entry.taken == Some(id))
}

/// The state of the context that has just become current. `None` if another thread has it, or it has no version.
///
/// # Safety
/// That context must be current, and `loader` must return null or its functions, which must stay loaded.
pub unsafe fn take(handle: usize, loader: &mut dyn FnMut(&CStr) -> *const c_void) -> Option<Box<Context>> {
    if origin_of(handle).is_none() {
        insert(handle, Some(None), Default::default());
    }
    let (parked, origin, is_elsewhere) =
        lock(&REGISTRY).get_mut(&handle).map(|it| (it.parked.take(), it.origin.clone(), it.taken.is_some()))?;
    let context = match parked {
        // Current on two threads at once. The first keeps the state, and this one's calls pass through.
        None if is_elsewhere => {
            origin.group.is_incomplete.store(true, Relaxed);
            return None;
        }
        Some(stale) if stale.tracker.is_displaced() => {
            remove(handle);
            stale.end();
            // SAFETY: the caller's promise.
            return unsafe { take(handle, loader) };
        }
        Some(context) => context,
        None => {
            // SAFETY: the caller's promise.
            let gl = unsafe { Gl::load(loader) }.ok()?;
            Context::new(
                handle,
                Tracker::new(handle, gl, origin.group, origin.changes, origin.is_from_birth),
                origin.causes,
                origin.creation,
            )
        }
    };
    lock(&REGISTRY).entry(handle).and_modify(|entry| entry.taken = Some(context.id()));
    Some(context)
}

/// Takes back the state of a context that is no longer current.
pub fn park(context: Option<Box<Context>>) {
    let Some(context) = context else { return };
    let mut registry = lock(&REGISTRY);
    match registry.get_mut(&context.handle) {
        Some(entry) if entry.taken == Some(context.id()) => (entry.taken, entry.parked) = (None, Some(context)),
        _ => {
            drop(registry);
            context.end();
        }
    }
}
