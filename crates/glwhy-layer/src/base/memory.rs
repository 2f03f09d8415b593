//! Reads the program's memory through pointers that may be bad.

use super::system::{Reach, copy_memory};

/// The most that one read returns.
const MAX_READ: usize = 64 << 20;
/// No uniform array is longer.
const MAX_CHECKED_READ: usize = 64 << 10;

/// Up to `length` bytes at `address`, stopping where memory stops being readable. `None` if that cannot be tried.
pub fn read(address: u64, length: usize) -> Option<Vec<u8>> {
    let bytes = read_ordinary(address, length)?;
    if bytes.len() == length { Some(bytes) } else { copy(address, length, Reach::All) }
}

/// The same, but it also stops at a device's memory, which is slow to read.
pub fn read_ordinary(address: u64, length: usize) -> Option<Vec<u8>> {
    copy(address, length, Reach::Ordinary)
}

fn copy(address: u64, length: usize, reach: Reach) -> Option<Vec<u8>> {
    let mut bytes = vec![0_u8; (length <= MAX_READ).then_some(length)?];
    let copied = copy_memory(address, &mut bytes, reach)?;
    bytes.truncate(copied);
    Some(bytes)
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

#[cfg(test)]
mod tests {
    #[test]
    fn a_bad_pointer_reads_nothing_and_a_good_one_reads_all() {
        let bytes = *b"triangle";
        assert_eq!(super::read(bytes.as_ptr() as u64, 8).unwrap(), bytes);
        assert!(super::read(16, 8).unwrap().is_empty());
    }
}
