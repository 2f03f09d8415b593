//! The `dlsym` hook.
//!
//! glibc takes the scope of `RTLD_NEXT` and `RTLD_DEFAULT` from its caller's address. So the hook only chooses where to
//! go, and jumps there with the caller's return address still in place.

use crate::hooks::{is_exported, wrap};
use crate::libraries::{self, real_dlsym};
use std::arch::naked_asm;
use std::ffi::{CStr, c_char, c_void};

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn dlsym(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    naked_asm!(
        ".cfi_startproc",
        "push rdi",
        "push rsi",
        "push rax",
        ".cfi_def_cfa_offset 32",
        "call {route}",
        "pop rsi",
        "pop rsi",
        "pop rdi",
        ".cfi_def_cfa_offset 8",
        "jmp rax",
        ".cfi_endproc",
        route = sym route,
    )
}

/// A sanitizer's run time calls this before the C library works, so for other names it must call nothing of that.
unsafe extern "C" fn route(handle: *mut c_void, name: *const c_char) -> usize {
    // SAFETY: the name is terminated, and each byte is read only if the one before it is not the end.
    let starts_with =
        |prefix: &[u8]| prefix.iter().enumerate().all(|(at, &byte)| unsafe { *name.add(at) } as u8 == byte);
    let may_be_gl = !name.is_null() && (starts_with(b"gl") || starts_with(b"egl") || starts_with(b"OSMesa"));
    // SAFETY: as above.
    let name = may_be_gl.then(|| unsafe { CStr::from_ptr(name) }).filter(|name| is_exported(name.to_bytes()));
    match name {
        None => real_dlsym() as usize,
        // These find the exported symbol by themselves, which is right unless no GL library is behind it.
        Some(name) if handle == libc::RTLD_DEFAULT && libraries::next(name) == 0 => fail as *const () as usize,
        Some(_) if handle == libc::RTLD_DEFAULT || handle == libc::RTLD_NEXT => real_dlsym() as usize,
        Some(_) => lookup_and_wrap as *const () as usize,
    }
}

/// Fails as `dlsym` does, unless the executable itself has the symbol.
unsafe extern "C" fn fail(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: these are the program's own arguments.
    unsafe {
        let found = real_dlsym()(handle, name);
        if libraries::is_own(found as usize) {
            std::hint::black_box(real_dlsym()(libc::RTLD_NEXT, name))
        } else {
            found
        }
    }
}

unsafe extern "C" fn lookup_and_wrap(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: these are the program's own arguments.
    unsafe {
        let found = real_dlsym()(handle, name) as usize;
        if libraries::is_own(found) && libraries::next(CStr::from_ptr(name)) == 0 {
            return fail(handle, name);
        }
        wrap(name, found) as *mut c_void
    }
}
