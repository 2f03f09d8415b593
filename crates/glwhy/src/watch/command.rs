//! What the `glwhy` command's own layer has seen of this process.
//!
//! Two layers, one on the other, would report each mistake twice and take each other's queries for the program's. So
//! under the command the library has none, and asks the command's.

use crate::system;
use glwhy_protocol::events::{SEEN_FUNCTION, Seen, SeenReceiver};
use std::ffi::c_void;
use std::io;
use std::sync::LazyLock;

pub(super) fn is_watching() -> bool {
    static IS_WATCHING: LazyLock<bool> = LazyLock::new(system::is_under_command);
    *IS_WATCHING
}

pub(super) fn read() -> io::Result<Seen> {
    if !is_watching() {
        return Ok(Seen::default());
    }
    let seen = ask_preload_library().and_then(|json| serde_json::from_slice(&json).ok());
    seen.ok_or_else(|| io::Error::other("the command is of another version than the library"))
}

fn ask_preload_library() -> Option<Vec<u8>> {
    unsafe extern "C" fn receive(json: *mut c_void, bytes: *const u8, length: usize) {
        // SAFETY: `json` is the vector below, and the bytes last for the call.
        unsafe { (*json.cast::<Vec<u8>>()).extend_from_slice(std::slice::from_raw_parts(bytes, length)) };
    }
    let mut json = Vec::<u8>::new();
    let address = system::preload_function(SEEN_FUNCTION);
    // SAFETY: a function of that name has this type.
    unsafe {
        let ask =
            std::mem::transmute::<*const c_void, Option<unsafe extern "C" fn(SeenReceiver, *mut c_void)>>(address)?;
        ask(receive, (&raw mut json).cast());
    }
    Some(json)
}
