//! The `dlsym` hook.
//!
//! glibc takes the scope of `RTLD_NEXT` and `RTLD_DEFAULT` from its caller's address. So for most names the hook only
//! jumps on, with the caller's return address still in place.

use super::{glx, imports};
use crate::hooks::{is_graphics, wrap};
use crate::system::elf;
use crate::system::libraries::{dlsym_from, real_dlsym};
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
        "mov rdx, [rsp]",
        "jmp rax",
        ".cfi_endproc",
        route = sym route,
    )
}

/// A sanitizer's run time asks for `RTLD_NEXT` before the C library works, so that must call nothing of it.
unsafe extern "C" fn route(handle: *mut c_void, name: *const c_char) -> usize {
    if handle != libc::RTLD_DEFAULT && handle != libc::RTLD_NEXT {
        imports::catch_up();
    }
    // SAFETY: the name is terminated, and each byte is read only if the one before it is not the end.
    let starts_with =
        |prefix: &[u8]| prefix.iter().enumerate().all(|(at, &byte)| unsafe { *name.add(at) } as u8 == byte);
    let may_be_gl = !name.is_null() && (starts_with(b"gl") || starts_with(b"egl") || starts_with(b"OSMesa"));
    // SAFETY: as above.
    if may_be_gl && is_graphics(unsafe { CStr::from_ptr(name) }.to_bytes(), glx::HOOKS) {
        lookup_and_wrap as *const () as usize
    } else {
        real_dlsym() as usize
    }
}

unsafe extern "C" fn lookup_and_wrap(handle: *mut c_void, name: *const c_char, caller: usize) -> *mut c_void {
    // SAFETY: these are the program's own arguments, and the caller's module is running, so it stays loaded.
    unsafe {
        // glibc takes code that is in no module for the executable's.
        let from = elf::holder(caller, |it| it.return_instruction()).or_else(|| elf::nth(0)?.return_instruction());
        let found =
            from.map_or_else(|| real_dlsym()(handle, name), |from| dlsym_from(handle, name, from, real_dlsym()));
        // A library that stands in for a function is inside the wrapper already when it calls the next one.
        let is_forwarding = handle == libc::RTLD_NEXT
            && elf::holder(caller, |it| it.symbol(CStr::from_ptr(name)).filter(|_| !it.is_executable)).is_some();
        let is_programs = elf::holder(found as usize, |it| Some(it.is_executable || !it.holds_code(found as usize)));
        if is_forwarding || is_programs == Some(true) {
            found
        } else {
            wrap(name, found as usize, glx::HOOKS) as *mut c_void
        }
    }
}
