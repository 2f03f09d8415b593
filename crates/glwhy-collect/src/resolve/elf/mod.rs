//! Functions and lines from an ELF file and its DWARF.

mod debug_file;

use crate::resolve::{Module, dwarf};
use addr2line::Loader;
use glwhy_report::Frame;
use memmap2::Mmap;
use object::{Object, ObjectSymbol, SymbolKind};
use std::fs::{self, File, Metadata};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Of the files that are held before anything in them is asked for.
pub const MOST_HELD: usize = 128;

/// An open file outlasts its path.
pub struct Held(File);

impl Held {
    pub fn take(module: &Module) -> Option<Self> {
        File::open(&module.path).ok().map(Self)
    }
}

pub struct SymbolFile {
    path: PathBuf,
    debug_info: Option<Loader>,
    /// In order of address. With their sizes, so that a stripped function is not taken for the one before it.
    functions: Vec<(Range<u64>, String)>,
    /// The file as it was when it was read. The map keeps another from taking its inode.
    origin: (Metadata, Mmap),
}

/// Every stack ends there, no finding points there, and unpacking its debug info takes a tenth of a second.
fn is_c_runtime(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    ["libc.so", "libpthread.so", "ld-linux"].iter().any(|start| name.starts_with(start.as_bytes()))
}

fn is_rewritten(then: &Metadata, now: &Metadata) -> bool {
    (then.dev(), then.ino()) == (now.dev(), now.ino())
        && (then.len(), then.modified().ok()) != (now.len(), now.modified().ok())
}

impl SymbolFile {
    pub fn open(module: &Module, held: Option<Held>) -> Option<Self> {
        let held_path = held.as_ref().map(|held| PathBuf::from(format!("/proc/self/fd/{}", held.0.as_raw_fd())));
        [PathBuf::from(&module.path)].into_iter().chain(held_path).find_map(|path| Self::read(&path, module))
    }

    fn read(path: &Path, module: &Module) -> Option<Self> {
        let build = &module.build;
        let (map, metadata) = (debug_file::map(path)?, fs::metadata(path).ok()?);
        let object = object::File::parse(&*map).ok()?;
        let is_loaded_build = match &build.id[..] {
            [] => build.modified.is_none_or(|loaded| metadata.modified().is_ok_and(|found| found == loaded)),
            id => object.build_id().ok()? == Some(id),
        };
        if !is_loaded_build {
            return None;
        }
        let mut functions: Vec<_> = object
            .symbols()
            .chain(object.dynamic_symbols())
            .filter(|symbol| symbol.kind() == SymbolKind::Text && symbol.size() > 0)
            .filter_map(|symbol| {
                Some((symbol.address()..symbol.address().checked_add(symbol.size())?, symbol.name().ok()?.to_owned()))
            })
            .collect();
        functions.sort_by_key(|(addresses, _)| addresses.start);
        let debug_info = (!is_c_runtime(path))
            .then(|| debug_file::find(path, &object))
            .flatten()
            .and_then(|found| Loader::new_with_sup(&found, debug_file::supplement(&found)).ok());
        Some(Self { path: module.path.clone().into(), debug_info, functions, origin: (metadata, map) })
    }

    pub fn modified(&self) -> Option<SystemTime> {
        self.origin.0.modified().ok()
    }

    pub fn debug_frames(&mut self, address: u64) -> Vec<Frame> {
        // `cp` writes into the file that is there, and so into the debug info that is mapped from it.
        if fs::metadata(&self.path).is_ok_and(|now| is_rewritten(&self.origin.0, &now)) {
            self.debug_info = None;
        }
        self.debug_info.as_ref().and_then(|info| info.find_frames(address).ok()).map(dwarf::frames).unwrap_or_default()
    }

    pub fn function_at(&self, address: u64) -> Option<String> {
        let after = self.functions.partition_point(|(addresses, _)| addresses.start <= address);
        let (_, name) = self.functions[..after].last().filter(|(addresses, _)| addresses.contains(&address))?;
        Some(addr2line::demangle_auto(name.into(), None).into_owned())
    }
}
