//! Finds real functions in the libraries that the program has loaded. It never loads one.

use crate::guards::{self, fail_point};
use crate::heap;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

pub type Dlsym = unsafe extern "C" fn(*mut c_void, *const c_char) -> *mut c_void;

/// The next `dlsym` after this library's. It may be needed before anything is initialised.
pub fn real_dlsym() -> Dlsym {
    static ADDRESS: AtomicUsize = AtomicUsize::new(0);
    if ADDRESS.load(Relaxed) == 0 {
        // SAFETY: both strings are terminated.
        ADDRESS.store(
            unsafe { libc::dlvsym(libc::RTLD_NEXT, c"dlsym".as_ptr(), c"GLIBC_2.2.5".as_ptr()) } as usize,
            Relaxed,
        );
    }
    // SAFETY: every glibc for x86-64 has this version of dlsym.
    unsafe { std::mem::transmute::<usize, Dlsym>(ADDRESS.load(Relaxed)) }
}

/// A loaded executable or library.
pub struct Module {
    /// Empty for the executable.
    pub path: CString,
    pub start: usize,
    pub end: usize,
    pub bias: usize,
}

pub fn loaded() -> Vec<Module> {
    // No guard can catch a panic in here, below the loader's frame, so nothing in it is checked.
    unsafe extern "C" fn add(info: *mut libc::dl_phdr_info, _: usize, list: *mut c_void) -> c_int {
        // SAFETY: the loader describes a live module, and `list` is the vector below.
        unsafe {
            let (info, bias) = (&*info, (*info).dlpi_addr as usize);
            let headers = std::slice::from_raw_parts(info.dlpi_phdr, info.dlpi_phnum.into());
            let segments = || headers.iter().filter(|header| header.p_type == libc::PT_LOAD);
            let start = bias.wrapping_add(segments().map(|it| it.p_vaddr).min().unwrap_or(0) as usize);
            let end =
                bias.wrapping_add(segments().map(|it| it.p_vaddr.wrapping_add(it.p_memsz)).max().unwrap_or(0) as usize);
            let path = if info.dlpi_name.is_null() { c"" } else { CStr::from_ptr(info.dlpi_name) };
            (*list.cast::<Vec<Module>>()).push(Module { path: path.into(), start, end, bias });
        }
        0
    }
    let mut list: Vec<Module> = Vec::new();
    // SAFETY: `add` is given the list that it expects.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut list).cast()) };
    list
}

/// Whether an address lies in this library.
pub fn is_own(address: usize) -> bool {
    unsafe extern "C" {
        static __ehdr_start: u8;
        static _end: u8;
    }
    ((&raw const __ehdr_start) as usize..(&raw const _end) as usize).contains(&address)
}

/// A failed lookup of glwhy's must not show in the program's `dlerror`.
fn lookup(handle: *mut c_void, name: &CStr) -> usize {
    // SAFETY: the handle is live or RTLD_NEXT, and the name is terminated.
    unsafe {
        let address = real_dlsym()(handle, name.as_ptr()) as usize;
        if address == 0 {
            libc::dlerror();
        }
        if is_own(address) { 0 } else { address }
    }
}

/// A library that has the function is held open, so that the address stays good after the program's `dlclose`.
fn lookup_in(module: &Module, name: &CStr) -> Option<usize> {
    // SAFETY: the path is terminated, and RTLD_NOLOAD runs no code.
    unsafe {
        let handle = libc::dlopen(module.path.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD);
        if handle.is_null() {
            libc::dlerror();
            return None;
        }
        let address = lookup(handle, name);
        if address == 0 {
            libc::dlclose(handle);
        }
        (address != 0).then_some(address)
    }
}

/// The function that the program would have reached without this library's symbol, or 0.
pub fn next(name: &CStr) -> usize {
    let global = lookup(libc::RTLD_NEXT, name);
    guards::attempt("a search of the libraries", || hold_or_search(name, global)).unwrap_or(global)
}

/// Holds open the library that has the function at `global`, or looks for one that has it if none does.
fn hold_or_search(name: &CStr, global: usize) -> usize {
    fail_point("search");
    heap::hold_over_forks();
    let modules = loaded();
    let mut libraries = modules.iter().filter(|module| !module.path.is_empty() && !is_own(module.start));
    if let Some(holder) = libraries.clone().find(|module| (module.start..module.end).contains(&global)) {
        lookup_in(holder, name);
        return global;
    }
    // RTLD_NEXT cannot see a library that was loaded as the dependency of a plug-in.
    libraries.find_map(|module| lookup_in(module, name)).unwrap_or(0)
}

/// What [`beside`] has found, by anchor and name.
pub static KNOWN: Mutex<BTreeMap<(usize, &CStr), usize>> = Mutex::new(BTreeMap::new());

/// The function `name` of the library that holds `anchor`, or else the next one; 0 if there is none.
pub fn beside(anchor: usize, name: &'static CStr) -> usize {
    fail_point("sibling");
    let known = || glwhy_layer::fork::lock(&KNOWN);
    if let Some(&address) = known().get(&(anchor, name)) {
        return address;
    }
    let holder = loaded().into_iter().find(|module| (module.start..module.end).contains(&anchor));
    let address = holder.and_then(|module| lookup_in(&module, name)).unwrap_or_else(|| next(name));
    if address != 0 {
        known().insert((anchor, name), address);
    }
    address
}

/// The function of this name in the library that holds `$anchor`, if it has one. With arguments, calls it.
macro_rules! sibling {
    ($anchor:expr, $name:literal: fn($($type:ty),*) -> $returns:ty) => {
        std::mem::transmute::<usize, Option<unsafe extern "C" fn($($type),*) -> $returns>>($crate::libraries::beside($anchor, $name))
    };
    ($anchor:expr, $name:literal($($argument:expr => $type:ty),*) -> $returns:ty) => {
        sibling!($anchor, $name: fn($($type),*) -> $returns).map(|function| function($($argument),*))
    };
}
