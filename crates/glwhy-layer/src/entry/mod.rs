//! The functions that the program is given in place of the driver's.

mod short_path;

cfg_select! {
    all(not(feature = "portable"), target_arch = "x86_64", any(target_os = "linux", windows)) => {
        mod thunks;
        use thunks::wrapper_for;
    }
    _ => {
        mod portable;
        use portable::wrapper_for;
    }
}

use glwhy_gl::Func;
use std::ffi::c_void;

/// Runs before a wrapper's first call, for a host that starts only once GL is used.
pub static BEFORE_FIRST_CALL: std::sync::OnceLock<fn()> = std::sync::OnceLock::new();

/// The address to give the program for the function `name`, whose own address is `real`.
///
/// Null stays null, and a function that the registry lacks is not wrapped.
pub fn wrap(name: &[u8], real: *const c_void) -> *const c_void {
    let wrapper = Func::from_name(name).filter(|_| !real.is_null()).and_then(|func| wrapper_for(func, real as usize));
    wrapper.map_or(real, |address| address as *const c_void)
}
