//! Stands in for the EGL functions that need no hook. All that matters of them is that they reset EGL's error.

use crate::window_system::egl::forget_error;
use std::arch::naked_asm;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

/// Enough for every function of several libraries.
const POOL_SIZE: usize = 1024;
const THUNK_BYTES: usize = 16;

static REALS: [AtomicUsize; POOL_SIZE] = [const { AtomicUsize::new(0) }; _];

pub fn is_egl(name: &[u8]) -> bool {
    matches!(name, [b'e', b'g', b'l', b'A'..=b'Z', ..])
}

/// The thunk that calls `real`, unless all are taken.
pub fn standing_in_for(real: usize) -> Option<usize> {
    Some(pool as *const () as usize + super::hook::place_for(real, &REALS)? * THUNK_BYTES)
}

extern "C" fn enter(index: u32) -> usize {
    forget_error();
    REALS[index as usize].load(SeqCst)
}

/// The signature is not known, so the function is jumped to with the registers and the stack as they were.
#[unsafe(naked)]
extern "C" fn pool() {
    naked_asm!(
        ".set .Legl_thunk, 0",
        ".rept {count}",
        // `mov r11d, index` and `jmp`, spelt out so that each thunk has the same size.
        ".byte 0x41, 0xBB",
        ".long .Legl_thunk",
        ".byte 0xE9",
        ".long 2f - . - 4",
        ".fill {padding}, 1, 0xCC",
        ".set .Legl_thunk, .Legl_thunk + 1",
        ".endr",
        "2:",
        keeping_arguments!("call {enter}"),
        "jmp r11",
        count = const POOL_SIZE,
        padding = const THUNK_BYTES - 11,
        enter = sym enter,
    )
}
