//! The hooks on the C library's ways to open a file. C++, Rust and Python all go through these.

use crate::hooks::calls::plainly;
use crate::opened_files::{add, may_be_shader};
use std::ffi::{CStr, c_char, c_int};
use std::io::Write;

const LONGEST_PATH: usize = 1024;

fn record(path: &CStr, descriptor: c_int) {
    match path.to_bytes() {
        path if !may_be_shader(path) => {}
        path if path.starts_with(b"/") => add(path),
        _ => add_path_of(descriptor),
    }
}

/// The working folder may change, and the path may start from any other.
#[inline(never)]
fn add_path_of(descriptor: c_int) {
    let (mut link, mut path) = ([0u8; 32], [0u8; LONGEST_PATH]);
    let _ = write!(&mut link[..], "/proc/self/fd/{descriptor}");
    // SAFETY: the link is terminated, the length is the buffer's, and `errno` is this thread's.
    let length = unsafe {
        let errno = *libc::__errno_location();
        let length = libc::readlink(link.as_ptr().cast(), path.as_mut_ptr().cast(), path.len());
        *libc::__errno_location() = errno;
        length
    };
    usize::try_from(length).ok().and_then(|length| path.get(..length)).into_iter().for_each(add);
}

/// The path is read only once the system has accepted it.
unsafe fn opened(path: *const c_char, flags: c_int, descriptor: c_int) -> c_int {
    const NOT_FOR_READING: c_int = libc::O_WRONLY | libc::O_TRUNC | libc::O_DIRECTORY | libc::O_PATH;
    if descriptor >= 0 && flags & NOT_FOR_READING == 0 {
        // SAFETY: the path names a file, so it is terminated.
        record(unsafe { CStr::from_ptr(path) }, descriptor);
    }
    descriptor
}

unsafe fn opened_stream(path: *const c_char, mode: *const c_char, stream: usize) -> usize {
    // SAFETY: the C library has accepted both strings. `fileno` of a stream that has a file sets no error.
    unsafe {
        if stream != 0 && *mode == b'r' as c_char {
            opened(path, libc::O_RDONLY, libc::fileno(stream as *mut libc::FILE));
        }
    }
    stream
}

// `open` reads its last argument only if the flags call for one, so passing on whatever is there does no harm.
hooks! {
    around = plainly;

    fn open(path: *const c_char, flags: c_int, mode: u32) -> c_int = |real| opened(path, flags, real(path, flags, mode));

    fn open64(path: *const c_char, flags: c_int, mode: u32) -> c_int = |real| opened(path, flags, real(path, flags, mode));

    fn __open_2(path: *const c_char, flags: c_int) -> c_int = |real| opened(path, flags, real(path, flags));

    fn __open64_2(path: *const c_char, flags: c_int) -> c_int = |real| opened(path, flags, real(path, flags));

    fn openat(folder: c_int, path: *const c_char, flags: c_int, mode: u32) -> c_int = |real| {
        opened(path, flags, real(folder, path, flags, mode))
    };

    fn openat64(folder: c_int, path: *const c_char, flags: c_int, mode: u32) -> c_int = |real| {
        opened(path, flags, real(folder, path, flags, mode))
    };

    fn fopen(path: *const c_char, mode: *const c_char) -> usize = |real| opened_stream(path, mode, real(path, mode));

    fn fopen64(path: *const c_char, mode: *const c_char) -> usize = |real| opened_stream(path, mode, real(path, mode));
}
