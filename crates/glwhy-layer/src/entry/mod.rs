//! The functions that the program is given in place of the driver's.

#[cfg(any(feature = "portable", not(all(target_arch = "x86_64", target_os = "linux"))))]
mod portable;
#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod steady;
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

/// Where a call came from.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    /// 0 where the platform's wrappers cannot tell.
    pub return_address: usize,
    /// Where the return address is stored, or else an address in the wrapper's own frame.
    pub stack: usize,
}

/// Makes the intercepted call, with the program's own arguments. It can be made more than once.
#[derive(Clone, Copy)]
pub(crate) struct Forward {
    real: usize,
    arguments: *const u64,
    invoke: unsafe fn(usize, *const u64) -> u64,
}

impl Forward {
    /// # Safety
    /// The intercepted call must not have returned yet.
    #[inline(always)]
    pub unsafe fn run(self) -> u64 {
        // SAFETY: the wrapper paired `invoke` with the arguments, which live as long as its frame.
        unsafe { (self.invoke)(self.real, self.arguments) }
    }
}
