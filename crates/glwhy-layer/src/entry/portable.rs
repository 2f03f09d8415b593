//! Wrappers for any platform: one typed function for each GL function. They do not know their return address.

use crate::base::call::Forward;
use crate::base::sites::Caller;
use crate::dispatch::path::intercept;
use crate::dispatch::plan::Plan;
use glwhy_gl::Func;
use glwhy_gl::registry::FUNCTION_COUNT;
use std::sync::OnceLock;

/// The plan and the real address. A second address for one function is not wrapped.
static SLOTS: [OnceLock<Box<(Plan, usize)>>; FUNCTION_COUNT] = [const { OnceLock::new() }; _];

pub(super) fn wrapper_for(func: Func, real: usize) -> Option<usize> {
    let slot = SLOTS[func as usize].get_or_init(|| Box::new((Plan::new(func), real)));
    (slot.1 == real).then(|| address_of(func))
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
    let Some((plan, real)) = SLOTS[func as usize].get().map(|slot| &**slot) else { return 0 };
    let caller = Caller { return_address: 0, stack: words.as_ptr() as usize };
    // SAFETY: the wrapper made `invoke` for these words, and the call is in progress.
    unsafe { intercept(plan, &words[1..], caller, Forward { real: *real, arguments: words[1..].as_ptr(), invoke }) }
}

macro_rules! wrappers {
    ($($name:ident($($param:ident: $type:ty),*) -> $returns:ty;)*) => {
        $(
            #[allow(non_snake_case, clippy::unused_unit)]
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
