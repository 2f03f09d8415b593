//! The loaded modules, and the real functions in them. It never loads one.
//!
//! The list is kept here, since asking the loader could wait for a thread that is waiting for this library.

use crate::guards::fail_point;
use crate::system::module::Module;
use glwhy_layer::fork::lock;
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::path::PathBuf;
use std::ptr::null_mut;
use std::sync::Mutex;
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_PIN, GetModuleHandleExW, GetProcAddress,
};

/// By name, the functions of a GL library whose exports now lead to stand-ins.
pub type Reals = BTreeMap<Vec<u8>, usize>;

struct Entry {
    module: Module,
    reals: Reals,
    is_pinned: bool,
}

static LOADED: Mutex<Vec<Entry>> = Mutex::new(Vec::new());

pub fn note_loaded(module: Module, reals: Reals) {
    lock(&LOADED).push(Entry { module, reals, is_pinned: false });
}

pub fn note_unloaded(start: usize) {
    lock(&LOADED).retain(|entry| entry.module.addresses.start != start);
}

pub fn loaded() -> Vec<Module> {
    lock(&LOADED).iter().map(|entry| entry.module.clone()).collect()
}

pub fn file_of(module: &Module) -> (PathBuf, PathBuf) {
    (module.name.clone(), module.name.clone())
}

/// In lower case.
pub fn file_name(module: &Module) -> String {
    module.name.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

pub fn is_own(address: usize) -> bool {
    let own = is_own as *const () as usize;
    lock(&LOADED).iter().any(|entry| [own, address].iter().all(|it| entry.module.addresses.contains(it)))
}

/// The name of the real function of a GL library that lies at this address. `name` tells apart those that share one.
pub fn real_at(address: usize, name: Option<&[u8]>) -> Option<Vec<u8>> {
    let loaded = lock(&LOADED);
    let reals = &loaded.iter().find(|entry| entry.module.addresses.contains(&address))?.reals;
    let named = name.and_then(|name| reals.get_key_value(name));
    named.into_iter().chain(reals).find(|(_, real)| **real == address).map(|(name, _)| name.clone())
}

pub fn beside(anchor: usize, name: &'static CStr) -> usize {
    fail_point("sibling");
    let is_graphics = ["gl", "wgl", "egl", "OSMesa"].iter().any(|start| name.to_bytes().starts_with(start.as_bytes()));
    if is_graphics { real(Some(anchor), name).or_else(|| real(None, name)).unwrap_or(0) } else { any_symbol(name) }
}

/// `wglGetProcAddress` gives none of the functions that `opengl32.dll` exports.
pub fn linked_function(lookup: usize, name: &CStr) -> usize {
    real(Some(lookup), name).unwrap_or(0)
}

/// The function of the GL library that holds `anchor`, or of any. That library is then never unloaded.
fn real(anchor: Option<usize>, name: &CStr) -> Option<usize> {
    let mut loaded = lock(&LOADED);
    let mut entries = loaded.iter_mut().filter(|entry| anchor.is_none_or(|it| entry.module.addresses.contains(&it)));
    let (address, was_pinned) = entries.find_map(|entry| {
        let address = *entry.reals.get(name.to_bytes())?;
        Some((address, std::mem::replace(&mut entry.is_pinned, true)))
    })?;
    drop(loaded);
    (was_pinned || pin(address)).then_some(address)
}

fn pin(address: usize) -> bool {
    let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN;
    // SAFETY: the address is only compared with those of modules.
    unsafe { GetModuleHandleExW(flags, address as _, &mut null_mut()) != 0 }
}

pub fn any_symbol(name: &'static CStr) -> usize {
    static KNOWN: Mutex<BTreeMap<&CStr, usize>> = Mutex::new(BTreeMap::new());
    let known = lock(&KNOWN).get(name).copied();
    let find = || every_symbol(name).find(|&address| pin(address)).inspect(|&it| _ = lock(&KNOWN).insert(name, it));
    known.or_else(find).unwrap_or(0)
}

/// The export of this name in the executable and each library that this one has business with. Asking another could wait
/// for its `DllMain`, which may be waiting to make a GL call.
pub fn every_symbol(name: &CStr) -> impl Iterator<Item = usize> {
    const ASKED: [&str; 5] = ["user32", "ucrtbase", "msvcr", "python", "libpython"];
    let is_asked = |name: String| name.ends_with(".exe") || ASKED.iter().any(|start| name.starts_with(start));
    // SAFETY: the name is terminated, and the loader refuses a module that has gone.
    let find = |module: Module| unsafe { GetProcAddress(module.addresses.start as _, name.as_ptr().cast()) };
    loaded()
        .into_iter()
        .filter(move |module| is_asked(file_name(module)))
        .filter_map(find)
        .map(|address| address as usize)
}
