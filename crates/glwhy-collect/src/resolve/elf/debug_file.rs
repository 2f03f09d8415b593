//! Finds the file that holds an ELF file's debug info, in the places where gdb looks.

use memmap2::Mmap;
use object::Object;
use std::fs::File;
use std::path::{Path, PathBuf};

const SYSTEM_FOLDER: &str = "/usr/lib/debug";

pub fn map(path: &Path) -> Option<Mmap> {
    let file = File::open(path).ok()?;
    // SAFETY: the map is only read. Linkers and package managers replace a program's file and do not write into it.
    unsafe { Mmap::map(&file) }.ok()
}

/// The file itself, or a separate one that its build id or its debug link names.
pub fn find(path: &Path, object: &object::File) -> Option<PathBuf> {
    if object.has_debug_symbols() {
        return Some(path.to_owned());
    }
    let build_id = object.build_id().ok().flatten();
    let mut candidates: Vec<_> = build_id.and_then(by_build_id).into_iter().collect();
    if let (Ok(Some((name, _))), Some(folder)) = (object.gnu_debuglink(), path.parent()) {
        let name = String::from_utf8_lossy(name);
        let mirrored = Path::new(SYSTEM_FOLDER).join(folder.strip_prefix("/").unwrap_or(folder));
        candidates.extend([folder.to_owned(), folder.join(".debug"), mirrored].map(|folder| folder.join(&*name)));
    }
    // Debug info left over from an older build would give wrong lines.
    let matches = |candidate: &Path| {
        let map = map(candidate)?;
        let debug = object::File::parse(&*map).ok()?;
        Some(debug.has_debug_symbols() && debug.build_id().ok()? == build_id)
    };
    candidates.into_iter().find(|candidate| matches(candidate) == Some(true))
}

/// The file of shared debug info that `dwz` makes for a distribution's packages.
pub fn supplement(debug_file: &Path) -> Option<PathBuf> {
    let map = map(debug_file)?;
    let (name, build_id) = object::File::parse(&*map).ok()?.gnu_debugaltlink().ok()??;
    let named = debug_file.parent()?.join(&*String::from_utf8_lossy(name));
    [Some(named), by_build_id(build_id)].into_iter().flatten().find(|candidate| candidate.is_file())
}

fn by_build_id(build_id: &[u8]) -> Option<PathBuf> {
    let (first, rest) = build_id.split_first()?;
    let rest: String = rest.iter().map(|byte| format!("{byte:02x}")).collect();
    Some(format!("{SYSTEM_FOLDER}/.build-id/{first:02x}/{rest}.debug").into())
}
