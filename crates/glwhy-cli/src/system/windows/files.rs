//! Names, identities and owners of files.

use super::security;
use anyhow::ensure;
use glob::MatchOptions;
use same_file::Handle;
use std::ffi::OsString;
use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Component, Path, PathBuf, Prefix};
use tempfile::{Builder, NamedTempFile};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_READ_ATTRIBUTES, FILE_TYPE, FILE_TYPE_DISK, FILE_TYPE_PIPE, GetFileType,
};

pub use security::is_own;

/// The same for every name of a file, folder or pipe. A console or `NUL` has none.
#[derive(PartialEq, Eq)]
pub enum FileId {
    OnDisk(Handle),
    /// Pipes have no numbers, so they are known by the name that opened them.
    Pipe(String),
}

impl FileId {
    pub fn at(path: &Path) -> Option<Self> {
        // To look at a pipe by its name is to connect to it.
        if is_device(path) {
            return None;
        }
        let mut options = File::options();
        let file = options.access_mode(FILE_READ_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(path);
        Self::of_open(&file.ok()?, path)
    }

    pub fn of_open(file: &File, name: &Path) -> Option<Self> {
        match kind(file) {
            FILE_TYPE_DISK => Handle::from_file(file.try_clone().ok()?).ok().map(Self::OnDisk),
            FILE_TYPE_PIPE => Some(Self::Pipe(comparable(&name.to_string_lossy()))),
            _ => None,
        }
    }
}

fn kind(file: &File) -> FILE_TYPE {
    // SAFETY: the handle is open.
    unsafe { GetFileType(file.as_raw_handle()) }
}

/// Whether the name is like `\\.\pipe\name` or `NUL`.
fn is_device(path: &Path) -> bool {
    let Ok(path) = std::path::absolute(path) else { return false };
    let Some(Component::Prefix(prefix)) = path.components().next() else { return false };
    match prefix.kind() {
        Prefix::DeviceNS(name) => !name.as_encoded_bytes().ends_with(b":"),
        Prefix::Verbatim(name) | Prefix::UNC(_, name) => name.eq_ignore_ascii_case("pipe"),
        _ => false,
    }
}

/// Unlike [`Path::is_file`], it connects to no pipe.
pub fn is_file(path: &Path) -> bool {
    !is_device(path) && path.is_file()
}

/// The last part of the path, in a form that is equal for all spellings.
pub fn comparable_name(path: &Path) -> Option<OsString> {
    // `absolute` drops the dots and spaces at the end, as opening the file would.
    Some(comparable(&std::path::absolute(path).ok()?.file_name()?.to_string_lossy()).into())
}

/// A path or a pattern for one, in a form that is equal for all spellings and has `/` between its parts.
pub fn comparable(path: &str) -> String {
    path.to_lowercase().replace('\\', "/")
}

/// Opens what exists for writing, and leaves its contents as they are.
pub fn open_to_write(path: &Path) -> io::Result<File> {
    // The right to append does not let one write to a pipe.
    File::options().write(true).truncate(false).open(path)
}

/// Whether it is a file, and not a pipe or a device.
pub fn is_regular(file: &File) -> io::Result<bool> {
    Ok(kind(file) == FILE_TYPE_DISK)
}

/// No folder lists open handles as links.
pub fn lists_descriptors(_folder: &Path) -> bool {
    false
}

/// An empty file in `folder`, with the access list of `old`, or else that of any new file.
pub fn successor_of(old: &Path, folder: &Path, prefix: &str) -> io::Result<NamedTempFile> {
    let new = Builder::new().prefix(prefix).tempfile_in(folder)?;
    // There may be no old file, and some file systems have no access lists.
    let _ = security::copy_access_list(old, new.path());
    Ok(new)
}

/// Replaces each name that holds `*` or `?` with the files that match, since neither cmd.exe nor PowerShell does.
pub fn expand_wildcards(paths: Vec<PathBuf>) -> anyhow::Result<Vec<PathBuf>> {
    let mut expanded = Vec::new();
    for path in paths {
        let has_wildcard = |text: &&str| text.trim_start_matches(r"\\?\").contains(['*', '?']);
        let Some(pattern) = path.to_str().filter(has_wildcard) else {
            expanded.push(path);
            continue;
        };
        // Brackets are ordinary characters in a name.
        let options = MatchOptions { case_sensitive: false, ..MatchOptions::new() };
        let matches = glob::glob_with(&pattern.replace('[', "[[]"), options)?;
        let files: Vec<_> = matches.flatten().filter(|path| path.is_file()).collect();
        ensure!(!files.is_empty(), "no file matches {pattern}");
        expanded.extend(files);
    }
    Ok(expanded)
}
