//! What the library needs of Linux and macOS.

use glwhy_protocol::RUN_FOLDER_VARIABLE;
use libloading::Library;
use std::ffi::{CStr, c_void};

/// The window systems' libraries, each with its function that names the current context.
pub const PROVIDERS: &[(&str, &str)] = if cfg!(target_os = "macos") {
    &[
        ("/System/Library/Frameworks/OpenGL.framework/OpenGL", "CGLGetCurrentContext"),
        ("libEGL.dylib", "eglGetCurrentContext"),
    ]
} else {
    &[
        ("libEGL.so.1", "eglGetCurrentContext"),
        ("libEGL.so", "eglGetCurrentContext"),
        ("libGLX.so.0", "glXGetCurrentContext"),
        ("libGL.so.1", "glXGetCurrentContext"),
        ("libOSMesa.so.8", "OSMesaGetCurrentContext"),
    ]
};

pub fn already_loaded(file: &str) -> Option<Library> {
    // SAFETY: with RTLD_NOLOAD, no code of the library runs.
    unsafe { libloading::os::unix::Library::open(Some(file), libc::RTLD_LAZY | libc::RTLD_NOLOAD) }.ok().map(Into::into)
}

/// What a loader answered for a function. These systems' loaders leave none out.
pub fn completed(answer: *const c_void, _name: &[u8]) -> *const c_void {
    answer
}

/// The shared library is linked so that it is never unloaded.
pub fn stay_loaded() {}

pub fn is_under_command() -> bool {
    // A child whose parent cleared `LD_PRELOAD` still has the other variable, and nothing watches it.
    let is_preloaded = std::env::var_os("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains("glwhy"));
    cfg!(target_os = "linux") && is_preloaded && std::env::var_os(RUN_FOLDER_VARIABLE).is_some()
}

/// A function that the command's preload library exports, or null.
pub fn preload_function(name: &CStr) -> *const c_void {
    // SAFETY: the name is terminated.
    unsafe { libc::dlsym(libc::RTLD_DEFAULT, name.as_ptr()) }
}
