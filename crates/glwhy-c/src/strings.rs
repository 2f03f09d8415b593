//! C strings that the library owns.

use std::collections::BTreeMap;
use std::ffi::{CString, c_char};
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
