//! A symbol for each GL function, for programs that link GL directly.

use crate::{guards, libraries, platform};
use glwhy_gl::registry::FUNCTIONS;
use glwhy_layer::entry::thunks::{Resolver, trampoline};
use std::arch::naked_asm;
use std::ffi::CString;

macro_rules! exports {
    ($($name:ident $index:literal)*) => {$(
        #[unsafe(naked)]
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name() {
            naked_asm!(concat!("mov r11d, ", $index), "lea r10, [rip + {}]", "jmp {}", sym resolve, sym trampoline)
        }
    )*};
}

include!("generated/exports.rs");

const _: Resolver = resolve;

extern "C" fn resolve(index: u16) -> usize {
    platform::start();
    let name = guards::attempt("naming an export", || CString::new(FUNCTIONS[usize::from(index)].name).ok());
    name.flatten().map_or(0, |name| libraries::next(&name))
}
