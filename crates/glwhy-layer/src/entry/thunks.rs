//! Wrappers for x86-64 Linux: a pool of identical thunks and one trampoline.
//!
//! Every GL argument is a scalar, so saving the argument registers captures any call. Each pair of a function and a
//! real address gets its own thunk, so the program reaches exactly the function that it asked for, even with two GL
//! libraries loaded.

use crate::base::call::Forward;
use crate::base::sites::Caller;
use crate::base::stack::with_room;
use crate::dispatch::fast_path::{self, BIND_TEXTURE, BIND_VERTEX_ARRAY, DRAW, OTHER, UNIFORM};
use crate::dispatch::path::intercept;
use crate::dispatch::plan::Plan;
use glwhy_gl::registry::{FUNCTION_COUNT, FUNCTIONS};
use glwhy_gl::{Func, Kind};
use std::arch::naked_asm;
use std::mem::{MaybeUninit, offset_of, transmute};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

/// Enough for every function of several libraries. Past this, functions are not wrapped.
const POOL_SIZE: usize = LIBRARIES * FUNCTION_COUNT;
const LIBRARIES: usize = 4;
const THUNK_BYTES: usize = 16;

// The trampoline's frame, in words: the integer registers, the float registers, rbp, the return address, and then
// the arguments that the caller left on the stack.
const INTEGER_REGISTERS: usize = 6;
const FLOAT_REGISTERS: usize = 8;
const RETURN_ADDRESS: usize = INTEGER_REGISTERS + FLOAT_REGISTERS + 1;
const FIRST_STACK_WORD: usize = RETURN_ADDRESS + 1;
const MAX_PARAMETERS: usize = 24;

/// Runs before a thunk's first call, for a host that starts only once GL is used.
pub static BEFORE_FIRST_CALL: OnceLock<fn()> = OnceLock::new();

/// Handles the call in a trampoline's frame. It may unwind because a C++ program may throw from its debug callback.
type Handler = unsafe extern "C-unwind" fn(*const u64, &'static Slot) -> u64;

struct Slot {
    handler: Handler,
    /// Whether `invoke` needs the float registers in the frame.
    has_floats: bool,
    plan: Plan,
    real: usize,
    invoke: unsafe fn(usize, *const u64) -> u64,
    /// Where in the frame each argument lies. Empty if they lie in order at its start.
    places: Box<[u8]>,
}

/// Each thunk's real address, above its function's registry index. 0 for a thunk that is free.
static TARGETS: [AtomicUsize; POOL_SIZE] = [const { AtomicUsize::new(0) }; _];
const INDEX_BITS: u32 = FUNCTION_COUNT.next_power_of_two().ilog2();
/// Filled at a thunk's first call.
static SLOTS: [AtomicPtr<Slot>; POOL_SIZE] = [const { AtomicPtr::new(null_mut()) }; _];

/// Takes no lock and allocates nothing, since it runs while libraries are being loaded.
#[cfg_attr(feature = "portable", allow(dead_code))]
pub(super) fn wrapper_for(func: Func, real: usize) -> Option<usize> {
    let first = pool as *const () as usize;
    if (first..first + POOL_SIZE * THUNK_BYTES).contains(&real) {
        return Some(real);
    }
    let target = real.checked_mul(1 << INDEX_BITS)? | func as usize;
    let takes = |&thunk: &usize| {
        let held = TARGETS[thunk].compare_exchange(0, target, Ordering::AcqRel, Ordering::Acquire).err();
        held.is_none_or(|held| held == target)
    };
    // The function's own place in each library's part of the pool, and then those of the functions after it.
    let place = |attempt| (func as usize + attempt % LIBRARIES * FUNCTION_COUNT + attempt / LIBRARIES) % POOL_SIZE;
    (0..POOL_SIZE).map(place).find(takes).map(|thunk| first + thunk * THUNK_BYTES)
}

fn fill(index: usize, func: Func, real: usize) -> &'static Slot {
    let (mut integers, mut floats) = (0..INTEGER_REGISTERS, INTEGER_REGISTERS..INTEGER_REGISTERS + FLOAT_REGISTERS);
    let mut stack = FIRST_STACK_WORD..;
    let places = func.info().params.iter().filter_map(|param| {
        let register = if matches!(param.kind, Kind::F32 | Kind::F64) { floats.next() } else { integers.next() };
        Some(register.or_else(|| stack.next())? as u8)
    });
    let mut places: Box<[u8]> = places.collect();
    // Exactly the words that the caller passed, since its stack may end just above them.
    macro_rules! for_each_count {
        ($($count:literal)*) => { [$(invoke_with_stack::<$count>),*] };
    }
    let by_count: [unsafe fn(usize, *const u64) -> u64; MAX_PARAMETERS - INTEGER_REGISTERS + 1] =
        for_each_count!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18);
    let mut invoke =
        if func.info().returns == Kind::F32 { invoke_for_float } else { by_count[stack.start - FIRST_STACK_WORD] };
    let has_floats = func.info().returns == Kind::F32 || places.iter().any(|&it| usize::from(it) >= INTEGER_REGISTERS);
    if !has_floats {
        (places, invoke) = (Box::default(), invoke_with_integers::<INTEGER_REGISTERS>);
    }
    let plan = Plan::new(func);
    let handler = short_path(&plan, has_floats).unwrap_or(long_path);
    let slot = Box::into_raw(Box::new(Slot { handler, has_floats, plan, real, invoke, places }));
    SLOTS[index].store(slot, Ordering::Release);
    // SAFETY: slots are never freed.
    unsafe { &*slot }
}

