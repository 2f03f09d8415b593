//! A place that a report goes to. A file gets the whole report or stays as it was.

use crate::console::Patient;
use crate::system::files::{self, FileId};
use crate::system::streams;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The same for every name of a file.
#[derive(PartialEq, Eq)]
pub struct Identity {
    /// Of the file, or of its folder if it has yet to be made.
    id: FileId,
    new_name: Option<OsString>,
}

impl Identity {
    /// `None` for a device such as a terminal or `/dev/null`, where one thing written destroys no other.
    pub fn of(path: &Path) -> Option<Self> {
        Some(Self { id: FileId::at(path)?, new_name: None })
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
            return Ok(Self::Stream(streams::duplicate(io::stdout())?));
        }
        match files::open_to_write(path) {
            Ok(file) if !files::is_regular(&file)? => Ok(Self::Stream(file)),
            Ok(file) => Ok(behind_links(path).map_or(Self::Stream(file), Self::File)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let target = behind_links(path).ok_or(error)?;
                File::create_new(&target)?;
                fs::remove_file(&target).map(|()| Self::File(target))
            }
            Err(error) => Err(error),
        }
    }

    /// `name` is what it was opened by.
    pub fn identity(&self, name: &Path) -> Option<Identity> {
        match self {
            Self::Stream(stream) => Some(Identity { id: FileId::of_open(stream, name)?, new_name: None }),
            Self::File(path) => Identity::of(path).or_else(|| {
                Some(Identity { id: FileId::at(folder_of(path))?, new_name: Some(files::comparable_name(path)?) })
            }),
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
        let replaced = files::successor_of(path, folder_of(path), ".glwhy-").and_then(|new| {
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

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// `None` if the links lead through `/proc`, where one stands for an open descriptor and not for a name.
fn behind_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Some(path) };
        let folder = fs::canonicalize(folder_of(&path)).ok().filter(|folder| !files::lists_descriptors(folder))?;
        path = folder.join(target);
    }
    None
}
