//! What a hook on a window-system function is made of.
//!
//! A process may hold several libraries with one function, as when ANGLE runs on top of the system's EGL. So each hook
//! exists in a few copies, and each copy calls one real function. The first is the exported symbol.

use crate::{libraries, platform};
use std::ffi::CStr;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

pub const COPIES: usize = 5;

pub struct Hook {
    /// Terminated.
    pub name: &'static str,
    pub reals: [AtomicUsize; COPIES],
    pub copies: fn() -> [usize; COPIES],
}

impl Hook {
    /// The copy that calls `real`, unless all are taken.
    pub fn standing_in_for(&self, real: usize) -> Option<usize> {
        let takes =
            |slot: &AtomicUsize| slot.compare_exchange(0, real, SeqCst, SeqCst).err().is_none_or(|held| held == real);
        (1..COPIES).find(|&copy| takes(&self.reals[copy])).map(|copy| (self.copies)()[copy])
    }

    pub fn real(&self, copy: usize) -> usize {
        platform::start();
        if self.reals[copy].load(SeqCst) == 0 {
            let name = CStr::from_bytes_with_nul(self.name.as_bytes()).unwrap_or_default();
            self.reals[copy].store(libraries::next(name), SeqCst);
        }
        self.reals[copy].load(SeqCst)
    }
}

/// Defines `HOOKS`, and exports each function. A body gets the real function under the name between the bars.
macro_rules! hooks {
    ($(fn $name:ident($($param:ident: $type:ty),*) -> $returns:ty = |$real:ident| $body:expr;)*) => {
        pub static HOOKS: &[&$crate::hooks::hook::Hook] = &[$(&$name::HOOK),*];
        $(
            #[allow(non_snake_case, clippy::unused_unit)]
            mod $name {
                use super::*;

                pub static HOOK: $crate::hooks::hook::Hook = $crate::hooks::hook::Hook {
                    name: concat!(stringify!($name), "\0"),
                    reals: [const { std::sync::atomic::AtomicUsize::new(0) }; _],
                    copies: || [copy::<0>, copy::<1>, copy::<2>, copy::<3>, copy::<4>].map(|copy| copy as usize),
                };

                #[unsafe(no_mangle)]
                unsafe extern "C-unwind" fn $name($($param: $type),*) -> $returns {
                    // SAFETY: the program calls this as it would the real function.
                    unsafe { copy::<0>($($param),*) }
                }

                unsafe extern "C-unwind" fn copy<const COPY: usize>($($param: $type),*) -> $returns {
                    type Real = unsafe extern "C-unwind" fn($($type),*) -> $returns;
                    // SAFETY: the address is null or that of the function of this name, and the body passes it the
                    // program's arguments or ones that it owns.
                    unsafe {
                        match std::mem::transmute::<usize, Option<Real>>(HOOK.real(COPY)) {
                            Some($real) => $body,
                            None => Default::default(),
                        }
                    }
                }
            }
        )*
    };
}
