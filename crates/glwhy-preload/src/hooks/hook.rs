//! What a hook on a library's function is made of.
//!
//! A process may hold several libraries with one function, as when ANGLE runs on top of the system's EGL. So each hook
//! exists in a few copies, and each copy calls one real function.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

pub const COPIES: usize = 8;

pub struct Hook {
    pub name: &'static str,
    pub reals: [AtomicUsize; COPIES],
    pub copies: fn() -> [usize; COPIES],
}

pub type Hooks = &'static [&'static Hook];

impl Hook {
    pub fn named(hooks: Hooks, name: &[u8]) -> Option<&'static Self> {
        hooks.iter().copied().find(|hook| hook.name.as_bytes() == name)
    }

    /// The copy that calls `real`, unless all are taken.
    pub fn standing_in_for(&self, real: usize) -> Option<usize> {
        place_for(real, &self.reals).map(|copy| (self.copies)()[copy])
    }
}

/// The index that holds `real`, or else the first free one, which then does.
pub fn place_for(real: usize, reals: &[AtomicUsize]) -> Option<usize> {
    reals.iter().position(|slot| slot.compare_exchange(0, real, SeqCst, SeqCst).err().is_none_or(|held| held == real))
}

/// Defines `HOOKS`. A body gets the real function under the name between the bars, and is run by `around`.
macro_rules! hooks {
    (around = $around:path; $(fn $name:ident($($param:ident: $type:ty),*) -> $returns:ty = |$real:ident| $body:expr;)*) => {
        pub static HOOKS: $crate::hooks::hook::Hooks = &[$(&$name::HOOK),*];
        $(
            #[allow(non_snake_case, clippy::too_many_arguments, clippy::unused_unit)]
            mod $name {
                use super::*;

                type Real = unsafe extern "C-unwind" fn($($type),*) -> $returns;

                pub static HOOK: $crate::hooks::hook::Hook = $crate::hooks::hook::Hook {
                    name: stringify!($name),
                    reals: [const { std::sync::atomic::AtomicUsize::new(0) }; _],
                    copies: || {
                        [copy::<0>, copy::<1>, copy::<2>, copy::<3>, copy::<4>, copy::<5>, copy::<6>, copy::<7>]
                            .map(|copy| copy as usize)
                    },
                };

                unsafe extern "C-unwind" fn copy<const COPY: usize>($($param: $type),*) -> $returns {
                    let real = HOOK.reals[COPY].load(std::sync::atomic::Ordering::SeqCst);
                    // SAFETY: a copy is handed out only once it has the address of the function of this name.
                    unsafe { run(std::mem::transmute::<usize, Real>(real), ($($param,)*)) }
                }

                #[inline(never)]
                unsafe fn run($real: Real, ($($param,)*): ($($type,)*)) -> $returns {
                    // SAFETY: the body passes the function the program's arguments, or ones that it owns.
                    $around(|| unsafe { $body })
                }
            }
        )*
    };
}
