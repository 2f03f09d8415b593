//! Wrappers for x86-64: a pool of identical thunks and one trampoline.
//!
//! Every GL argument is a scalar, so saving the argument registers captures any call. Each pair of a function and a
//! real address gets its own thunk, so the program reaches exactly the function that it asked for, even with two GL
//! libraries loaded.

cfg_select! {
    windows => {
        mod win64;
        use win64 as abi;
    }
    _ => {
        mod system_v;
        use system_v as abi;
    }
}

mod slot;

use super::{BEFORE_FIRST_CALL, short_path};
use crate::base::call::Forward;
use crate::base::sites::Caller;
use crate::base::stack::with_room;
use crate::dispatch::fast_path;
use crate::dispatch::path::intercept;
use crate::dispatch::plan::Plan;
use glwhy_gl::Func;
use glwhy_gl::registry::{FUNCTION_COUNT, FUNCTIONS};
use slot::{Handler, MAX_PARAMETERS, Slot};
use std::arch::naked_asm;
use std::mem::MaybeUninit;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, AtomicUsize, Ordering};

/// Enough for every function of several libraries. Past this, functions are not wrapped.
const POOL_SIZE: usize = LIBRARIES * FUNCTION_COUNT;
const LIBRARIES: usize = 4;
const THUNK_BYTES: usize = 16;

/// Each thunk's real address, above its function's registry index. 0 for a thunk that is free.
static TARGETS: [AtomicUsize; POOL_SIZE] = [const { AtomicUsize::new(0) }; _];
const INDEX_BITS: u32 = FUNCTION_COUNT.next_power_of_two().ilog2();
/// Filled at a thunk's first call.
static SLOTS: [AtomicPtr<Slot>; POOL_SIZE] = [const { AtomicPtr::new(null_mut()) }; _];

/// Takes no lock and allocates nothing, since it runs while libraries are being loaded.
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

#[cold]
#[inline(never)]
fn fill(index: usize) -> &'static Slot {
    with_room(|| {
        BEFORE_FIRST_CALL.get().inspect(|start| start());
        let target = TARGETS[index].load(Ordering::Acquire);
        let plan = Plan::new(FUNCTIONS[target % (1 << INDEX_BITS)].func);
        let layout = abi::layout(plan.function);
        let handler = short_path::choose::<Thunks>(&plan, layout.has_floats).unwrap_or(long_path);
        let slot = &*Box::leak(Box::new(Slot { handler, layout, plan, real: target >> INDEX_BITS }));
        SLOTS[index].store(std::ptr::from_ref(slot).cast_mut(), Ordering::Release);
        slot
    })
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
    abi::trampoline!(trampoline, SLOTS, enter)
}

/// For a thunk's first call, and for any call that has floats.
unsafe extern "C-unwind" fn enter(frame: *mut u64, slot: Option<&'static Slot>, index: u32) -> u64 {
    let slot = slot.unwrap_or_else(|| fill(index as usize));
    // SAFETY: the frame is that of the slot's call, with its float registers.
    unsafe {
        abi::take_floats(frame, slot.plan.function);
        (slot.handler)(frame, slot)
    }
}

#[inline(always)]
unsafe fn caller(frame: *const u64) -> Caller {
    let place = frame.wrapping_offset(abi::RETURN_ADDRESS);
    // SAFETY: that is where the call left its return address.
    Caller { return_address: unsafe { *place } as usize, stack: place as usize }
}

#[inline(never)]
unsafe extern "C-unwind" fn long_path(frame: *const u64, slot: &'static Slot) -> u64 {
    let count = slot.plan.function.params.len();
    let mut ordered = MaybeUninit::<[u64; MAX_PARAMETERS]>::uninit();
    // SAFETY: `places` lie in the trampoline's frame or the caller's arguments, no function has more than
    // MAX_PARAMETERS, and the call is still in progress.
    unsafe {
        let ordered = ordered.as_mut_ptr().cast::<u64>();
        for (at, &place) in slot.layout.places.iter().enumerate() {
            ordered.add(at).write(*frame.add(place.into()));
        }
        let words = std::slice::from_raw_parts(if slot.layout.places.is_empty() { frame } else { ordered }, count);
        intercept(
            &slot.plan,
            words,
            caller(frame),
            Forward { real: slot.real, arguments: frame, invoke: slot.layout.invoke },
        )
    }
}

struct Thunks;

impl short_path::Wrappers for Thunks {
    type Handler = Handler;

    fn handler<const COUNT: usize, const KIND: u8, const HAS_FLOATS: bool>() -> Handler {
        short::<COUNT, KIND, HAS_FLOATS>
    }
}

unsafe extern "C-unwind" fn short<const COUNT: usize, const KIND: u8, const HAS_FLOATS: bool>(
    frame: *const u64,
    slot: &'static Slot,
) -> u64 {
    // SAFETY: `choose` matched the constants to the slot, and the call is still in progress.
    unsafe {
        let ordered: [u64; COUNT];
        let (words, invoke) = if !HAS_FLOATS {
            (&*frame.cast::<[u64; COUNT]>(), abi::invoke_with_integers::<COUNT> as _)
        } else {
            ordered = std::array::from_fn(|at| *frame.add(usize::from(*slot.layout.places.get_unchecked(at))));
            (&ordered, slot.layout.invoke)
        };
        let forward = Forward { real: slot.real, arguments: frame, invoke };
        fast_path::run::<COUNT, KIND, HAS_FLOATS>(&slot.plan, words, caller(frame), forward)
            .unwrap_or_else(|| long_path(frame, slot))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_function_has_more_parameters_than_the_frame_allows() {
        assert!(FUNCTIONS.iter().all(|function| function.params.len() <= MAX_PARAMETERS));
        assert!(FUNCTIONS.iter().all(|function| function.returns != glwhy_gl::Kind::F32 || function.params.len() <= 4));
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
