//! Linux.

use super::Reach;
use std::ffi::{CStr, c_int, c_void};

/// How many bytes could be copied. `None` if the system does not allow the attempt.
pub fn copy_memory(address: u64, bytes: &mut [u8], reach: Reach) -> Option<usize> {
    let to = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: bytes.len() };
    let from = libc::iovec { iov_base: address as *mut _, iov_len: bytes.len() };
    // SAFETY: the kernel checks the range that it reads, and writes only into `bytes`.
    let copied = unsafe {
        match reach {
            // Reading another process takes pages, and a device's memory has none. A call's argument may lie anywhere.
            Reach::Ordinary => libc::process_vm_readv(libc::getpid(), &to, 1, &from, 1, 0),
            Reach::All => libc::process_vm_writev(libc::getpid(), &from, 1, &to, 1, 0),
        }
    };
    let is_refused = copied < 0 && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT);
    (!is_refused).then_some(copied.max(0) as usize)
}

/// The libraries of APIs that can write GL's objects.
pub const OTHER_APIS: &[(&str, &str)] =
    &[("libcuda", "CUDA"), ("libOpenCL", "OpenCL"), ("libamdhip64", "HIP"), ("libze_loader", "Level Zero")];

pub fn has_library(name: &str) -> bool {
    unsafe extern "C" fn look(info: *mut libc::dl_phdr_info, _: usize, name: *mut c_void) -> c_int {
        // SAFETY: the loader describes a live library, and `name` is the argument below.
        unsafe {
            let (path, name) = ((*info).dlpi_name, *name.cast::<&str>());
            (!path.is_null() && stem(CStr::from_ptr(path).to_bytes()) == Some(name.as_bytes())).into()
        }
    }
    // SAFETY: `look` is given the argument that it expects, and only reads it.
    unsafe { libc::dl_iterate_phdr(Some(look), (&raw const name).cast_mut().cast()) != 0 }
}

/// A Python wheel carries its own copy of a library, as in `libOpenCL-1a2b3c.so.1`.
fn stem(path: &[u8]) -> Option<&[u8]> {
    path.rsplit(|&byte| byte == b'/').next()?.split(|byte| b".-".contains(byte)).next()
}

/// The bounds of the stack that lasts as long as this thread. Empty if the system will not tell.
pub fn thread_stack() -> (usize, usize) {
    let (mut attributes, mut low, mut size) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read and destroyed only once they have been filled in.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut low, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    (low as usize, low as usize + size)
}

/// Whether a stack walk gives the start of each frame's function.
pub const NAMES_FRAMES: bool = true;
/// Whether a walk needs a lock. A child that is forked during one would inherit it.
pub const WALKS_ALONE: bool = false;

/// Whether the thread whose destructors are running ends with the process. Static objects often make GL calls after that.
pub fn is_last_thread() -> bool {
    // SAFETY: neither call has a precondition.
    unsafe { libc::gettid() == libc::getpid() }
}

/// Whether the system has ended the other threads of a process that is exiting, perhaps with a lock in hand.
pub fn has_lost_threads() -> bool {
    false
}

/// Dropping the result puts back the thread's last error. GL makes no promise about `errno`.
#[inline(always)]
pub fn keep_last_error() -> impl Sized {}

/// An address that lies at a fixed distance from this thread's static thread-local storage.
#[inline(always)]
pub fn thread_pointer() -> Option<usize> {
    cfg_select! {
        target_arch = "x86_64" => {
            let pointer;
            // SAFETY: the ABI keeps the thread's pointer at the start of its segment.
            unsafe { std::arch::asm!("mov {}, fs:0", out(reg) pointer, options(nostack, readonly, preserves_flags)) };
            Some(pointer)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_is_known_by_its_whole_name() {
        let paths = ["/usr/lib/libcuda.so.1", "x.libs/libOpenCL-1a2b.so.1", "/libcuda/libm", "libcudann"];
        assert_eq!(
            paths.map(|path| stem(path.as_bytes()).unwrap()),
            ["libcuda", "libOpenCL", "libm", "libcudann"].map(str::as_bytes)
        );
        assert!(has_library("libc") && !has_library("lib"));
    }

    /// The kernel maps its clock into each process as it maps a device's memory.
    #[test]
    fn memory_without_pages_is_read_too() {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let clock = maps.lines().find(|line| line.ends_with("[vvar]")).unwrap();
        let address = u64::from_str_radix(clock.split('-').next().unwrap(), 16).unwrap();
        assert_eq!(copy_memory(address, &mut [0; 8], Reach::All), Some(8));
    }
}
