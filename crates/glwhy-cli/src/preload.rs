//! The library that goes into the program, which this executable holds.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/preload"));
/// Tells this build's copy from those of others.
pub const HASH: &str = env!("GLWHY_PRELOAD_HASH");
/// Copies that other versions of glwhy unpacked are removed beyond this many, the longest unused first.
const COPIES_KEPT: usize = 12;

/// Makes `file` a whole copy. Returns whether it had to be written.
pub fn unpack_to(file: &Path) -> io::Result<bool> {
    let is_whole = || fs::metadata(file).is_ok_and(|found| found.len() == LIBRARY.len() as u64);
    if is_whole() {
        let _ = fs::File::open(file).and_then(|file| file.set_modified(SystemTime::now()));
        return Ok(false);
    }
    let mut partial = tempfile::NamedTempFile::new_in(file.with_file_name(""))?;
    partial.write_all(LIBRARY)?;
    // Another glwhy may have been quicker, and Windows replaces no library that is loaded.
    partial.persist(file).map(|_| true).or_else(|failure| if is_whole() { Ok(false) } else { Err(failure.error) })
}

/// A copy is a file or a folder whose name starts as the library's does.
pub fn remove_old_copies(folder: &Path) {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(|entry| is_copy(&entry.path()));
    let mut copies: Vec<_> = entries.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it.path()))).collect();
    copies.sort();
    for (_, path) in copies.iter().rev().skip(COPIES_KEPT) {
        let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
    }
}

pub fn is_copy(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(glwhy_protocol::PRELOAD_NAME.as_bytes()))
}
