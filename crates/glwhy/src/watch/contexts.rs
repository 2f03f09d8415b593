//! Tells the layer which context is current.

use super::Loader;
use crate::lock;
use crate::window_system::Identity;
use glwhy_gl::Func;
use glwhy_gl::consts::GL_VERSION;
use glwhy_gl::registry::{FUNCTION_COUNT, FUNCTIONS};
use glwhy_layer::contexts;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// The program's loader is only borrowed, and the layer needs functions for each later context too.
static ADDRESSES: [AtomicUsize; FUNCTION_COUNT] = [const { AtomicUsize::new(0) }; FUNCTION_COUNT];
/// Whether the program's window system is one that can be asked. On macOS, GL itself crashes if asked with no context.
static IS_ASKABLE: AtomicBool = AtomicBool::new(cfg!(target_os = "macos"));
/// By context, the thread that was last seen with it and has not been seen to let go.
pub(super) static HOLDERS: Mutex<BTreeMap<usize, usize>> = Mutex::new(BTreeMap::new());

#[derive(Clone, Copy)]
enum Current {
    None,
    Named(Identity),
    /// Of a window system that cannot be asked, by a number of our own.
    Unnamed(usize),
}

thread_local!(static CURRENT: Cell<Current> = const { Cell::new(Current::None) });

impl Current {
    fn handle(self) -> Option<usize> {
        match self {
            Self::None => None,
            Self::Named(identity) => Some(identity.handle),
            Self::Unnamed(handle) => Some(handle),
        }
    }

    fn find() -> Self {
        static NEXT_UNNAMED: AtomicUsize = AtomicUsize::new(1);
        if let Some(identity) = Identity::current() {
            IS_ASKABLE.store(true, Relaxed);
            return Self::Named(identity);
        }
        type GetString = Option<unsafe extern "system" fn(u32) -> *const u8>;
        // SAFETY: the address is null or glGetString, which answers null where no context is current.
        let answers = || unsafe {
            let get_string = std::mem::transmute::<*const c_void, GetString>(address(c"glGetString"));
            get_string.is_some_and(|get_string| !get_string(GL_VERSION).is_null())
        };
        if !IS_ASKABLE.load(Relaxed) && answers() {
            Self::Unnamed(NEXT_UNNAMED.fetch_add(1, Relaxed))
        } else {
            Self::None
        }
    }
}

pub(super) fn remember_functions(real: Loader) {
    for (function, address) in FUNCTIONS.iter().zip(&ADDRESSES) {
        let found = real(function.name.as_bytes());
        if glwhy_gl::is_function(found) {
            address.store(found as usize, Relaxed);
        }
    }
}

fn address(name: &CStr) -> *const c_void {
    Func::from_name(name.to_bytes()).map_or(0, |func| ADDRESSES[func as usize].load(Relaxed)) as *const c_void
}

/// Brings the layer up to date with the window system.
pub(super) fn follow() {
    let current = match CURRENT.get() {
        same @ Current::Named(identity) if identity.is_current() => same,
        same @ Current::Unnamed(_) => same,
        _ => {
            release();
            Current::find()
        }
    };
    CURRENT.set(current);
    let Some(handle) = current.handle() else { return };
    let this_thread = CURRENT.with(|current| std::ptr::from_ref(current).addr());
    // Another thread let go of it without telling, and still has the layer's state. So this one starts anew.
    if lock(&HOLDERS).insert(handle, this_thread).is_some_and(|holder| holder != this_thread) {
        contexts::destroyed(handle);
    }
    // SAFETY: the context is current, and the addresses are those that `wrap_loader` was promised.
    unsafe { contexts::made_current(handle, &mut address) };
}

/// As [`follow`], where the context may be another although it has the same handle, or none that can be told.
pub(super) fn follow_afresh() {
    release();
    follow();
}

pub(super) fn forget_current() {
    follow();
    let handle = CURRENT.get().handle();
    release();
    handle.into_iter().for_each(contexts::destroyed);
}

fn release() {
    let earlier = CURRENT.replace(Current::None);
    let Some(handle) = earlier.handle() else { return };
    contexts::released();
    if let Current::Unnamed(_) = earlier {
        contexts::destroyed(handle);
    }
    let this_thread = CURRENT.with(|current| std::ptr::from_ref(current).addr());
    lock(&HOLDERS).retain(|&held, &mut holder| (held, holder) != (handle, this_thread));
}
