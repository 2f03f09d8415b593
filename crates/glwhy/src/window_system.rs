//! Asks the window system which context is current.
//!
//! The caller's loader cannot be used for this: most return a stub for any name that starts with `gl`.

use crate::system::{PROVIDERS, already_loaded};
use libloading::Library;
use std::ffi::c_void;
use std::sync::OnceLock;

type GetCurrent = unsafe extern "system" fn() -> *mut c_void;

/// The libraries are never closed, so that one can still be asked after the program has shut its windows.
static FOUND: [OnceLock<(Library, GetCurrent)>; PROVIDERS.len()] = [const { OnceLock::new() }; PROVIDERS.len()];

/// A context, as its window system knows it.
#[derive(Clone, Copy)]
pub(crate) struct Identity {
    pub handle: usize,
    get_current: GetCurrent,
}

impl Identity {
    /// This thread's context. `None` if there is none, or if it belongs to a window system that is not listed.
    pub fn current() -> Option<Self> {
        (0..PROVIDERS.len()).filter_map(provider).find_map(|get_current| {
            // SAFETY: the function takes nothing, and may be called on any thread at any time.
            let handle = unsafe { get_current() } as usize;
            (handle != 0).then_some(Self { handle, get_current })
        })
    }

    pub fn is_current(self) -> bool {
        // SAFETY: as above.
        unsafe { (self.get_current)() as usize == self.handle }
    }
}

fn provider(index: usize) -> Option<GetCurrent> {
    if let Some(found) = FOUND[index].get() {
        return Some(found.1);
    }
    let (file, function) = PROVIDERS[index];
    let library = already_loaded(file)?;
    // SAFETY: each of the listed functions has this signature, and the library is kept with it.
    let function = *unsafe { library.get::<GetCurrent>(function.as_bytes()) }.ok()?;
    Some(FOUND[index].get_or_init(|| (library, function)).1)
}
