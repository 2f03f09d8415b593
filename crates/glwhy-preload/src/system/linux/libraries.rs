//! Finds real functions in the libraries that the program has loaded. It never loads one.

use super::elf::{self, Image};
use crate::guards::{self, fail_point};
use crate::system::module::Module;
use std::arch::naked_asm;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed, Ordering::SeqCst};
use std::sync::{Mutex, Once};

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

/// The C library's `dlsym`, past any that other preloaded libraries define.
pub fn loaders_dlsym() -> Dlsym {
    let own = elf::find(|image| image.symbol(c"dlinfo").and(image.symbol(c"dlsym")).filter(|_| !image.is_executable));
    // SAFETY: this is the function of that name.
    own.map_or_else(real_dlsym, |symbol| unsafe { std::mem::transmute::<usize, Dlsym>(symbol.address) })
}

/// Calls `dlsym` as another module would, since glibc takes the scope of a lookup from the return address.
///
/// This library is not marked as fit for a shadow stack, so a process that preloads it has none.
///
/// # Safety
/// `from` must be the address of a `ret` in that module, and the other arguments fit for `dlsym`.
#[unsafe(naked)]
pub unsafe extern "C" fn dlsym_from(
    handle: *mut c_void,
    name: *const c_char,
    from: usize,
    dlsym: Dlsym,
) -> *mut c_void {
    naked_asm!("call 2f", "ret", "2: push rdx", "jmp rcx")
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
            (*list.cast::<Vec<Module>>()).push(Module {
                name: OsStr::from_bytes(path.to_bytes()).into(),
                addresses: start..end,
                bias,
            });
        }
        0
    }
    let mut list: Vec<Module> = Vec::new();
    // SAFETY: `add` is given the list that it expects.
    unsafe { libc::dl_iterate_phdr(Some(add), (&raw mut list).cast()) };
    list
}

/// The file that a module was loaded from, and a path that leads to it even if it has been replaced.
pub fn file_of(module: &Module) -> (PathBuf, PathBuf) {
    let path = if module.name.as_os_str().is_empty() { "/proc/self/exe".into() } else { module.name.clone() };
    (std::fs::canonicalize(&path).unwrap_or_else(|_| path.clone()), path)
}

/// Whether an address lies in this library.
pub fn is_own(address: usize) -> bool {
    unsafe extern "C" {
        static __ehdr_start: u8;
        static _end: u8;
    }
    ((&raw const __ehdr_start) as usize..(&raw const _end) as usize).contains(&address)
}

/// What has been looked up, by anchor and name.
pub static KNOWN: Mutex<BTreeMap<(usize, &CStr), usize>> = Mutex::new(BTreeMap::new());

/// The function `name` of the library that holds `anchor`, or else of the first that has one; 0 if none does.
pub fn beside(anchor: usize, name: &'static CStr) -> usize {
    fail_point("sibling");
    let function = |image: Image| image.symbol(name).filter(|it| it.is_function && !image.is_executable);
    remembered((anchor, name), || elf::holder(anchor, function).or_else(|| elf::find(function)))
}

/// For a GL function that a window system's lookup does not give. Before EGL 1.5, core functions need not be on offer.
pub fn linked_function(_lookup: usize, name: &CStr) -> usize {
    if name == c"glGetString" { beside(0, c"glGetString") } else { 0 }
}

/// The first function or variable of this name, the executable's too; 0 if there is none.
pub fn any_symbol(name: &'static CStr) -> usize {
    remembered((0, name), || elf::find(|image| image.symbol(name)))
}

fn remembered(key: (usize, &'static CStr), search: impl FnOnce() -> Option<elf::Symbol>) -> usize {
    let known = || glwhy_layer::fork::lock(&KNOWN);
    if let Some(&address) = known().get(&key) {
        return address;
    }
    // SAFETY: the result is plain data. Another thread may still be loading the library, and `dladdr` waits for that.
    let is_loaded = |address: &usize| unsafe { libc::dladdr(*address as *const c_void, &mut std::mem::zeroed()) != 0 };
    let Some(address) = search().map(|symbol| symbol.address).filter(is_loaded) else { return 0 };
    static ONCE: Once = Once::new();
    // SAFETY: the handler is a plain function of this library, which is never unloaded.
    ONCE.call_once(|| _ = unsafe { libc::atexit(note_exit) });
    known().insert(key, address);
    FOUND.fetch_add(1, SeqCst);
    address
}

/// How often [`KNOWN`] has grown.
static FOUND: AtomicUsize = AtomicUsize::new(0);
static IS_EXITING: AtomicBool = AtomicBool::new(false);

extern "C" fn note_exit() {
    IS_EXITING.store(true, Relaxed);
}

/// Call it before each `dlclose`, so that the addresses which the layer keeps stay good. This clears `dlerror`.
pub fn keep_used_loaded() {
    static KEPT: AtomicUsize = AtomicUsize::new(0);
    let found = FOUND.load(SeqCst);
    // Opening a library after its destructors have run would run its constructors again.
    if found == KEPT.load(SeqCst) || IS_EXITING.load(Relaxed) {
        return;
    }
    guards::attempt("keeping libraries loaded", || {
        let known = glwhy_layer::fork::lock(&KNOWN);
        let used: Vec<_> = known.iter().flat_map(|(&(anchor, _), &address)| [anchor, address]).collect();
        drop(known);
        let is_used = |module: &Module| used.iter().any(|address| module.addresses.contains(address));
        let names =
            loaded().into_iter().filter(is_used).flat_map(|module| CString::new(module.name.as_os_str().as_bytes()));
        for name in names.filter(|name| !name.is_empty()) {
            // SAFETY: the path is terminated, and RTLD_NOLOAD loads nothing. The handle is never closed.
            unsafe { libc::dlopen(name.as_ptr(), libc::RTLD_LAZY | libc::RTLD_NOLOAD) };
        }
        KEPT.store(found, SeqCst);
    });
}
