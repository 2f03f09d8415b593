//! macOS, and any other system. Each item does what `linux.rs` says of it.

use super::Reach;

#[cfg(target_vendor = "apple")]
pub fn copy_memory(address: u64, bytes: &mut [u8], _reach: Reach) -> Option<usize> {
    // SAFETY: the kernel checks the range that it reads, and writes only into `bytes`.
    let copy = |address, bytes: &mut [u8]| unsafe {
        let (task, to) = (mach2::traps::mach_task_self(), bytes.as_mut_ptr() as u64);
        mach2::vm::mach_vm_read_overwrite(task, address, bytes.len() as u64, to, &mut 0)
            == mach2::kern_return::KERN_SUCCESS
    };
    Some(super::pages::copy_readable(address, bytes, &copy))
}

#[cfg(not(target_vendor = "apple"))]
pub fn copy_memory(_address: u64, _bytes: &mut [u8], _reach: Reach) -> Option<usize> {
    None
}

pub const OTHER_APIS: &[(&str, &str)] = &[];

pub fn has_library(_name: &str) -> bool {
    false
}

/// Any address is taken for one of the thread's own stack.
pub fn thread_stack() -> (usize, usize) {
    (0, usize::MAX)
}

pub const NAMES_FRAMES: bool = false;
pub const WALKS_ALONE: bool = false;

pub fn has_lost_threads() -> bool {
    false
}

pub fn is_last_thread() -> bool {
    false
}

#[inline(always)]
pub fn keep_last_error() -> impl Sized {}

#[inline(always)]
pub fn thread_pointer() -> Option<usize> {
    None
}
