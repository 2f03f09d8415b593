//! What the library needs of Windows.

use glwhy_protocol::PRELOAD_NAME;
use libloading::Library;
use std::ffi::{CStr, c_void};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW,
};

const WGL: (&str, &str) = ("opengl32.dll", "wglGetCurrentContext");

/// The window systems' libraries, each with its function that names the current context.
pub const PROVIDERS: &[(&str, &str)] = &[WGL, ("libEGL.dll", "eglGetCurrentContext")];

pub fn already_loaded(file: &str) -> Option<Library> {
    libloading::os::windows::Library::open_already_loaded(file).ok().map(Into::into)
}

fn export(library: &Library, name: &[u8]) -> Option<*const c_void> {
    // SAFETY: any export is an address.
    unsafe { library.get::<*const c_void>(name) }.ok().map(|address| *address)
}

/// What a loader answered for a function, or what it left out: `wglGetProcAddress` has none of OpenGL 1.1.
pub fn completed(answer: *const c_void, name: &[u8]) -> *const c_void {
    let of_opengl32 = || {
        let library = already_loaded(WGL.0)?;
        // SAFETY: the function has this signature, and may be called on any thread at any time.
        let context = unsafe { library.get::<unsafe extern "system" fn() -> usize>(WGL.1.as_bytes()).ok()?() };
        // Its functions do not serve a context of EGL's.
        export(&library, name).filter(|_| context != 0)
    };
    if glwhy_gl::is_function(answer) { answer } else { of_opengl32().unwrap_or(answer) }
}

/// A driver keeps the library's callbacks, and the program its functions, so `FreeLibrary` must not unload it.
pub fn stay_loaded() {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: the address is only compared, and the handle has somewhere to go.
    unsafe { GetModuleHandleExW(flags, stay_loaded as *const u16, &mut std::ptr::null_mut()) };
}

pub fn is_under_command() -> bool {
    // Windows adds `.dll` to the name.
    already_loaded(PRELOAD_NAME).is_some()
}

/// A function that the command's preload library exports, or null.
pub fn preload_function(name: &CStr) -> *const c_void {
    already_loaded(PRELOAD_NAME).and_then(|library| export(&library, name.to_bytes())).unwrap_or(std::ptr::null())
}
