//! The wrapped loader: the command's layer, inside the program.

mod capture;
mod command;
mod contexts;
#[cfg(unix)]
mod fork;
mod output;
mod session;

pub use capture::Capture;
pub use output::{Output, set_output};

use crate::{Findings, system};
use std::cell::Cell;
use std::ffi::{CStr, CString, c_void};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_ENABLED: AtomicBool = AtomicBool::new(true);

/// Returns a loader whose functions pass through glwhy's layer, with the findings and source lines of the `glwhy`
/// command. Use it while the context is current.
///
/// Findings go to standard error unless [`set_output`] says otherwise. When glwhy is [switched off](set_enabled), or the
/// command is watching already, it hands out the pointers of `real` itself. On Windows it adds the functions of
/// OpenGL 1.1 where `real` lacks them, as `wglGetProcAddress` does.
///
/// ```standalone_crate
/// # use glow::HasContext;
/// # let window = glwhy_testkit::Window::core();
/// unsafe {
///     let gl = glow::Context::from_loader_function(glwhy::wrap_loader(|name| window.get_proc_address(name)));
///     gl.enable(glow::TRIANGLES); // reported, with this line
/// }
/// assert_eq!(glwhy::finish().len(), 1);
/// ```
///
/// # Safety
/// `real` must return null or the GL function of that name. Those functions must serve every context in which the
/// wrapped ones are used, and stay loaded for as long as those, or this crate's free functions, are called.
pub unsafe fn wrap_loader(mut real: impl FnMut(&str) -> *const c_void) -> impl FnMut(&str) -> *const c_void {
    let mut is_first = true;
    move |name| look_up(name.as_bytes(), &mut is_first, &mut |name| str::from_utf8(name).map_or(NULL, &mut real))
}

/// As [`wrap_loader`], for a loader that takes C strings, as glutin's does.
///
/// # Safety
/// As for [`wrap_loader`].
pub unsafe fn wrap_loader_cstr(mut real: impl FnMut(&CStr) -> *const c_void) -> impl FnMut(&CStr) -> *const c_void {
    let mut is_first = true;
    move |name| look_up(name.to_bytes(), &mut is_first, &mut |name| CString::new(name).map_or(NULL, |name| real(&name)))
}

const NULL: *const c_void = std::ptr::null();

type Loader<'a> = &'a mut dyn FnMut(&[u8]) -> *const c_void;

fn look_up(name: &[u8], is_first: &mut bool, real: Loader) -> *const c_void {
    static IS_OFF: LazyLock<bool> = LazyLock::new(|| std::env::var_os("GLWHY").is_some_and(|value| value == "off"));
    // `real` may itself be a wrapped loader, which must then give the driver's functions.
    thread_local!(static IS_LOOKING: Cell<bool> = const { Cell::new(false) });
    struct Looking;
    impl Drop for Looking {
        fn drop(&mut self) {
            IS_LOOKING.set(false);
        }
    }

    // Else the program would take these from the system, past the layer. They are added when off too, so that
    // switching changes nothing else.
    let real = &mut |name: &[u8]| system::completed(real(name), name);
    if *IS_OFF || !IS_ENABLED.load(Relaxed) || command::is_watching() || IS_LOOKING.replace(true) {
        return real(name);
    }
    let _looking = Looking;
    if std::mem::take(is_first) {
        #[cfg(unix)]
        fork::register_handlers();
        session::start();
        contexts::remember_functions(real);
        contexts::follow_afresh();
    }
    let address = real(name);
    if glwhy_gl::is_function(address) { glwhy_layer::wrap(name, address) } else { address }
}

/// Switches wrapped loaders on or off, for the functions that are loaded afterwards. They start on, and stay off while
/// the environment has `GLWHY=off`. When off, they return the driver's own pointers, so calls cost nothing.
///
/// ```
/// glwhy::set_enabled(cfg!(debug_assertions));
/// ```
pub fn set_enabled(enabled: bool) {
    IS_ENABLED.store(enabled, Relaxed);
}

/// Optional: call it just before each swap. The rules that judge a whole frame need it.
pub fn end_frame() {
    if session::is_started() {
        contexts::follow();
        glwhy_layer::end_frame(&|| None);
    }
}

/// Call it after making another context, or none, current on this thread. A program with one context on one thread need
/// not. Without it, glwhy notices a switch at the next line that it has not seen before, and from then on asks the window
/// system before each call.
pub fn switched_context() {
    if session::is_started() {
        contexts::follow_afresh();
    }
}

/// Call it before destroying the current context, so that what glwhy knows of it is freed.
pub fn destroying_context() {
    if session::is_started() {
        contexts::forget_current();
    }
}

/// Gives out the findings that wait for the end of the run, and the summary, and returns all findings of the process.
/// The same is given out at exit, so call this only to get it sooner or to look at it.
///
/// # Panics
/// As for [`Capture::start`].
pub fn finish() -> Findings {
    if command::is_watching() { Capture::since_the_start().finish() } else { session::finish() }
}
