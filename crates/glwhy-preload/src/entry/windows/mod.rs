//! Windows: the command has this library loaded before the program's own code runs. It follows the loader from then on.

mod kernel;
mod patches;
mod wgl;

use crate::system::{Module, libraries};
use crate::{guards, outbox, platform};
use std::ffi::{OsString, c_void};
use std::os::windows::ffi::OsStringExt;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{HMODULE, NTSTATUS};
use windows_sys::Win32::System::LibraryLoader::GetModuleFileNameW;
use windows_sys::Win32::System::ProcessStatus::{K32EnumProcessModules, K32GetModuleInformation, MODULEINFO};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

/// More than a process has when it starts.
const MOST_MODULES: usize = 2048;
const LONGEST_PATH: usize = 32 << 10;

/// `LDR_DLL_NOTIFICATION_DATA`.
#[repr(C)]
struct Notification {
    flags: u32,
    full_name: *const windows_sys::Win32::Foundation::UNICODE_STRING,
    base_name: usize,
    start: usize,
    size: u32,
}

type Listener = unsafe extern "system" fn(u32, &Notification, usize);

// The SDK's import library lacks it.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn LdrRegisterDllNotification(flags: u32, listener: Listener, context: usize, cookie: *mut usize) -> NTSTATUS;
}

#[unsafe(no_mangle)]
extern "system" fn DllMain(own: HMODULE, reason: u32, _: *mut c_void) -> i32 {
    const PROCESS_ATTACH: u32 = 1;
    if reason == PROCESS_ATTACH {
        // SAFETY: this is the loader's call.
        guards::attempt("wrapping linked functions", || unsafe { attach(own) });
    }
    1
}

/// # Safety
/// The loader's lock must be held.
unsafe fn attach(own: HMODULE) {
    outbox::arrive();
    if glwhy_protocol::channel::system::find_region().is_none() {
        return;
    }
    kernel::OWN_FILE.get_or_init(|| file_name(own).into());
    let (mut handles, mut size) = (vec![null_mut(); MOST_MODULES], 0);
    // SAFETY: the sizes are those of the buffers, the listener stays loaded, and under the lock so do the modules.
    unsafe {
        K32EnumProcessModules(GetCurrentProcess(), handles.as_mut_ptr(), size_of_val(&*handles) as u32, &mut size);
        let modules = handles.into_iter().take(size as usize / size_of::<HMODULE>()).map(|handle| {
            let mut about = MODULEINFO::default();
            K32GetModuleInformation(GetCurrentProcess(), handle, &mut about, size_of_val(&about) as u32);
            module(file_name(handle), handle as usize, about.SizeOfImage)
        });
        patches::take_in(modules.collect());
        LdrRegisterDllNotification(0, on_notification, 0, &mut 0);
    }
}

fn module(name: OsString, start: usize, size: u32) -> Module {
    Module { name: name.into(), addresses: start..start + size as usize, bias: start }
}

fn file_name(module: HMODULE) -> OsString {
    let mut units = vec![0; LONGEST_PATH];
    // SAFETY: the length is the buffer's.
    let length = unsafe { GetModuleFileNameW(module, units.as_mut_ptr(), units.len() as u32) };
    OsString::from_wide(&units[..length as usize])
}

/// It is called before a new module's `DllMain`, with the loader's lock held.
unsafe extern "system" fn on_notification(reason: u32, about: &Notification, _: usize) {
    const LOADED: u32 = 1;
    if glwhy_layer::has_lost_threads() {
        return;
    }
    guards::attempt("following the loader", || {
        if reason == LOADED {
            // SAFETY: the loader describes a module that it has mapped.
            unsafe { patches::take_in(vec![module(kernel::text(&*about.full_name), about.start, about.size)]) };
        } else {
            libraries::note_unloaded(about.start);
            platform::forget_unloaded_code();
        }
    });
}
