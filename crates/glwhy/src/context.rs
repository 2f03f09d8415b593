//! The toolkit's handle on one GL context.

use crate::error_queue::OpenRegions;
use crate::window_system::Identity;
use crate::{Capabilities, Error, Feature, Result, system};
use glwhy_gl::consts::{GL_CONTEXT_LOST, GL_VERSION};
use glwhy_gl::{Gl, LoadError};
use glwhy_glsl::DriverMacros;
use std::ffi::{CStr, c_void};
use std::fmt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// The toolkit for one GL context. Clones are cheap and stand for the same context.
///
/// Each method first checks that the context is current on the calling thread, and answers [`Error::NoContext`] if it
/// is not. It checks its arguments before the driver sees them, so a refusal raises no GL error. Only
/// [`drain_errors`](Self::drain_errors) and [`check`](Self::check) take errors from the queue.
///
/// ```
/// # let window = glwhy_testkit::Window::core();
/// let toolkit = unsafe { glwhy::Context::load(|name| window.get_proc_address(name)) }?;
/// println!("{}", toolkit.capabilities());
/// assert!(toolkit.drain_errors()?.is_empty());
/// # Ok::<(), glwhy::Error>(())
/// ```
#[derive(Clone)]
pub struct Context(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    gl: Gl,
    identity: Option<Identity>,
    capabilities: Capabilities,
    pub regions: Mutex<OpenRegions>,
    pub macros: Mutex<DriverMacros>,
    /// Whether the error queue or the reset status has told of a reset.
    pub is_lost: AtomicBool,
    pub has_listener: AtomicBool,
    /// Whether a listener has ever given the driver its callback.
    pub has_registered: AtomicBool,
}

impl Context {
    /// Loads the functions of the context that is current. `loader` is not kept.
    ///
    /// # Errors
    /// [`Error::NoFunctions`], [`Error::NoContext`] or [`Error::UnknownVersion`].
    ///
    /// # Safety
    /// - `loader` must return null or the GL function of that name.
    /// - The result, and the guards that it gives, must not be used between `glBegin` and `glEnd`.
    /// - glwhy asks EGL, GLX, WGL, CGL or OSMesa which context is current. With any other window system it can only
    ///   tell whether one is, so no other context may be current while they are used or dropped, and the driver must
    ///   still be loaded.
    /// - On macOS a context must be current now.
    pub unsafe fn load(mut loader: impl FnMut(&str) -> *const c_void) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { Self::load_cstr(|name| loader(&name.to_string_lossy())) }
    }

    /// As [`load`](Self::load), for a loader that takes C strings, as glutin's does.
    ///
    /// # Errors
    /// As for [`load`](Self::load).
    ///
    /// # Safety
    /// As for [`load`](Self::load).
    pub unsafe fn load_cstr(mut loader: impl FnMut(&CStr) -> *const c_void) -> Result<Self> {
        let loader = |name: &CStr| system::completed(loader(name), name.to_bytes());
        // SAFETY: the caller's promise.
        let gl = unsafe { Gl::load(loader) }.map_err(|error| match error {
            LoadError::NoFunctions => Error::NoFunctions,
            LoadError::UnknownVersion(text) => Error::UnknownVersion(text),
            _ => Error::NoContext,
        })?;
        Ok(Self(Arc::new(Shared {
            // SAFETY: the context has just answered.
            capabilities: unsafe { Capabilities::read(&gl) },
            gl,
            identity: Identity::current(),
            regions: Mutex::default(),
            macros: Mutex::default(),
            is_lost: AtomicBool::new(false),
            has_listener: AtomicBool::new(false),
            has_registered: AtomicBool::new(false),
        })))
    }

    /// What the context offers.
    pub fn capabilities(&self) -> &Capabilities {
        &self.0.capabilities
    }

    /// Whether the context is current on this thread.
    pub fn is_current(&self) -> bool {
        let Shared { gl, identity, .. } = &*self.0;
        if let Some(identity) = identity {
            return identity.is_current();
        }
        // SAFETY: the promise made to `load`. With no context, drivers answer null.
        unsafe {
            let answers = || !gl.GetString(GL_VERSION).is_null();
            // A lost context answers null too, but says why. Asking again puts that error back.
            answers() || (gl.GetError() == GL_CONTEXT_LOST && !answers())
        }
    }

    /// The functions, which may be called with valid arguments until the caller's own code runs again.
    pub(crate) fn current(&self) -> Result<&Gl> {
        if self.is_current() { Ok(&self.0.gl) } else { Err(Error::NoContext) }
    }

    /// As `current`, for a context that has `feature` and is not known to be lost.
    pub(crate) fn with(&self, feature: Feature) -> Result<&Gl> {
        let gl = self.current()?;
        if !self.capabilities().has(feature) {
            Err(Error::Unsupported(feature))
        } else if self.0.is_lost.load(Relaxed) {
            Err(Error::ContextLost)
        } else {
            Ok(gl)
        }
    }
}

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Context").field(&self.capabilities().version_text).finish()
    }
}