#[unsafe(naked)]
extern "C" fn pool() {
    naked_asm!(
        ".set .Lslot, 0",
        ".rept {count}",
        // `mov r11d, slot` and `jmp`, spelt out so that each thunk has the same size.
        ".byte 0x41, 0xBB",
        ".long .Lslot",
        ".byte 0xE9",
        ".long {trampoline} - . - 4",
        ".fill {padding}, 1, 0xCC",
        ".set .Lslot, .Lslot + 1",
        ".endr",
        count = const POOL_SIZE,
        padding = const THUNK_BYTES - 11,
        trampoline = sym trampoline,
    )
}

/// Jumped to with a GL call's registers and stack, and a slot's index in `r11d`.
///
/// # Safety
/// Only a thunk may jump here.
#[unsafe(naked)]
unsafe extern "C" fn trampoline() {
    naked_asm!(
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
        slots = sym SLOTS,
        has_floats = const offset_of!(Slot, has_floats),
        handler = const offset_of!(Slot, handler),
        enter = sym enter,
    )
}

unsafe extern "C-unwind" fn enter(frame: *const u64, slot: Option<&'static Slot>, index: u32) -> u64 {
    // SAFETY: the frame is that of the slot's call.
    unsafe { slot.map_or_else(|| enter_first_time(frame, index as usize), |slot| (slot.handler)(frame, slot)) }
}

#[cold]
#[inline(never)]
unsafe extern "C-unwind" fn enter_first_time(frame: *const u64, index: usize) -> u64 {
    let slot = with_room(|| {
        BEFORE_FIRST_CALL.get().inspect(|start| start());
        let target = TARGETS[index].load(Ordering::Acquire);
        fill(index, FUNCTIONS[target % (1 << INDEX_BITS)].func, target >> INDEX_BITS)
    });
    // SAFETY: the caller's promise is the same.
    unsafe { long_path(frame, slot) }
}

#[inline(always)]
unsafe fn caller(frame: *const u64) -> Caller {
    // SAFETY: the return address lies just above the trampoline's frame.
    unsafe { Caller { return_address: *frame.add(RETURN_ADDRESS) as usize, stack: frame.add(RETURN_ADDRESS) as usize } }
}

#[inline(never)]
unsafe extern "C-unwind" fn long_path(frame: *const u64, slot: &'static Slot) -> u64 {
    let count = slot.plan.function.params.len();
    let mut ordered = MaybeUninit::<[u64; MAX_PARAMETERS]>::uninit();
    // SAFETY: `places` lie in the trampoline's frame or the caller's arguments, no function has more than
    // MAX_PARAMETERS, and the call is still in progress.
    unsafe {
        let ordered = ordered.as_mut_ptr().cast::<u64>();
        for (at, &place) in slot.places.iter().enumerate() {
            ordered.add(at).write(*frame.add(place.into()));
        }
        let words = std::slice::from_raw_parts(if slot.places.is_empty() { frame } else { ordered }, count);
        intercept(&slot.plan, words, caller(frame), Forward { real: slot.real, arguments: frame, invoke: slot.invoke })
    }
}

