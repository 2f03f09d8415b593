//! Reads the program's memory through pointers that may be bad.

/// The most that one read returns.
const MAX_READ: usize = 64 << 20;
/// No uniform array is longer.
const MAX_CHECKED_READ: usize = 64 << 10;

/// Up to `length` bytes at `address`, stopping where memory stops being readable. `None` if that cannot be tried.
pub fn read(address: u64, length: usize) -> Option<Vec<u8>> {
    let bytes = read_ordinary(address, length)?;
    if bytes.len() == length { Some(bytes) } else { copy(address, length, Way::AsTheProgram) }
}

/// The same, but it also stops at a device's memory, which is slow to read.
pub fn read_ordinary(address: u64, length: usize) -> Option<Vec<u8>> {
    copy(address, length, Way::ByPage)
}

/// How the kernel reads the bytes. Either way a bad address gives an error and no signal.
enum Way {
    /// As those of another process, for which it needs pages. A device's memory has none.
    ByPage,
    /// As the argument of a system call, which reaches all that the program can read.
    AsTheProgram,
}

#[cfg(target_os = "linux")]
fn copy(address: u64, length: usize, way: Way) -> Option<Vec<u8>> {
    if length > MAX_READ {
        return None;
    }
    let mut bytes = vec![0_u8; length];
    let to = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
    let from = libc::iovec { iov_base: address as *mut _, iov_len: length };
    // SAFETY: the kernel checks the range that it reads, and writes at most `length` bytes into `bytes`.
    let copied = unsafe {
        match way {
            Way::ByPage => libc::process_vm_readv(libc::getpid(), &to, 1, &from, 1, 0),
            Way::AsTheProgram => libc::process_vm_writev(libc::getpid(), &from, 1, &to, 1, 0),
        }
    };
    if copied < 0 && std::io::Error::last_os_error().raw_os_error() != Some(libc::EFAULT) {
        return None;
    }
    bytes.truncate(copied.max(0) as usize);
    Some(bytes)
}

#[cfg(not(target_os = "linux"))]
fn copy(_address: u64, _length: usize, _way: Way) -> Option<Vec<u8>> {
    let _ = MAX_READ;
    None
}

/// Gives `work` up to `length` bytes at `address`: as many as can be read. It copies nothing in the usual case.
///
/// # Safety
/// Unless `length` is 0, the first byte must be readable.
pub unsafe fn with_readable<R>(address: u64, length: usize, work: impl FnOnce(&[u8]) -> R) -> R {
    const PAGE: u64 = 4096;
    let last = address.saturating_add(length.saturating_sub(1) as u64);
    if address / PAGE == last / PAGE {
        // SAFETY: the first byte can be read, and so can the rest of its page.
        return work(unsafe { accepted(address, length as i64) });
    }
    work(&read(address, length.min(MAX_CHECKED_READ)).unwrap_or_default())
}

/// An array that the driver has just read or written without complaint. Empty for a null pointer or a bad count.
///
/// # Safety
/// Unless it is null, `address` must point to `count` values that outlive the result.
pub unsafe fn accepted<'a, T>(address: u64, count: i64) -> &'a [T] {
    let pointer = address as *const T;
    if pointer.is_null() || !pointer.is_aligned() || count <= 0 {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { std::slice::from_raw_parts(pointer, count as usize) }
}

/// A string that the driver has just accepted. A negative `length` means that it is terminated.
///
/// # Safety
/// As for [`accepted`].
pub unsafe fn accepted_text<'a>(address: u64, length: i64) -> &'a [u8] {
    // SAFETY: the caller's promise.
    unsafe {
        if address != 0 && length < 0 {
            std::ffi::CStr::from_ptr(address as _).to_bytes()
        } else {
            accepted(address, length)
        }
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    #[test]
    fn a_bad_pointer_reads_nothing_and_a_good_one_reads_all() {
        let bytes = *b"triangle";
        assert_eq!(super::read(bytes.as_ptr() as u64, 8).unwrap(), bytes);
        assert_eq!(super::read(16, 8).unwrap(), []);
    }

    /// The kernel maps its clock into each process as it maps a device's memory.
    #[test]
    fn memory_without_pages_is_read_too() {
        let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
        let clock = maps.lines().find(|line| line.ends_with("[vvar]")).unwrap();
        let address = u64::from_str_radix(clock.split('-').next().unwrap(), 16).unwrap();
        assert_eq!(super::read(address, 8).unwrap().len(), 8);
    }
}
