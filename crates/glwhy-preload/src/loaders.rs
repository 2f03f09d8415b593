//! Has the program's loader believe the target, and lets the program go on when it calls what the loader left out.
//!
//! Loaders such as glad, GLEW and epoxy load only what the version and the extensions promise.

use crate::guards;
use crate::system::{self, libraries};
use crate::window_system;
use glwhy_gl::Func;
use glwhy_layer::{contexts, fork};
use std::ffi::{CStr, CString, c_char};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// Each return address that has been asked about, with the function to go to.
pub static KNOWN: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

/// Call it once, and only with a target.
pub fn prepare() {
    system::catch_null_calls(destination);
    let setter = libraries::any_symbol(c"epoxy_set_resolver_failure_handler");
    type Handler = Option<unsafe extern "C" fn(*const c_char) -> usize>;
    // SAFETY: epoxy's function has this form, and gives the earlier handler.
    if let Some(set) = unsafe { std::mem::transmute::<usize, Option<extern "C" fn(Handler) -> Handler>>(setter) } {
        set(Some(provide)).map(|own| set(Some(own)));
    }
}

fn wrapper(name: &CStr) -> Option<usize> {
    Some(glwhy_layer::wrap(name.to_bytes(), window_system::look_up(name)?) as usize)
}

/// What epoxy is to call, where it would have aborted.
unsafe extern "C" fn provide(name: *const c_char) -> usize {
    // SAFETY: epoxy gives a function's name.
    guards::attempt("answering epoxy", || wrapper(unsafe { CStr::from_ptr(name) })).flatten().unwrap_or(0)
}

/// Where a call of address 0 should have gone. The command tells that from the source line. `None` leaves the fault.
fn destination(return_address: usize) -> Option<usize> {
    guards::attempt("a call of a null pointer", || {
        let known = fork::lock(&KNOWN).iter().find(|it| it.0 == return_address).map(|it| it.1);
        known.or_else(|| {
            let wrapper = wrapper(&CString::new(contexts::null_call(return_address)?.name()).ok()?)?;
            fork::lock(&KNOWN).push((return_address, wrapper));
            Some(wrapper)
        })
    })?
}

/// Whether a lookup is to fail, as it does on the target.
///
/// With `glewExperimental`, GLEW takes each function that it finds as proof of its version. It is often compiled into
/// the program, so it is known by its first two lookups. Other loaders are given everything, since many keep a pointer
/// under a name that would not tell which function a null call meant.
pub fn is_withheld(name: &[u8]) -> bool {
    static FOLLOWS_FIRST: AtomicBool = AtomicBool::new(false);
    static IS_GLEW: AtomicBool = AtomicBool::new(false);
    let follows_first = FOLLOWS_FIRST.swap(name == b"glCopyTexSubImage3D", Relaxed);
    IS_GLEW.fetch_or(follows_first && name == b"glDrawRangeElements", Relaxed);
    IS_GLEW.load(Relaxed) && Func::from_name(name).is_some_and(contexts::is_hidden)
}
