//! A symbol for each GL function, for programs that link GL directly.

use crate::{libraries, platform};
use glwhy_gl::registry::FUNCTIONS;
use glwhy_layer::entry::thunks::{Resolver, trampoline};
use std::arch::naked_asm;
use std::ffi::CString;

macro_rules! exports {
    ($($name:ident $index:literal)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            naked_asm!(concat!("mov r11d, ", $index), "jmp {}", sym enter)
        }
    )*};
}

include!("generated/exports.rs");

#[unsafe(naked)]
unsafe extern "C" fn enter() {
    naked_asm!("lea r10, [rip + {resolve}]", "jmp {trampoline}", resolve = sym resolve, trampoline = sym trampoline)
}

const _: Resolver = resolve;

extern "C" fn resolve(index: u16) -> usize {
    platform::start();
    CString::new(FUNCTIONS[usize::from(index)].name).map_or(0, |name| libraries::next(&name))
}
