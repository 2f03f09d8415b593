//! A place that a report goes to. A file gets the whole report or stays as it was.

use crate::console::Patient;
use std::ffi::OsString;
use std::fs::{self, File, Metadata, Permissions};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, fchown};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The same for every name of a file.
#[derive(PartialEq, Eq)]
pub struct Identity {
    /// The device and inode of the file, or of its folder if it has yet to be made.
    node: (u64, u64),
    new_name: Option<OsString>,
}

impl Identity {
    /// `None` for a device such as a terminal or `/dev/null`, where one thing written destroys no other.
    pub fn of(file: &Metadata) -> Option<Self> {
        (!file.file_type().is_char_device()).then(|| Self { node: (file.dev(), file.ino()), new_name: None })
    }
}

pub enum Destination {
    /// A pipe, a device or an open descriptor such as `/dev/stdout`, which must be opened only once.
    Stream(File),
    /// With no link left at its end: a link stays, and its target is replaced.
    File(PathBuf),
}

impl Destination {
    /// Makes sure that it can be written, and leaves what is there as it is.
    pub fn open(path: &Path) -> io::Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::Stream(io::stdout().as_fd().try_clone_to_owned()?.into()));
        }
        let target = behind_links(path);
        match (File::options().append(true).open(path), target) {
            (Ok(file), Some(target)) if file.metadata()?.is_file() => Ok(Self::File(target)),
            (Ok(file), _) => Ok(Self::Stream(file)),
            (Err(error), Some(target)) if error.kind() == ErrorKind::NotFound => {
                File::create_new(&target)?;
                fs::remove_file(&target).map(|()| Self::File(target))
            }
            (Err(error), _) => Err(error),
        }
    }

    pub fn identity(&self) -> Option<Identity> {
        match self {
            Self::Stream(stream) => Identity::of(&stream.metadata().ok()?),
            Self::File(path) => match fs::metadata(path) {
                Ok(file) => Identity::of(&file),
                Err(_) => {
                    let new_name = Some(path.file_name()?.to_owned());
                    Some(Identity { new_name, ..Identity::of(&fs::metadata(folder_of(path)).ok()?)? })
                }
            },
        }
    }

    pub fn write(&self, contents: &dyn Fn(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let write_to = |file: &File| {
            let mut writer = BufWriter::new(Patient(file));
            contents(&mut writer).and_then(|()| writer.flush())
        };
        let path = match self {
            Self::Stream(stream) => return write_to(stream),
            Self::File(path) => path,
        };
        let replaced = successor_of(path).and_then(|new| {
            write_to(new.as_file())?;
            new.as_file().sync_data()?;
            Ok(new.persist(path)?)
        });
        // A file that may be written and not replaced: its folder is closed to this user, or it is a mount of its own.
        let is_fixed = |error: &io::Error| {
            matches!(
                error.kind(),
                ErrorKind::PermissionDenied | ErrorKind::ResourceBusy | ErrorKind::ReadOnlyFilesystem
            )
        };
        match replaced {
            Err(error) if is_fixed(&error) => write_to(&File::create(path)?),
            other => other.map(drop),
        }
    }
}

/// An empty file beside this one, with its owner and mode, or else those of any new file.
fn successor_of(path: &Path) -> io::Result<NamedTempFile> {
    let old = fs::metadata(path).ok();
    let mode = Permissions::from_mode(if old.is_some() { 0o600 } else { 0o666 });
    let new = tempfile::Builder::new().prefix(".glwhy-").permissions(mode).tempfile_in(folder_of(path))?;
    if let Some(old) = old {
        // Only root may give a file away, and some file systems have no modes.
        let _ = fchown(&new, Some(old.uid()), Some(old.gid())).or_else(|_| fchown(&new, None, Some(old.gid())));
        let _ = new.as_file().set_permissions(old.permissions());
    }
    Ok(new)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `None` if the links lead through `/proc`, where one stands for an open descriptor and not for a name.
fn behind_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Some(path) };
        let folder = fs::canonicalize(folder_of(&path)).ok().filter(|folder| !folder.starts_with("/proc"))?;
        path = folder.join(target);
    }
    None
}
