//! Unpacks the embedded preload library.
//!
//! The copy outlasts the run, because a child that does may still start programs with it in `LD_PRELOAD`.

use crate::preload;
use anyhow::{anyhow, ensure};
use glwhy_protocol::PRELOAD_NAME;
use std::env;
use std::ffi::CString;
use std::fs::{self, DirBuilder};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

/// The path of a whole copy, in a folder that only this user can write.
pub fn unpack() -> anyhow::Result<PathBuf> {
    let from = |variable| env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    let cache = from("XDG_CACHE_HOME").or_else(|| Some(from("HOME")?.join(".cache")));
    let temporary = [from("XDG_RUNTIME_DIR"), from("TMPDIR"), Some("/tmp".into())].into_iter().flatten();
    let temporary = temporary.map(|parent| parent.join(format!("glwhy-{}", user())));
    let mut refusals = Vec::new();
    for folder in cache.map(|cache| cache.join("glwhy")).into_iter().chain(temporary) {
        match unpack_into(&folder) {
            Ok(library) => return Ok(library),
            Err(error) => refusals.push(format!("{}: {error}", folder.display())),
        }
    }
    Err(anyhow!("cannot unpack the preload library; set XDG_CACHE_HOME to another folder ({})", refusals.join("; ")))
}

fn unpack_into(folder: &Path) -> anyhow::Result<PathBuf> {
    let is_special = |byte: &u8| b" :$".contains(byte);
    ensure!(
        !folder.as_os_str().as_bytes().iter().any(is_special),
        "LD_PRELOAD cannot hold a space, colon or dollar sign"
    );
    DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let metadata = fs::symlink_metadata(folder)?;
    ensure!(metadata.is_dir() && metadata.uid() == user() && metadata.mode() & 0o022 == 0, "others can write there");
    ensure!(allows_code(folder), "its file system is mounted noexec");

    let library = folder.join(format!("{PRELOAD_NAME}-{}.so", preload::HASH));
    if preload::unpack_to(&library)? {
        preload::remove_old_copies(folder);
    }
    Ok(library)
}

fn user() -> u32 {
    // SAFETY: `geteuid` has no preconditions.
    unsafe { libc::geteuid() }
}

fn allows_code(folder: &Path) -> bool {
    let Ok(path) = CString::new(folder.as_os_str().as_bytes()) else { return false };
    // SAFETY: `statvfs` is plain data, and both pointers are valid for the call.
    unsafe {
        let mut system: libc::statvfs = std::mem::zeroed();
        libc::statvfs(path.as_ptr(), &mut system) != 0 || system.f_flag & libc::ST_NOEXEC == 0
    }
}
