//! Resolves the addresses of other processes from their files, which outlast them.

use super::{Module, Resolver, debug_file};
use addr2line::Loader;
use glwhy_report::Frame;
use object::{Object, ObjectSymbol, SymbolKind};
use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

/// Opens a file only when an address in it is first asked for.
#[derive(Default)]
pub struct FileResolver {
    files: HashMap<String, Option<SymbolFile>>,
}

struct SymbolFile {
    debug_info: Option<Loader>,
    /// In order of address. With their sizes, so that a stripped function is not taken for the one before it.
    functions: Vec<(Range<u64>, String)>,
}

impl Resolver for FileResolver {
    fn resolve(&mut self, return_address: u64, module: Option<&Module>) -> Vec<Frame> {
        let Some(module) = module else { return Vec::new() };
        let file = self.files.entry(module.path.clone()).or_insert_with(|| SymbolFile::open(Path::new(&module.path)));
        let Some(file) = file else { return Vec::new() };
        let call = return_address.wrapping_sub(module.bias).wrapping_sub(1);
        let mut frames = file.debug_frames(call);
        if frames.is_empty() {
            frames.push(Frame::default());
        }
        if let Some(outermost) = frames.last_mut().filter(|frame| frame.function.is_none()) {
            outermost.function = file.function_at(call);
        }
        frames
    }
}

/// Every stack ends there, no finding points there, and unpacking its debug info takes a tenth of a second.
fn is_c_runtime(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().as_encoded_bytes();
    ["libc.so", "libpthread.so", "ld-linux"].iter().any(|start| name.starts_with(start.as_bytes()))
}

impl SymbolFile {
    fn open(path: &Path) -> Option<Self> {
        let map = debug_file::map(path)?;
        let object = object::File::parse(&*map).ok()?;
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
        Some(Self { debug_info, functions })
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