/// There is one for each small number of arguments, so that copying them takes no loop.
fn short_path(plan: &Plan, has_floats: bool) -> Option<Handler> {
    macro_rules! handlers {
        ($($kind:ident, $has_floats:literal: $($count:literal)*;)*) => {
            match (fast_path::kind_of(plan)?, has_floats, plan.function.params.len()) {
                $($(($kind, $has_floats, $count) => Some(short::<$count, $kind, $has_floats>),)*)*
                _ => None,
            }
        };
    }
    handlers! {
        OTHER, false: 1 2 3 4 5 6;
        OTHER, true: 1 2 3 4 5 6;
        DRAW, false: 2 3 4 5 6;
        UNIFORM, false: 2 3 4 5;
        UNIFORM, true: 2 3 4 5;
        BIND_TEXTURE, false: 2;
        BIND_VERTEX_ARRAY, false: 1;
    }
}

unsafe extern "C-unwind" fn short<const COUNT: usize, const KIND: u8, const HAS_FLOATS: bool>(
    frame: *const u64,
    slot: &'static Slot,
) -> u64 {
    // SAFETY: `short_path` matched the constants to the slot, and the call is still in progress.
    unsafe {
        let ordered: [u64; COUNT];
        let (words, invoke) = if !HAS_FLOATS {
            (&*frame.cast::<[u64; COUNT]>(), invoke_with_integers::<COUNT> as _)
        } else {
            ordered = std::array::from_fn(|at| *frame.add(usize::from(*slot.places.get_unchecked(at))));
            (&ordered, slot.invoke)
        };
        let forward = Forward { real: slot.real, arguments: frame, invoke };
        fast_path::run::<COUNT, KIND, HAS_FLOATS>(&slot.plan, words, caller(frame), forward)
            .unwrap_or_else(|| long_path(frame, slot))
    }
}

/// Passed by value, so it lands where stack arguments do.
#[derive(Clone, Copy)]
#[repr(C)]
struct StackWords<const N: usize>([u64; N]);

type AnyFunction<Stack, Result> =
    unsafe extern "C-unwind" fn(u64, u64, u64, u64, u64, u64, f64, f64, f64, f64, f64, f64, f64, f64, Stack) -> Result;

unsafe fn invoke_with_integers<const COUNT: usize>(real: usize, frame: *const u64) -> u64 {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_function_has_more_parameters_than_the_frame_allows() {
        assert!(FUNCTIONS.iter().all(|function| function.params.len() <= MAX_PARAMETERS));
    }

    #[test]
    fn each_address_of_a_function_keeps_a_thunk_of_its_own() {
        let thunks = || (1..=3 * LIBRARIES).map(|real| wrapper_for(Func::Flush, real).unwrap()).collect::<Vec<_>>();
        assert_eq!(thunks(), thunks());
        assert_eq!(std::collections::BTreeSet::from_iter(thunks()).len(), 3 * LIBRARIES);
    }

    #[test]
    fn arguments_and_results_pass_through_registers_and_stack() {
        extern "C" fn map2d(t: u32, a: f64, b: f64, c: i32, d: i32, e: f64, f: f64, g: i32, h: i32, p: usize) -> u64 {
            (f64::from(t + (c + d + g + h) as u32) + a + b + e + f) as u64 + p as u64
        }
        extern "C" fn image(
            a: u32,
            b: u32,
            c: u32,
            d: u32,
            e: u32,
            f: u32,
            g: u32,
            h: u32,
            i: u32,
            j: u32,
            k: u32,
        ) -> u64 {
            [a, b, c, d, e, f, g, h, i, j, k].iter().fold(0, |digits, &digit| digits * 16 + u64::from(digit))
        }
        extern "C" fn length(_: u32, start: i32, count: i32) -> f32 {
            start as f32 / count as f32
        }
        fn wrapped<F>(func: Func, real: F) -> F {
            // SAFETY: F is a function pointer, and the wrapper has the signature of what it wraps.
            unsafe { std::mem::transmute_copy(&wrapper_for(func, std::mem::transmute_copy(&real)).unwrap()) }
        }
        let map2d =
            wrapped(Func::Map2d, map2d as extern "C" fn(u32, f64, f64, i32, i32, f64, f64, i32, i32, usize) -> u64);
        assert_eq!(map2d(1, 2.0, 4.0, 8, 16, 32.0, 64.0, 128, 256, 512), 1023);
        let image = wrapped(
            Func::TexSubImage3D,
            image as extern "C" fn(u32, u32, u32, u32, u32, u32, u32, u32, u32, u32, u32) -> u64,
        );
        assert_eq!(image(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11), 0x123_4567_89AB);
        assert_eq!(wrapped(Func::GetPathLengthNV, length as extern "C" fn(u32, i32, i32) -> f32)(0, 1, 4), 0.25);
    }
}
