//! Remembers which files the program has opened for reading, so that a shader's can be named if it fails.
//!
//! A program may open a file in a signal handler or after `vfork`, so recording takes no lock and allocates nothing.

use glwhy_protocol::events::Event;
use glwhy_protocol::inspection::News;
use std::ffi::{CStr, c_int};
use std::io::Write;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

/// Room for several thousand paths.
const SIZE: usize = 512 << 10;
const LONGEST_PATH: usize = 1024;
/// What programs open by the thousand, and is no shader.
const OTHER_EXTENSIONS: &str = "so pyc class jar mo png jpg jpeg bmp tga dds ktx ktx2 hdr exr webp gif svg ttf otf wav ogg \
                                mp3 flac obj mtl fbx glb bin spv zip pak";
const OTHER_FOLDERS: [&str; 5] = ["/proc/", "/sys/", "/etc/", "shader_cache", "GLCache"];

/// Paths, each followed by a NUL. The newest overwrite the oldest.
static RING: [AtomicU8; SIZE] = [const { AtomicU8::new(0) }; _];
static WRITTEN: AtomicUsize = AtomicUsize::new(0);
static SENT: AtomicUsize = AtomicUsize::new(0);

/// Call it when `path` has been opened as `descriptor`.
pub fn record(path: &CStr, descriptor: c_int) {
    let path = path.to_bytes();
    let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let is_in = |folder: &str| match folder.starts_with('/') {
        true => path.starts_with(folder.as_bytes()),
        false => path.windows(folder.len()).any(|part| part == folder.as_bytes()),
    };
    let is_other = OTHER_EXTENSIONS.split(' ').any(|other| other.as_bytes().eq_ignore_ascii_case(extension));
    if is_other || OTHER_FOLDERS.into_iter().any(is_in) {
        return;
    }
    if path.starts_with(b"/") { add(path) } else { add_path_of(descriptor) }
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

fn add(path: &[u8]) {
    let start = WRITTEN.fetch_add(path.len() + 1, Relaxed);
    for (at, &byte) in (start..).zip(path.iter().chain(&[0])) {
        RING[at % SIZE].store(byte, Relaxed);
    }
}

/// What the collector must hear first, if this event quotes a shader.
pub fn needed_for(event: &Event) -> Option<Event> {
    let quotes = match event {
        Event::Report(_, observation) | Event::Hold(_, observation) => !observation.sources.is_empty(),
        other => matches!(other, Event::Answer(_) | Event::Inspection(News::Held(_))),
    };
    let end = Some(WRITTEN.load(Relaxed)).filter(|_| quotes)?;
    let start = SENT.fetch_max(end, Relaxed).max(end.saturating_sub(SIZE));
    // A path that is half overwritten names no file, or one whose text does not match.
    let bytes: Vec<u8> = (start..end).map(|at| RING[at % SIZE].load(Relaxed)).collect();
    let paths = bytes.split(|&byte| byte == 0).filter(|path| path.starts_with(b"/"));
    let paths: Vec<_> = paths.filter_map(|path| String::from_utf8(path.into()).ok()).collect();
    (!paths.is_empty()).then_some(Event::Opened(paths))
}
