//! Remembers which files the program has opened for reading, so that a shader's can be named if it fails.
//!
//! A program may open a file in a signal handler or after `vfork`, so recording takes no lock and allocates nothing.

use glwhy_protocol::events::Event;
use glwhy_protocol::inspection::News;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

/// Room for several thousand paths.
const SIZE: usize = 512 << 10;
/// What programs open by the thousand, and is no shader.
const OTHER_EXTENSIONS: &str = "so dll exe pdb pyd pyc class jar mo png jpg jpeg bmp tga dds ktx ktx2 hdr exr webp gif svg ttf otf wav ogg \
                                mp3 flac obj mtl fbx glb bin spv zip pak";
const OTHER_FOLDERS: [&str; 5] = ["/proc/", "/sys/", "/etc/", "shader_cache", "GLCache"];

/// Paths, each followed by a NUL. The newest overwrite the oldest.
static RING: [AtomicU8; SIZE] = [const { AtomicU8::new(0) }; _];
static WRITTEN: AtomicUsize = AtomicUsize::new(0);
static SENT: AtomicUsize = AtomicUsize::new(0);

pub fn may_be_shader(path: &[u8]) -> bool {
    let extension = path.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let is_in = |folder: &str| match folder.starts_with('/') {
        true => path.starts_with(folder.as_bytes()),
        false => path.windows(folder.len()).any(|part| part == folder.as_bytes()),
    };
    let is_other = OTHER_EXTENSIONS.split(' ').any(|other| other.as_bytes().eq_ignore_ascii_case(extension));
    !is_other && !OTHER_FOLDERS.into_iter().any(is_in)
}

/// The path is absolute.
pub fn add(path: &[u8]) {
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
    let paths = bytes.split(|&byte| byte == 0).filter_map(|path| String::from_utf8(path.into()).ok());
    let paths: Vec<_> = paths.filter(|path| std::path::Path::new(path).is_absolute()).collect();
    (!paths.is_empty()).then_some(Event::Opened(paths))
}
