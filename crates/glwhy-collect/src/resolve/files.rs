//! Resolves the addresses of other processes from their files, which outlast them.

use super::{Module, Resolver, debug_file};
use addr2line::Loader;
use glwhy_protocol::events::Build;
use glwhy_report::Frame;
use memmap2::Mmap;
use object::{Object, ObjectSymbol, SymbolKind};
use std::collections::{HashMap, VecDeque};
use std::fs::{self, File, Metadata};
use std::ops::Range;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Of the files that are held open before anything in them is asked for.
const MOST_HELD: usize = 128;

/// A module's path and build.
type Key = (String, Build);

/// Reads a file only when an address in it is first asked for, and only if it is the build that was loaded.
#[derive(Default)]
pub struct FileResolver {
    /// The latest modules' files, which outlast a new build that takes their path.
    held: VecDeque<(Key, File)>,
    files: HashMap<Key, Option<SymbolFile>>,
}

struct SymbolFile {
    debug_info: Option<Loader>,
    /// In order of address. With their sizes, so that a stripped function is not taken for the one before it.
    functions: Vec<(Range<u64>, String)>,
    /// The file as it was when it was read. The map keeps another from taking its inode.
    origin: (Metadata, Mmap),
    resolved: HashMap<u64, Vec<Frame>>,
}

fn key(module: &Module) -> Key {
    (module.path.clone(), module.build.clone())
}

impl FileResolver {
    fn file(&mut self, module: &Module) -> Option<&mut SymbolFile> {
        let open = |key: &Key| {
            let held = self.held.iter().position(|(other, _)| other == key).and_then(|at| self.held.remove(at));
            let held_path = held.as_ref().map(|(_, file)| PathBuf::from(format!("/proc/self/fd/{}", file.as_raw_fd())));
            let mut paths = [PathBuf::from(&module.path)].into_iter().chain(held_path);
            paths.find_map(|path| SymbolFile::open(&path, &module.build))
        };
        self.files.entry(key(module)).or_insert_with_key(open).as_mut()
    }
}

impl Resolver for FileResolver {
    fn resolve(&mut self, return_address: u64, module: Option<&Module>) -> Vec<Frame> {
        let frames = |module: &Module| {
            let call = return_address.wrapping_sub(module.bias).wrapping_sub(1);
            Some(self.file(module)?.frames(call, Path::new(&module.path)))
        };
        module.and_then(frames).unwrap_or_default()
    }

    fn prepare(&mut self, module: &Module) {
        let key = key(module);
        if !self.files.contains_key(&key) && self.held.iter().all(|(other, _)| *other != key) {
            self.held.extend(File::open(&module.path).ok().map(|file| (key, file)));
            self.held.drain(..self.held.len().saturating_sub(MOST_HELD));
        }
    }

    fn built(&mut self, _: u64, module: Option<&Module>) -> Option<SystemTime> {
        self.file(module?)?.origin.0.modified().ok()
    }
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
    fn open(path: &Path, build: &Build) -> Option<Self> {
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
        Some(Self { debug_info, functions, origin: (metadata, map), resolved: HashMap::new() })
    }

    fn frames(&mut self, address: u64, path: &Path) -> Vec<Frame> {
        if let Some(frames) = self.resolved.get(&address) {
            return frames.clone();
        }
        // `cp` writes into the file that is there, and so into the debug info that is mapped from it.
        if fs::metadata(path).is_ok_and(|now| is_rewritten(&self.origin.0, &now)) {
            self.debug_info = None;
        }
        let mut frames = self.debug_frames(address);
        if frames.is_empty() {
            frames.push(Frame::default());
        }
        if let Some(outermost) = frames.last_mut().filter(|frame| frame.function.is_none()) {
            outermost.function = self.function_at(address);
        }
        self.resolved.insert(address, frames.clone());
        frames
    }

    fn debug_frames(&self, address: u64) -> Vec<Frame> {
        let Some(mut found) = self.debug_info.as_ref().and_then(|info| info.find_frames(address).ok()) else {
            return Vec::new();
        };
        std::iter::from_fn(|| found.next().ok().flatten())
            .map(|frame| Frame {
                function: frame.function.and_then(|function| Some(function.demangle().ok()?.into_owned())),
                file: frame.location.as_ref().and_then(|location| location.file).map(str::to_owned),
                line: frame.location.as_ref().and_then(|location| location.line),
                column: frame.location.as_ref().and_then(|location| location.column),
                ..Frame::default()
            })
            .collect()
    }

    fn function_at(&self, address: u64) -> Option<String> {
        let after = self.functions.partition_point(|(addresses, _)| addresses.start <= address);
        let (_, name) = self.functions[..after].last().filter(|(addresses, _)| addresses.contains(&address))?;
        Some(addr2line::demangle_auto(name.into(), None).into_owned())
    }
}
