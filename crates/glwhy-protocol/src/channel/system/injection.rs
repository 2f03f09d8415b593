//! Gives a new process the preload library and the channel's address.
//!
//! Both are calls that are queued on its first thread, which runs them once its DLLs are loaded and before any code of
//! its executable. A thread of glwhy's own would run those DLLs' start-up on the wrong thread.

use crate::ADDRESS_VARIABLE;
use std::ffi::{CStr, OsStr};
use std::io;
use std::os::windows::ffi::OsStrExt;
use std::path::Path;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS, RtlNtStatusToDosError};
use windows_sys::Win32::System::Diagnostics::Debug::WriteProcessMemory;
use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleW, GetProcAddress};
use windows_sys::Win32::System::Memory::{MEM_COMMIT, MEM_RESERVE, PAGE_READWRITE, VirtualAllocEx};
use windows_sys::Win32::System::Threading::{GetProcessMitigationPolicy, IsWow64Process, ProcessSignaturePolicy};
use windows_sys::w;

// `QueueUserAPC` is built on this, and passes only one argument.
#[link(name = "ntdll", kind = "raw-dylib")]
unsafe extern "system" {
    fn NtQueueApcThread(thread: HANDLE, function: usize, first: usize, second: usize, third: usize) -> NTSTATUS;
}

/// The error is of the kind `Unsupported` for a process that could not load the library.
///
/// # Safety
/// The handles must be those of a process that has just been made, and of its first thread, which has not run.
pub unsafe fn inject(process: HANDLE, thread: HANDLE, library: &Path, address: &str) -> io::Result<()> {
    /// Microsoft's, or the Store's. Trying would stop the process at a dialog.
    const ONLY_SIGNED_DLLS: u32 = 0b11;
    let (mut is_32_bit, mut signatures) = (0, 0_u32);
    // SAFETY: the caller's promise. The queued functions take terminated strings.
    unsafe {
        IsWow64Process(process, &mut is_32_bit);
        GetProcessMitigationPolicy(process, ProcessSignaturePolicy, (&raw mut signatures).cast(), size_of::<u32>());
        if is_32_bit != 0 || signatures & ONLY_SIGNED_DLLS != 0 {
            return Err(io::ErrorKind::Unsupported.into());
        }
        let (name, value) =
            (copy(process, (*ADDRESS_VARIABLE.to_string_lossy()).as_ref())?, copy(process, address.as_ref())?);
        queue(thread, c"SetEnvironmentVariableW", [name, value])?;
        queue(thread, c"LoadLibraryW", [copy(process, library.as_os_str())?, 0])
    }
}

/// Gives the address of the text in the other process.
unsafe fn copy(process: HANDLE, text: &OsStr) -> io::Result<usize> {
    let units: Vec<u16> = text.encode_wide().chain([0]).collect();
    let size = size_of_val(&*units);
    // SAFETY: only memory that is new to the other process is written.
    unsafe {
        let place = VirtualAllocEx(process, null(), size, MEM_COMMIT | MEM_RESERVE, PAGE_READWRITE);
        let is_written =
            !place.is_null() && WriteProcessMemory(process, place, units.as_ptr().cast(), size, null_mut()) != 0;
        if is_written { Ok(place as usize) } else { Err(io::Error::last_os_error()) }
    }
}

/// `kernel32.dll` lies at the same address in every 64-bit process.
unsafe fn queue(thread: HANDLE, name: &CStr, [first, second]: [usize; 2]) -> io::Result<()> {
    // SAFETY: the names are terminated, and the caller vouches for the thread and the arguments.
    unsafe {
        let function = GetProcAddress(GetModuleHandleW(w!("kernel32.dll")), name.as_ptr().cast());
        match NtQueueApcThread(thread, function.ok_or_else(io::Error::last_os_error)? as usize, first, second, 0) {
            0 => Ok(()),
            status => Err(io::Error::from_raw_os_error(RtlNtStatusToDosError(status) as i32)),
        }
    }
}
