//! Finds a module's PDB, and reads frames from it.

use super::functions::{Functions, demangled};
use glwhy_report::{Frame, file_name};
use object::CodeView;
use pdb_addr2line::pdb::{PDB, Source, SourceSlice, SourceView};
use pdb_addr2line::{Context, ContextPdbData, TypeFormatterFlags};
use std::fs::{self, File};
use std::io::{self, Cursor};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

/// The line numbers that Microsoft's compiler gives to code that has no line.
const NO_LINES: [u32; 2] = [0xfe_efee, 0xf0_0f00];

#[derive(Clone, Debug)]
pub enum PdbFile {
    Copied(Arc<[u8]>),
    /// Too large to copy, so it is opened for each part that is read.
    OnDisk {
        path: PathBuf,
        modified: SystemTime,
    },
}

impl PdbFile {
    /// The PDB that was linked with this very module. One from another build would give wrong lines.
    pub fn find(module: &Path, record: &CodeView, largest_copy: u64) -> Option<Self> {
        let recorded = String::from_utf8_lossy(record.path());
        let candidates = [
            module.with_file_name(file_name(&recorded)),
            module.with_extension("pdb"),
            module.with_file_name(&*recorded),
        ];
        let mut files = candidates.into_iter().filter_map(|path| Self::open(path, largest_copy));
        files.find(|file| surviving(|| file.identity()) == Some((record.guid(), record.age())))
    }

    fn open(path: PathBuf, largest_copy: u64) -> Option<Self> {
        let file = fs::metadata(&path).ok().filter(fs::Metadata::is_file)?;
        Some(if file.len() <= largest_copy {
            Self::Copied(fs::read(path).ok()?.into())
        } else {
            Self::OnDisk { path, modified: file.modified().ok()? }
        })
    }

    /// Its GUID and age. Tools that add to a PDB raise the age in its header, but not the one in its debug stream.
    fn identity(&self) -> Option<([u8; 16], u32)> {
        let mut pdb = PDB::open(self.clone()).ok()?;
        let header = pdb.pdb_information().ok()?;
        Some((header.guid.to_bytes_le(), pdb.debug_information().ok()?.age().unwrap_or(header.age)))
    }
}

impl Source<'static> for PdbFile {
    fn view(&mut self, slices: &[SourceSlice]) -> io::Result<Box<dyn SourceView<'static> + Send + Sync>> {
        match self {
            Self::Copied(bytes) => Cursor::new(bytes.clone()).view(slices),
            Self::OnDisk { path, modified } => {
                let view = File::open(&path)?.view(slices)?;
                let is_unchanged = fs::metadata(path)?.modified()? == *modified;
                if is_unchanged { Ok(view) } else { Err(io::Error::other("the PDB has been built again")) }
            }
        }
    }
}

type PdbContext<'a> = Context<'a, 'static>;

self_cell::self_cell! {
    pub struct Pdb {
        owner: ContextPdbData<'static, 'static, PdbFile>,
        #[not_covariant]
        dependent: PdbContext,
    }
}

impl Pdb {
    pub fn parse(file: PdbFile) -> Option<Self> {
        // Bare names, as a C function has in DWARF.
        let style = TypeFormatterFlags::default() | TypeFormatterFlags::NO_ARGUMENTS;
        surviving(|| {
            let data = ContextPdbData::try_from_pdb(PDB::open(file).ok()?).ok()?;
            Self::try_new(data, |data| data.make_context_with_formatter_flags(style)).ok()
        })
    }

    pub fn frames(&self, address: u32, functions: &Functions) -> Option<Vec<Frame>> {
        self.with_dependent(|_, context| {
            let found = surviving(|| context.find_frames(address).ok()?)?;
            // For an object without debug info, the answer is the nearest public symbol, which may be another function.
            let has_lines = found.frames.iter().any(|frame| frame.line.is_some());
            if !has_lines && functions.start_of(address) != Some(found.start_rva) {
                return None;
            }
            let frames = found.frames.into_iter().map(|frame| Frame {
                function: frame.function.as_deref().map(demangled),
                file: frame.file.map(Into::into),
                line: frame.line.filter(|line| !NO_LINES.contains(line)),
                ..Frame::default()
            });
            Some(frames.collect())
        })
    }
}

/// The parser indexes with numbers from the file, which may be damaged or half written.
fn surviving<T>(parse: impl FnOnce() -> Option<T>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(parse)).ok()?
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pdb_that_is_not_copied_is_read_only_while_it_is_unchanged() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("large.pdb");
        fs::copy(std::env::current_exe().unwrap().with_extension("pdb"), &path).unwrap();
        let file = PdbFile::open(path.clone(), 0).unwrap();
        assert!(matches!(file, PdbFile::OnDisk { .. }) && Pdb::parse(file.clone()).is_some());
        File::options().write(true).open(path).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
        assert!(Pdb::parse(file).is_none());
    }
}
