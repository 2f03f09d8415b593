//! The functions that the program is given in place of the driver's.

#[cfg(any(feature = "portable", not(all(target_arch = "x86_64", target_os = "linux"))))]
mod portable;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
pub mod thunks;

#[cfg(any(feature = "portable", not(all(target_arch = "x86_64", target_os = "linux"))))]
use portable::wrapper_for;
#[cfg(all(not(feature = "portable"), target_arch = "x86_64", target_os = "linux"))]
use thunks::wrapper_for;

use glwhy_gl::Func;
use std::ffi::c_void;

/// The address to give the program for the function `name`, whose own address is `real`.
///
/// Null stays null, and a function that the registry lacks is not wrapped.
pub fn wrap(name: &[u8], real: *const c_void) -> *const c_void {
    let wrapper = Func::from_name(name).filter(|_| !real.is_null()).and_then(|func| wrapper_for(func, real as usize));
    wrapper.map_or(real, |address| address as *const c_void)
}
