//! What the `glwhy` command's own layer has seen of this process.
//!
//! Two layers, one on the other, would report each mistake twice and take each other's queries for the program's. So
//! under the command the library has none, and asks the command's.

use glwhy_protocol::RUN_FOLDER_VARIABLE;
use glwhy_protocol::events::Seen;
use std::io;
use std::sync::LazyLock;

pub(super) fn is_watching() -> bool {
    // A child whose parent cleared `LD_PRELOAD` still has the other variable, and nothing watches it.
    static IS_WATCHING: LazyLock<bool> = LazyLock::new(|| {
        let is_preloaded = std::env::var_os("LD_PRELOAD").is_some_and(|list| list.to_string_lossy().contains("glwhy"));
        cfg!(target_os = "linux") && is_preloaded && std::env::var_os(RUN_FOLDER_VARIABLE).is_some()
    });
    *IS_WATCHING
}

pub(super) fn read() -> io::Result<Seen> {
    if !is_watching() {
        return Ok(Seen::default());
    }
    let seen = ask_preload_library().and_then(|json| serde_json::from_slice(&json).ok());
    seen.ok_or_else(|| io::Error::other("the command is of another version than the library"))
}

#[cfg(target_os = "linux")]
fn ask_preload_library() -> Option<Vec<u8>> {
    use glwhy_protocol::events::{SEEN_FUNCTION, SeenReceiver};
    use std::ffi::c_void;
    unsafe extern "C" fn receive(json: *mut c_void, bytes: *const u8, length: usize) {
        // SAFETY: `json` is the vector below, and the bytes last for the call.
        unsafe { (*json.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes, length)) };
    }
    let mut json = Vec::<u8>::new();
    // SAFETY: the name is terminated, and a function of that name has this type.
    unsafe {
        let address = libc::dlsym(libc::RTLD_DEFAULT, SEEN_FUNCTION.as_ptr());
        let ask = std::mem::transmute::<*mut c_void, Option<unsafe extern "C" fn(SeenReceiver, *mut c_void)>>(address)?;
        ask(receive, (&raw mut json).cast());
    }
    Some(json)
}

#[cfg(not(target_os = "linux"))]
fn ask_preload_library() -> Option<Vec<u8>> {
    None
}
