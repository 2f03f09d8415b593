//! Text on its way to and from C.

use crate::status::{Out, Outcome, glwhy_status, invalid, is_null, run};
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char};
use std::sync::{Mutex, PoisonError};

pub fn owned(text: &str) -> CString {
    CString::new(text.replace('\0', "\u{FFFD}")).unwrap_or_default()
}

/// A copy that lives as long as the process.
pub fn constant(text: &'static str) -> *const c_char {
    static COPIES: Mutex<BTreeMap<&str, CString>> = Mutex::new(BTreeMap::new());
    COPIES.lock().unwrap_or_else(PoisonError::into_inner).entry(text).or_insert_with(|| owned(text)).as_ptr()
}

/// Owns the strings that a C struct points to.
#[derive(Default)]
pub struct Strings(Vec<CString>);

impl Strings {
    pub fn keep<'a>(&mut self, text: impl Into<Option<&'a str>>) -> *const c_char {
        text.into().map_or(std::ptr::null(), |text| self.0.push_mut(owned(text)).as_ptr())
    }
}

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
