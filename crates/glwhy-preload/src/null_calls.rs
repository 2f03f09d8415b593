//! Lets a program go on when it calls a function that its loader left null.
//!
//! Loaders such as glad and GLEW load only what the version and the extensions promise, and with a target those are the
//! target's. The command tells from the source line which function was meant.

use crate::guards;
use crate::window_system;
use glwhy_layer::{contexts, fork};
use std::ffi::CString;
use std::sync::Mutex;

/// Each return address that has been asked about, with the function to go to.
pub static KNOWN: Mutex<Vec<(usize, usize)>> = Mutex::new(Vec::new());

/// Where a call of address 0 that would return to `return_address` should have gone. `None` leaves the fault as it is.
pub fn destination(return_address: usize) -> Option<usize> {
    guards::attempt("a call of a null pointer", || {
        let known = fork::lock(&KNOWN).iter().find(|it| it.0 == return_address).map(|it| it.1);
        known.or_else(|| {
            let name = contexts::null_call(return_address)?.name();
            let real = window_system::look_up(&CString::new(name).ok()?)?;
            let wrapper = glwhy_layer::wrap(name.as_bytes(), real) as usize;
            fork::lock(&KNOWN).push((return_address, wrapper));
            Some(wrapper)
        })
    })?
}
