//! The calling convention of Linux.

use super::slot::{Invoke, Layout, MAX_PARAMETERS};
use crate::entry::short_path::is_float;
use glwhy_gl::{Function, Kind};
use std::mem::{MaybeUninit, transmute};

// The trampoline's frame, in words: the integer registers, the float registers, rbp, the return address, and then
// the arguments that the caller left on the stack.
const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;
pub const RETURN_ADDRESS: isize = FIRST_STACK_WORD as isize - 1;
const FIRST_STACK_WORD: usize = INTEGER_REGISTERS + FLOAT_REGISTERS + 2;

/// The body of the trampoline. `$enter` is called where the slot is empty or has floats.
macro_rules! trampoline {
    ($own:ident, $slots:ident, $enter:ident) => {
        std::arch::naked_asm!(
            ".cfi_startproc",
            "push rbp",
            ".cfi_def_cfa_offset 16",
            ".cfi_offset rbp, -16",
            "mov rbp, rsp",
            ".cfi_def_cfa_register rbp",
            "sub rsp, 112",
            "mov [rsp], rdi",
            "mov [rsp + 8], rsi",
            "mov [rsp + 16], rdx",
            "mov [rsp + 24], rcx",
            "mov [rsp + 32], r8",
            "mov [rsp + 40], r9",
            "mov rdi, rsp",
            "mov rsi, [rip + {slots}@GOTPCREL]",
            "mov rsi, [rsi + 8 * r11]",
            "test rsi, rsi",
            "jz 2f",
            "cmp byte ptr [rsi + {has_floats}], 0",
            "jne 2f",
            "call [rsi + {handler}]",
            ".cfi_remember_state",
            "leave",
            ".cfi_def_cfa rsp, 8",
            "ret",
            ".cfi_restore_state",
            "2: movq [rsp + 48], xmm0",
            "movq [rsp + 56], xmm1",
            "movq [rsp + 64], xmm2",
            "movq [rsp + 72], xmm3",
            "movq [rsp + 80], xmm4",
            "movq [rsp + 88], xmm5",
            "movq [rsp + 96], xmm6",
            "movq [rsp + 104], xmm7",
            "mov edx, r11d",
            "call {enter}",
            "movq xmm0, rax",
            "leave",
            ".cfi_def_cfa rsp, 8",
            "ret",
            ".cfi_endproc",
            slots = sym $slots,
            has_floats = const std::mem::offset_of!(Slot, layout.has_floats),
            handler = const std::mem::offset_of!(Slot, handler),
            enter = sym $enter,
        )
    };
}
pub(super) use trampoline;

pub fn layout(function: &Function) -> Layout {
    let (mut integers, mut floats) = (0..INTEGER_REGISTERS, INTEGER_REGISTERS..INTEGER_REGISTERS + FLOAT_REGISTERS);
    let mut stack = FIRST_STACK_WORD..;
    let places = function.params.iter().filter_map(|param| {
        let register = if is_float(param) { floats.next() } else { integers.next() };
        Some(register.or_else(|| stack.next())? as u8)
    });
    let mut places: Box<[u8]> = places.collect();
    // Exactly the words that the caller passed, since its stack may end just above them.
    macro_rules! for_each_count {
        ($($count:literal)*) => { [$(invoke_with_stack::<$count>),*] };
    }
    let by_count: [Invoke; MAX_PARAMETERS - INTEGER_REGISTERS + 1] =
        for_each_count!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
    let mut invoke =
        if function.returns == Kind::F32 { invoke_for_float } else { by_count[stack.start - FIRST_STACK_WORD] };
    let has_floats = function.returns == Kind::F32 || places.iter().any(|&it| usize::from(it) >= INTEGER_REGISTERS);
    if !has_floats {
        (places, invoke) = (Box::default(), invoke_with_integers::<INTEGER_REGISTERS>);
    }
    Layout { has_floats, invoke, places }
}

/// The floats have places of their own in the frame.
#[inline(always)]
pub unsafe fn take_floats(_frame: *mut u64, _function: &Function) {}

/// Passed by value, so it lands where stack arguments do.
#[derive(Clone, Copy)]
#[repr(C)]
struct StackWords<const N: usize>([u64; N]);

type AnyFunction<Stack, Result> =
    unsafe extern "C-unwind" fn(u64, u64, u64, u64, u64, u64, f64, f64, f64, f64, f64, f64, f64, f64, Stack) -> Result;

pub unsafe fn invoke_with_integers<const COUNT: usize>(real: usize, frame: *const u64) -> u64 {
    // SAFETY: the callee reads only the registers that it has parameters for.
    unsafe {
        type Word = MaybeUninit<u64>;
        let word = |at: usize| if at < COUNT { Word::new(*frame.add(at)) } else { Word::uninit() };
        let real = transmute::<usize, unsafe extern "C-unwind" fn(Word, Word, Word, Word, Word, Word) -> u64>(real);
        real(word(0), word(1), word(2), word(3), word(4), word(5))
    }
}

unsafe fn invoke<const N: usize, Result>(real: usize, frame: *const u64) -> Result {
    // SAFETY: as above. The caller passed N words on the stack.
    unsafe {
        let [a, b, c, d, e, f] = *frame.cast::<[u64; INTEGER_REGISTERS]>();
        let [g, h, i, j, k, l, m, n] = *frame.add(INTEGER_REGISTERS).cast::<[f64; FLOAT_REGISTERS]>();
        let stack = *frame.add(FIRST_STACK_WORD).cast::<StackWords<N>>();
        transmute::<usize, AnyFunction<StackWords<N>, Result>>(real)(a, b, c, d, e, f, g, h, i, j, k, l, m, n, stack)
    }
}

unsafe fn invoke_with_stack<const N: usize>(real: usize, frame: *const u64) -> u64 {
    // SAFETY: the caller's promise is the same.
    unsafe { invoke::<N, u64>(real, frame) }
}

unsafe fn invoke_for_float(real: usize, frame: *const u64) -> u64 {
    // SAFETY: the caller's promise is the same.
    unsafe { invoke::<0, f64>(real, frame).to_bits() }
}
