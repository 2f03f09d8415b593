//! Text as the argument or the output of a call.

use crate::status::{Out, Outcome, glwhy_status, invalid, is_null, run};
use crate::strings::owned;
use std::ffi::{CStr, CString, c_char};

/// # Safety
/// `text` must be null or end in a NUL.
pub unsafe fn read<'a>(text: *const c_char, name: &str) -> Outcome<&'a str> {
    if text.is_null() {
        return Err(is_null(name));
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|error| invalid(format!("`{name}` is not UTF-8: {error}")))
}

/// As [`run`], for a function that makes a text which the caller must free.
pub fn make(out: Out<*mut c_char>, body: impl FnOnce() -> Outcome<String>) -> glwhy_status {
    run(|| {
        let out = out.ok_or_else(|| is_null("text"))?.write(std::ptr::null_mut());
        *out = owned(&body()?).into_raw();
        Ok(())
    })
}

/// Frees a text that glwhy_get_label or glwhy_get_info_log gave.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn glwhy_text_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: `make` gave it.
        drop(unsafe { CString::from_raw(text) });
    }
}
