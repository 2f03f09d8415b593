//! Puts wrappers in place of the functions that modules link directly.
//!
//! This library exports no GL name. The loader binds each import as it does without glwhy, and the address is replaced
//! afterwards. So a weak symbol stays null, a variable stays a variable, and each module keeps its own GL library.

use super::{files, glx};
use crate::guards;
use crate::hooks::hook::Hook;
use crate::hooks::{is_graphics, stand_in};
use crate::system::elf::{self, Image, Import};
use crate::system::libraries::{self, dlsym_from, loaders_dlsym};
use std::arch::naked_asm;
use std::ffi::CStr;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

/// How many modules had been loaded when they were last gone through.
static LOADS: AtomicU64 = AtomicU64::new(0);
/// The modules that call a function that no library has yet. Only a module that was linked without GL does.
static WAITING: [AtomicUsize; 32] = [const { AtomicUsize::new(0) }; _];
/// A library that is loaded with `RTLD_GLOBAL` becomes visible to others only after its constructors have run.
static IS_RETRY_DUE: AtomicBool = AtomicBool::new(false);

/// The start-up code of every module calls this if it exists, after relocation and before the module's constructors.
#[unsafe(no_mangle)]
extern "C" fn __gmon_start__() {
    if has_new_modules() {
        bind_under_lock();
        IS_RETRY_DUE.store(WAITING.iter().any(|module| module.load(Relaxed) != 0), Relaxed);
    }
}

/// For the modules that `__gmon_start__` was not called for. This clears `dlerror`.
pub fn catch_up() {
    if IS_RETRY_DUE.swap(false, Relaxed) || has_new_modules() {
        bind_under_lock();
    }
}

fn has_new_modules() -> bool {
    elf::find(|image| Some(image.loads)) != Some(LOADS.load(Relaxed))
}

/// No other thread may load or unload a module meanwhile. `dlsym` holds the loader's lock while it runs the resolver of
/// an indirect function, which is the one way to have it.
fn bind_under_lock() {
    // SAFETY: the name is terminated, and `errno` is this thread's.
    unsafe {
        let errno = *libc::__errno_location();
        loaders_dlsym()(libc::RTLD_DEFAULT, c"glwhy_preload_bind".as_ptr());
        *libc::__errno_location() = errno;
    }
}

#[unsafe(naked)]
#[unsafe(no_mangle)]
unsafe extern "C" fn glwhy_preload_bind() {
    naked_asm!(".type glwhy_preload_bind, @gnu_indirect_function", "jmp {}", sym resolver)
}

extern "C" fn resolver() -> usize {
    // SAFETY: only `dlsym` calls this.
    guards::attempt("wrapping linked functions", || unsafe { bind_new_modules() });
    resolver as *const () as usize
}

/// # Safety
/// The loader's lock must be held, here and in the functions below.
unsafe fn bind_new_modules() -> Option<()> {
    let mut count = 0;
    elf::find(|_| {
        count += 1;
        None::<()>
    });
    // SAFETY: under the lock, no module is unloaded.
    let image = |index| unsafe { elf::nth(index) };
    let executable = image(0)?;
    // New modules go to the end of the list. Those that have gone again only make this look at some twice.
    let new = executable.loads - LOADS.swap(executable.loads, Relaxed);
    let waited = WAITING.each_ref().map(|module| module.swap(0, Relaxed));
    let first_new = (count as u64).saturating_sub(new) as usize;
    let mut room = WAITING.iter();
    for index in if waited[0] == 0 { first_new } else { 0 }..count {
        let module = image(index)?;
        let is_due = (index >= first_new || waited.contains(&module.id())) && !libraries::is_own(module.id());
        // SAFETY: the caller's promise.
        if is_due && !unsafe { bind_module(module, executable) } {
            room.next().inspect(|place| place.store(module.id(), Relaxed));
        }
    }
    Some(())
}

fn is_watched(name: &CStr) -> bool {
    is_graphics(name.to_bytes(), glx::HOOKS)
        || Hook::named(files::HOOKS, name.to_bytes()).is_some()
        || loader_hook(name).is_some()
}

/// False if a function is still to be found.
unsafe fn bind_module(module: Image, executable: Image) -> bool {
    let mut is_complete = true;
    for import in module.imports().filter(|it| is_watched(it.name)) {
        // SAFETY: the slot is part of the module, and a replacement has the signature of what it replaces.
        unsafe {
            let Some(real) = target(module, executable, &import) else {
                is_complete = false;
                continue;
            };
            let Some(wrapper) = replacement(import.name, real) else { continue };
            module.write(import.slot, wrapper);
            // The executable may have taken its copy of the variable already.
            let copies = import.is_data.then(|| executable.copied_variables()).into_iter().flatten();
            for slot in copies.flat_map(|copy| (copy.start..copy.end.saturating_sub(7)).step_by(size_of::<usize>())) {
                if (slot as *const usize).read_unaligned() == real {
                    executable.write(slot, wrapper);
                }
            }
        }
    }
    is_complete
}

/// What the import is bound to, or will be at its first call.
unsafe fn target(module: Image, executable: Image, import: &Import) -> Option<usize> {
    // SAFETY: the slot is part of the module, both modules stay loaded, and the name is terminated.
    unsafe {
        let bound = (import.slot as *const usize).read_unaligned();
        if !import.is_call || !module.holds(bound) {
            return Some(bound);
        }
        let lookup = |from: Image, handle| {
            let found = dlsym_from(handle, import.name.as_ptr(), from.return_instruction()?, loaders_dlsym());
            libc::dlerror();
            (!found.is_null()).then_some(found as usize)
        };
        let found = lookup(module, libc::RTLD_DEFAULT)?;
        // An executable at a fixed address has a stub for each function whose address it takes. Calls go past that.
        let is_stub = executable.holds(found) && executable.symbol(import.name).is_none();
        if is_stub { lookup(executable, libc::RTLD_NEXT) } else { Some(found) }
    }
}

fn replacement(name: &CStr, real: usize) -> Option<usize> {
    let is_librarys = |holder: Image| {
        let symbol = holder.symbol(name).filter(|_| !holder.is_executable)?;
        (symbol.is_function && symbol.address == real).then_some(())
    };
    elf::holder(real, is_librarys).filter(|()| !libraries::is_own(real))?;
    match (loader_hook(name), Hook::named(files::HOOKS, name.to_bytes())) {
        // A module that was loaded with `RTLD_DEEPBIND` finds the C library's before this library's.
        (Some(hook), _) => elf::holder(real, |holder| holder.holds(loaders_dlsym() as usize).then_some(hook)),
        (_, Some(hook)) => hook.standing_in_for(real),
        _ => stand_in(name.to_bytes(), real, glx::HOOKS),
    }
}

/// The address that other modules have for a function of the loader's that this library exports.
fn loader_hook(name: &CStr) -> Option<usize> {
    match name.to_bytes() {
        b"dlsym" => Some(libc::dlsym as *const () as usize),
        b"dlclose" => Some(libc::dlclose as *const () as usize),
        _ => None,
    }
}
