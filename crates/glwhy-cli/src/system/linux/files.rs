//! Names, identities and owners of files.

use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use tempfile::{Builder, NamedTempFile};

/// The same for every name of a file, folder or pipe. A terminal or `/dev/null` has none.
#[derive(PartialEq, Eq)]
pub struct FileId {
    device: u64,
    inode: u64,
}

impl FileId {
    pub fn at(path: &Path) -> Option<Self> {
        Self::from_metadata(&fs::metadata(path).ok()?)
    }

    pub fn of_open(file: &File, _name: &Path) -> Option<Self> {
        Self::from_metadata(&file.metadata().ok()?)
    }

    fn from_metadata(file: &Metadata) -> Option<Self> {
        (!file.file_type().is_char_device()).then(|| Self { device: file.dev(), inode: file.ino() })
    }
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// The last part of the path, in a form that is equal for all spellings.
pub fn comparable_name(path: &Path) -> Option<OsString> {
    path.file_name().map(OsString::from)
}

/// A path or a pattern for one, in a form that is equal for all spellings and has `/` between its parts.
pub fn comparable(path: &str) -> String {
    path.to_owned()
}

/// Opens what exists for writing, and leaves its contents as they are.
pub fn open_to_write(path: &Path) -> io::Result<File> {
    File::options().append(true).open(path)
}

/// Whether it is a file, and not a pipe or a device.
pub fn is_regular(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.is_file())
}

/// Whether a link in this folder stands for an open descriptor, and not for a name.
pub fn lists_descriptors(folder: &Path) -> bool {
    folder.starts_with("/proc")
}

/// An empty file in `folder`, with the owner and mode of `old`, or else those of any new file.
pub fn successor_of(old: &Path, folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    let old = fs::metadata(old).ok();
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let new = Builder::new().prefix(prefix).permissions(mode).tempfile_in(folder)?;
    if let Some(old) = old {
        // Only root may give a file away, and some file systems have no modes.
        let _ = fchown(&new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&new, None, Some(old.gid())));
        let _ = new.as_file().set_permissions(old.permissions());
    }
    Ok(new)
}

/// Whether this user owns both the name and, if that is a link, what it leads to.
pub fn is_own(path: &Path) -> bool {
    // SAFETY: `geteuid` has no preconditions.
    let user = unsafe { libc::geteuid() };
    [fs::symlink_metadata(path), fs::metadata(path)]
        .iter()
        .all(|file| file.as_ref().is_ok_and(|file| file.uid() == user))
}

/// The shell has done it.
pub fn expand_wildcards(paths: Vec<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
    Ok(paths)
}
