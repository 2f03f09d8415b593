//! Wrappers for any platform: one typed function for each GL function.
//!
//! Rust has no way to a function's return address. But that lies at a fixed distance from the function's variables, so
//! each wrapper measures the distance once, with the unwinder.

use super::{BEFORE_FIRST_CALL, short_path};
use crate::base::call::Forward;
use crate::base::sites::Caller;
use crate::base::stack::{trace_beyond, with_room};
use crate::dispatch::fast_path;
use crate::dispatch::path::intercept;
use crate::dispatch::plan::Plan;
use glwhy_gl::Func;
use glwhy_gl::registry::FUNCTION_COUNT;
use std::sync::OnceLock;

/// Each function's real address. A second address for one function is not wrapped.
static REALS: [OnceLock<usize>; FUNCTION_COUNT] = [const { OnceLock::new() }; _];
/// Filled at a wrapper's first call.
static SLOTS: [OnceLock<Box<Slot>>; FUNCTION_COUNT] = [const { OnceLock::new() }; _];

struct Slot {
    plan: Plan,
    real: usize,
    /// From the wrapper's words up to its return address. `None` where the unwinder does not lead to that.
    distance: Option<usize>,
    short_path: Option<ShortPath>,
}

type ShortPath = unsafe fn(&'static Plan, *const u64, Caller, Forward) -> Option<u64>;

struct Portable;

impl short_path::Wrappers for Portable {
    type Handler = ShortPath;

    fn handler<const COUNT: usize, const KIND: u8, const HAS_FLOATS: bool>() -> ShortPath {
        // SAFETY: `choose` matched the constants to the plan, and the call is in progress.
        |plan, words, caller, forward| unsafe {
            fast_path::run::<COUNT, KIND, HAS_FLOATS>(plan, &*words.cast(), caller, forward)
        }
    }
}

pub(super) fn wrapper_for(func: Func, real: usize) -> Option<usize> {
    (*REALS[func as usize].get_or_init(|| real) == real).then(|| address_of(func))
}

#[cold]
fn new_slot(func: Func, words: usize) -> Box<Slot> {
    with_room(|| {
        BEFORE_FIRST_CALL.get().inspect(|start| start());
        let (plan, distance) = (Plan::new(func), distance_to_return_address(words));
        let has_floats = plan.function.params.iter().any(short_path::is_float);
        let short_path = distance.and_then(|_| short_path::choose::<Portable>(&plan, has_floats));
        Box::new(Slot { plan, real: *REALS[func as usize].wait(), distance, short_path })
    })
}

/// A 32-bit function may align its stack anew at each call, and then the distance varies.
fn distance_to_return_address(words: usize) -> Option<usize> {
    let mut found = None;
    trace_beyond(words, |address, stored_at| {
        // SAFETY: the unwinder has just read this frame.
        found = (stored_at > words && unsafe { *(stored_at as *const usize) } == address).then(|| stored_at - words);
        false
    });
    found.filter(|_| usize::BITS == 64)
}

/// An argument or result as one word.
trait Word {
    fn to_word(self) -> u64;
    fn from_word(word: u64) -> Self;
}

macro_rules! words {
    ($($type:ty: |$value:pat_param| $to:expr, |$word:pat_param| $from:expr;)*) => {$(
        impl Word for $type {
            fn to_word(self) -> u64 {
                let $value = self;
                $to
            }

            fn from_word($word: u64) -> Self {
                $from
            }
        }
    )*};
    ($($integer:ty)*) => { words! { $($integer: |value| value as u64, |word| word as $integer;)* } };
}

words!(i8 u8 i16 u16 i32 u32 i64 u64 isize usize);
words! {
    f32: |value| value.to_bits().into(), |word| f32::from_bits(word as u32);
    f64: |value| value.to_bits(), |word| f64::from_bits(word);
    (): |()| 0, |_| ();
}

#[inline(never)]
unsafe fn enter(func: Func, words: &[u64], invoke: unsafe fn(usize, *const u64) -> u64) -> u64 {
    let (marker, words) = (words.as_ptr() as usize, &words[1..]);
    let slot = SLOTS[func as usize].get_or_init(|| new_slot(func, marker));
    let forward = Forward { real: slot.real, arguments: words.as_ptr(), invoke };
    // SAFETY: the distance is this wrapper's, which made `invoke` for these words, and the call is in progress.
    unsafe {
        let stack = marker + slot.distance.unwrap_or(0);
        let caller = Caller { return_address: slot.distance.map_or(0, |_| *(stack as *const usize)), stack };
        let result = slot.short_path.and_then(|short_path| short_path(&slot.plan, words.as_ptr(), caller, forward));
        result.unwrap_or_else(|| intercept(&slot.plan, words, caller, forward))
    }
}

macro_rules! wrappers {
    ($($name:ident($($param:ident: $type:ty),*) -> $returns:ty;)*) => {
        $(
            #[allow(non_snake_case, clippy::unused_unit)]
            #[inline(never)]
            unsafe extern "system-unwind" fn $name($($param: $type),*) -> $returns {
                #[allow(unused_mut, unused_variables)]
                unsafe fn invoke(real: usize, words: *const u64) -> u64 {
                    // SAFETY: `real` has this signature, and `words` holds one word for each parameter.
                    unsafe {
                        let mut next = (0..).map(|at| *words.add(at));
                        let real = std::mem::transmute::<usize, unsafe extern "system-unwind" fn($($type),*) -> $returns>(real);
                        real($(<$type>::from_word(next.next().unwrap_or(0))),*).to_word()
                    }
                }
                // The first word keeps even an empty list on the stack, where it marks the wrapper's frame.
                let words = [std::hint::black_box(0), $($param.to_word()),*];
                // SAFETY: `invoke` reads these words.
                <$returns>::from_word(unsafe { enter(Func::$name, &words, invoke) })
            }
        )*

        fn address_of(func: Func) -> usize {
            match func {
                $(Func::$name => $name as *const () as usize,)*
            }
        }
    };
}

include!("../generated/wrappers.rs");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrapper_finds_its_return_address_and_so_has_a_short_path() {
        extern "system" fn clear_stencil(_: i32) {}
        let wrapper = wrapper_for(Func::ClearStencil, clear_stencil as *const () as usize).unwrap();
        // SAFETY: the wrapper has the signature of what it wraps.
        unsafe { std::mem::transmute::<usize, extern "system" fn(i32)>(wrapper)(1) };
        let slot = SLOTS[Func::ClearStencil as usize].get().unwrap();
        assert!(slot.distance.is_some_and(|distance| distance < 512) && slot.short_path.is_some());
    }
}
