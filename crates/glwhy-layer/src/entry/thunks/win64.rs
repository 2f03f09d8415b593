//! The calling convention of Windows.
//!
//! The caller leaves room for the four arguments that it passes in registers, just below the others. With those stored
//! there, all lie in order, and that is the frame.

use super::slot::{Invoke, Layout};
use crate::entry::short_path::is_float;
use glwhy_gl::{Function, Kind};
use std::mem::{MaybeUninit, transmute};

const REGISTERS: usize = 4;
/// Most functions have no more arguments than this.
const FEW: usize = 6;
// In words from the frame.
pub const RETURN_ADDRESS: isize = -1;
const FLOAT_REGISTERS: isize = -6;

/// The body of the trampoline. `$enter` is called where the slot is empty or has floats.
macro_rules! trampoline {
    ($own:ident, $slots:ident, $enter:ident) => {
        std::arch::naked_asm!(
            ".seh_proc {own}",
            "sub rsp, 72",
            ".seh_stackalloc 72",
            ".seh_endprologue",
            "mov [rsp + 80], rcx",
            "mov [rsp + 88], rdx",
            "mov [rsp + 96], r8",
            "mov [rsp + 104], r9",
            "lea rcx, [rsp + 80]",
            "lea rdx, [rip + {slots}]",
            "mov rdx, [rdx + 8 * r11]",
            "test rdx, rdx",
            "jz 2f",
            "cmp byte ptr [rdx + {has_floats}], 0",
            "jne 2f",
            "call [rdx + {handler}]",
            // The unwinder takes a return address that points at an epilogue for one that is being run.
            "nop",
            "add rsp, 72",
            "ret",
            "2: movq [rsp + 32], xmm0",
            "movq [rsp + 40], xmm1",
            "movq [rsp + 48], xmm2",
            "movq [rsp + 56], xmm3",
            "mov r8d, r11d",
            "call {enter}",
            "movq xmm0, rax",
            "add rsp, 72",
            "ret",
            ".seh_endproc",
            own = sym $own,
            slots = sym $slots,
            has_floats = const std::mem::offset_of!(Slot, layout.has_floats),
            handler = const std::mem::offset_of!(Slot, handler),
            enter = sym $enter,
        )
    };
}
pub(super) use trampoline;

pub fn layout(function: &Function) -> Layout {
    macro_rules! for_each_count {
        ($($count:literal)*) => { [$(invoke_with_any::<$count>),*] };
    }
    // Exactly the words that the caller passed, since its stack may end just above them.
    let by_count: [Invoke; _] = for_each_count!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24);
    let (count, returns_float) = (function.params.len(), function.returns == Kind::F32);
    Layout {
        has_floats: returns_float || function.params.iter().any(is_float),
        invoke: if returns_float { invoke_for_float } else { by_count[count] },
        places: (0..count as u8).collect(),
    }
}

/// Puts each float that came in a register in its place in the frame.
///
/// # Safety
/// The trampoline must have saved the float registers of this function's call.
#[inline(always)]
pub unsafe fn take_floats(frame: *mut u64, function: &Function) {
    for (at, _) in function.params.iter().take(REGISTERS).enumerate().filter(|(_, param)| is_float(param)) {
        // SAFETY: the caller's promise.
        unsafe { *frame.add(at) = *frame.offset(FLOAT_REGISTERS).add(at) };
    }
}

pub unsafe fn invoke_with_integers<const COUNT: usize>(real: usize, frame: *const u64) -> u64 {
    // SAFETY: the callee reads only the words that it has parameters for.
    unsafe {
        type Word = MaybeUninit<u64>;
        let word = |at: usize| if at < COUNT { Word::new(*frame.add(at)) } else { Word::uninit() };
        let real = transmute::<usize, unsafe extern "C-unwind" fn(Word, Word, Word, Word, Word, Word) -> u64>(real);
        real(word(0), word(1), word(2), word(3), word(4), word(5))
    }
}

/// A variadic function gets each float in both kinds of register, so the callee finds an argument wherever it looks.
#[inline(always)]
unsafe fn invoke<const COUNT: usize, Result>(real: usize, frame: *const u64) -> Result {
    // SAFETY: as above.
    unsafe {
        let word = |at: usize| if at < COUNT { *frame.add(at) } else { 0 };
        let real = transmute::<usize, unsafe extern "C-unwind" fn(f64, ...) -> Result>(real);
        let [a, b, c, d] = [0, 1, 2, 3].map(|at| f64::from_bits(word(at)));
        macro_rules! call {
            ($($at:literal)*) => { real(a, b, c, d, $(word($at)),*) };
        }
        if COUNT <= FEW { call!(4 5) } else { call!(4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23) }
    }
}

unsafe fn invoke_with_any<const COUNT: usize>(real: usize, frame: *const u64) -> u64 {
    // SAFETY: the caller's promise is the same.
    unsafe { invoke::<COUNT, u64>(real, frame) }
}

/// No function that returns a float has more arguments than there are registers.
unsafe fn invoke_for_float(real: usize, frame: *const u64) -> u64 {
    // SAFETY: the caller's promise is the same.
    unsafe { invoke::<REGISTERS, f64>(real, frame).to_bits() }
}
