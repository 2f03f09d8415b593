//! The `dlclose` hook. Another library may take an unloaded one's addresses, and must not inherit its source lines.

use crate::platform;
use crate::system::libraries;
use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

#[unsafe(no_mangle)]
unsafe extern "C-unwind" fn dlclose(handle: *mut c_void) -> c_int {
    static REAL: AtomicUsize = AtomicUsize::new(0);
    // SAFETY: the name is terminated, the C library has the function, and the handle is the program's own argument.
    unsafe {
        if REAL.load(Relaxed) == 0 {
            REAL.store(libraries::real_dlsym()(libc::RTLD_NEXT, c"dlclose".as_ptr()) as usize, Relaxed);
        }
        let real = std::mem::transmute::<usize, unsafe extern "C-unwind" fn(*mut c_void) -> c_int>(REAL.load(Relaxed));
        libraries::keep_used_loaded();
        let before = unloads();
        let result = real(handle);
        if unloads() != before {
            let errno = *libc::__errno_location();
            platform::forget_unloaded_code();
            *libc::__errno_location() = errno;
        }
        result
    }
}

/// How often the loader has removed a module. Most calls of `dlclose` only drop a reference.
fn unloads() -> u64 {
    unsafe extern "C" fn copy(info: *mut libc::dl_phdr_info, _: usize, count: *mut c_void) -> c_int {
        // SAFETY: the loader describes a module, and `count` is the number below.
        unsafe { *count.cast::<u64>() = (*info).dlpi_subs };
        1
    }
    let mut count = 0_u64;
    // SAFETY: `copy` is given the number that it expects.
    unsafe { libc::dl_iterate_phdr(Some(copy), (&raw mut count).cast()) };
    count
}
