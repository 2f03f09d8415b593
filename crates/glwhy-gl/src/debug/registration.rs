//! Asks which debug callback a context has, and doubts the answer.
//!
//! Wine puts a function of its own between the driver and the program's callback, and `glGetPointerv` names that one.
//! It does so from the first `glDebugMessageCallback` on, even for a null callback.

use crate::consts::{GL_DEBUG_CALLBACK_FUNCTION, GL_DEBUG_CALLBACK_USER_PARAM};
use crate::{Func, Gl};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Registration {
    /// The function, which may be null, and its user pointer.
    Known([usize; 2]),
    /// The driver names a function that nobody gave it. There may be a callback, and it could not be put back.
    Hidden,
    /// The context has no `glGetPointerv`.
    Unaskable,
}

impl Gl {
    /// # Safety
    /// The context must be current and have debug output, and no `glBegin` may be open.
    pub unsafe fn debug_callback(&self) -> Registration {
        if !self.has(Func::GetPointerv) {
            return Registration::Unaskable;
        }
        let pair @ [function, _] = [GL_DEBUG_CALLBACK_FUNCTION, GL_DEBUG_CALLBACK_USER_PARAM].map(|name| {
            let mut pointer = std::ptr::null_mut();
            // SAFETY: the caller's promise, and each name has one value.
            unsafe { self.GetPointerv(name, &mut pointer) };
            pointer as usize
        });
        if function == 0 || is_programs_code(function) { Registration::Known(pair) } else { Registration::Hidden }
    }
}

/// Setting a callback and reading it back would tell too, but would lose the one that is there.
fn is_programs_code(address: usize) -> bool {
    cfg_select! {
        windows => {
            use windows_sys::Win32::System::Memory::*;
            const EXECUTABLE: u32 = PAGE_EXECUTE | PAGE_EXECUTE_READ | PAGE_EXECUTE_READWRITE | PAGE_EXECUTE_WRITECOPY;
            let mut pages = MEMORY_BASIC_INFORMATION::default();
            // SAFETY: any address may be asked about, and `pages` has this size.
            let written = unsafe { VirtualQuery(address as *const _, &mut pages, size_of_val(&pages)) };
            written != 0 && pages.State == MEM_COMMIT && pages.Protect & EXECUTABLE != 0
        }
        _ => {
            address != 0
        }
    }
}
