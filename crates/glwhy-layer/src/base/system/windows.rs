//! Windows. Each item does what `linux.rs` says of it.

use super::{Reach, pages};
use std::ptr::null_mut;
use std::sync::LazyLock;
use windows_sys::Win32::Foundation::{GetLastError, SetLastError};
use windows_sys::Win32::System::Diagnostics::Debug::ReadProcessMemory;
use windows_sys::Win32::System::LibraryLoader::GetModuleHandleW;
use windows_sys::Win32::System::Memory::{
    MEM_COMMIT, MEM_FREE, MEMORY_BASIC_INFORMATION, PAGE_GUARD, PAGE_NOACCESS, PAGE_NOCACHE, PAGE_WRITECOMBINE,
    VirtualQuery,
};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, GetCurrentThreadStackLimits, IsThreadAFiber};

pub fn copy_memory(address: u64, bytes: &mut [u8], reach: Reach) -> Option<usize> {
    /// Wine reads through `ptrace`, which a container may forbid.
    static CAN_READ: LazyLock<bool> = LazyLock::new(|| copy((&raw const CAN_READ) as u64, &mut [0]));
    fn copy(address: u64, bytes: &mut [u8]) -> bool {
        // SAFETY: the kernel checks the range that it reads, and writes only into `bytes`.
        unsafe {
            ReadProcessMemory(GetCurrentProcess(), address as _, bytes.as_mut_ptr().cast(), bytes.len(), null_mut())
                != 0
        }
    }
    let _error = keep_last_error();
    let length = touchable(address, bytes.len(), reach);
    CAN_READ.then(|| pages::copy_readable(address, &mut bytes[..length], &copy))
}

/// How many of these bytes may be tried. Reading a guard page would use it up, and its stack could no longer grow.
fn touchable(address: u64, length: usize, reach: Reach) -> usize {
    let barred = PAGE_GUARD | PAGE_NOACCESS | if reach == Reach::All { 0 } else { PAGE_NOCACHE | PAGE_WRITECOMBINE };
    let (start, mut region) = (address as usize, MEMORY_BASIC_INFORMATION::default());
    let mut end = start;
    // SAFETY: the description is plain data of the size given.
    while end - start < length && unsafe { VirtualQuery(end as _, &mut region, size_of_val(&region)) } != 0 {
        // Wine calls the memory of the Linux driver free, so that is left to the read.
        if region.State != MEM_FREE && (region.State != MEM_COMMIT || region.Protect & barred != 0) {
            break;
        }
        end = region.BaseAddress as usize + region.RegionSize;
    }
    length.min(end - start)
}

pub const OTHER_APIS: &[(&str, &str)] = &[
    ("nvcuda.dll", "CUDA"),
    ("OpenCL.dll", "OpenCL"),
    ("amdhip64.dll", "HIP"),
    ("amdhip64_6.dll", "HIP"),
    ("ze_loader.dll", "Level Zero"),
];

pub fn has_library(name: &str) -> bool {
    let name: Vec<u16> = name.encode_utf16().chain([0]).collect();
    // SAFETY: the name is terminated.
    unsafe { !GetModuleHandleW(name.as_ptr()).is_null() }
}

pub fn thread_stack() -> (usize, usize) {
    let (mut low, mut high) = (0, 0);
    // SAFETY: the limits are written to variables. A fiber's are those of a stack that may be freed at any time.
    unsafe {
        if IsThreadAFiber() == 0 {
            GetCurrentThreadStackLimits(&mut low, &mut high);
        }
    }
    (low, high)
}

pub const NAMES_FRAMES: bool = false;
/// A 32-bit walk goes through `dbghelp.dll`.
pub const WALKS_ALONE: bool = cfg!(target_pointer_width = "32");

pub fn is_last_thread() -> bool {
    has_lost_threads()
}

pub fn has_lost_threads() -> bool {
    windows_link::link!("ntdll.dll" "system" fn RtlDllShutdownInProgress() -> u8);
    // SAFETY: the call has no precondition.
    unsafe { RtlDllShutdownInProgress() != 0 }
}

#[inline(always)]
pub fn keep_last_error() -> impl Sized {
    struct Kept(u32);
    impl Drop for Kept {
        #[inline(always)]
        fn drop(&mut self) {
            // SAFETY: the call has no precondition.
            unsafe { SetLastError(self.0) }
        }
    }
    // SAFETY: as above.
    Kept(unsafe { GetLastError() })
}

#[inline(always)]
pub fn thread_pointer() -> Option<usize> {
    None
}

#[cfg(test)]
mod tests {
    use super::*;
    use windows_sys::Win32::System::Memory::{MEM_RESERVE, PAGE_READWRITE, VirtualAlloc};

    #[test]
    fn a_read_stops_at_a_guard_page_and_leaves_it_and_the_last_error() {
        // SAFETY: the memory is new, and only the system reads it.
        unsafe {
            let start = VirtualAlloc(null_mut(), 3 << 12, MEM_RESERVE, PAGE_READWRITE);
            VirtualAlloc(start, 1 << 12, MEM_COMMIT, PAGE_READWRITE);
            VirtualAlloc(start.add(1 << 12), 1 << 12, MEM_COMMIT, PAGE_READWRITE | PAGE_GUARD);
            SetLastError(77);
            let copied = |offset: u64| copy_memory(start as u64 + offset, &mut [0; 100], Reach::All);
            assert_eq!([4090, 4090, 8192].map(copied), [6, 6, 0].map(Some));
            assert_eq!((copy_memory(16, &mut [0], Reach::All), GetLastError()), (Some(0), 77));
        }
    }
}
