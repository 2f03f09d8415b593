//! Asks EGL, OSMesa, and GLX or WGL, for the current context and its surface.

pub mod egl;
pub mod egl_debug;
pub mod osmesa;

use crate::guards::{CONTEXTS, SURFACES};
use crate::system::{libraries, native};
use glwhy_layer::contexts;
use std::cell::Cell;
use std::ffi::{CStr, c_char, c_void};

/// The names of a window system's functions.
pub struct WindowSystem {
    pub get_proc_address: &'static CStr,
    pub get_current_context: &'static CStr,
    /// Asks the library that holds an anchor for the size of the current surface.
    pub current_size: fn(usize) -> Option<Size>,
}

/// GLX or WGL.
pub static NATIVE: WindowSystem = WindowSystem {
    get_proc_address: native::GET_PROC_ADDRESS,
    get_current_context: native::GET_CURRENT_CONTEXT,
    current_size: native::current_size,
};

type Size = (u32, u32);

thread_local! {
    /// The window system of this thread's context, with its anchor.
    static CURRENT: Cell<Option<(&'static WindowSystem, usize)>> = const { Cell::new(None) };
    /// Asking can be a round trip, so the answer is kept until the next swap or change of context.
    static SIZE: Cell<Option<Option<Size>>> = const { Cell::new(None) };
}

pub fn current_size() -> Option<Size> {
    let (system, anchor) = CURRENT.get()?;
    let size = SIZE.get().unwrap_or_else(|| SURFACES.run(|| (system.current_size)(anchor))?);
    SIZE.set(Some(size));
    size
}

/// The driver's own function, for this thread's context.
pub fn look_up(name: &CStr) -> Option<*const c_void> {
    let (system, anchor) = CURRENT.get()?;
    // SAFETY: the context became current through this loader.
    let found = glwhy_layer::unobserved(|| unsafe { load(libraries::beside(anchor, system.get_proc_address), name) });
    Some(found).filter(|it| !it.is_null())
}

/// # Safety
/// `loader` must be a window system's function for looking up GL's.
unsafe fn load(loader: usize, name: &CStr) -> *const c_void {
    // SAFETY: the caller's promise.
    let found =
        unsafe { std::mem::transmute::<usize, extern "C" fn(*const c_char) -> *const c_void>(loader) }(name.as_ptr());
    if glwhy_gl::is_function(found) { found } else { libraries::linked_function(loader, name) as _ }
}

/// A swap is when a surface takes on its window's new size.
pub fn forget_size() {
    SIZE.set(None);
}

impl WindowSystem {
    /// Tells the layer which context is current, as the library that holds `anchor` has it. True if one is.
    pub fn update(&'static self, anchor: usize) -> bool {
        CONTEXTS.run(|| self.tell_current(anchor)).unwrap_or_else(|| {
            // The layer would take the new context for the old one, and work in it with the old one's objects.
            contexts::released();
            false
        })
    }

    fn tell_current(&'static self, anchor: usize) -> bool {
        let (current, loader) =
            (libraries::beside(anchor, self.get_current_context), libraries::beside(anchor, self.get_proc_address));
        if current == 0 || loader == 0 {
            return false;
        }
        // SAFETY: these are the two functions named, and the context that one gives is current.
        unsafe {
            let context = std::mem::transmute::<usize, extern "C" fn() -> usize>(current)();
            if context == 0 {
                contexts::released();
            } else {
                CURRENT.set(Some((self, anchor)));
                SIZE.set(None);
                contexts::made_current(context, &mut |name| load(loader, name));
            }
            context != 0
        }
    }

    /// Runs a call that may change the current context.
    pub fn switch<R>(&'static self, anchor: usize, call: impl FnOnce() -> R) -> R {
        let result = glwhy_layer::unobserved(call);
        self.update(anchor);
        result
    }
}
