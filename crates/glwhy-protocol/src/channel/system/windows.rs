//! The [`Region`] is a named section, which only this user can open. A mapping lasts as long as its process.

use crate::ADDRESS_VARIABLE;
use crate::channel::layout::{Environment, Region, SIZE};
use std::ffi::CString;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::path::Path;
use std::ptr::{null, null_mut};
use std::sync::OnceLock;
use windows_sys::Win32::Foundation::{DuplicateHandle, HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Memory::{
    CreateFileMappingA, FILE_MAP_WRITE, MapViewOfFile, OpenFileMappingA, PAGE_READWRITE,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, OpenProcess, PROCESS_DUP_HANDLE, PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE,
};

/// The region of a run, and the environment that leads a program to it: the command's id and a random number.
pub(in crate::channel) fn create(_folder: Option<&Path>) -> io::Result<(Vec<&'static Region>, Environment)> {
    let address = format!("{}:{}", std::process::id(), RandomState::new().hash_one(()));
    let name = section_name(&address)?;
    // SAFETY: the name is terminated, and the handle is new.
    let section = unsafe {
        owned(CreateFileMappingA(INVALID_HANDLE_VALUE, null(), PAGE_READWRITE, 0, SIZE as u32, name.as_ptr().cast()))?
    };
    let region = map(&section)?;
    // The name lasts only as long as a handle.
    std::mem::forget(section);
    Ok((vec![region], vec![(ADDRESS_VARIABLE.to_string_lossy().into(), address.into())]))
}

static ARRIVAL: OnceLock<Option<(String, &'static Region)>> = OnceLock::new();

/// Call it while the program is being loaded. Before it uses GL, it may enter a sandbox or clear its environment.
pub fn arrive() {
    ARRIVAL.get_or_init(|| {
        let address = address_in_environment()?;
        let name = section_name(&address).ok()?;
        // SAFETY: the name is terminated, and the handle is new.
        let section = unsafe { owned(OpenFileMappingA(FILE_MAP_WRITE, 0, name.as_ptr().cast())) };
        Some((address, map(&section.ok()?).ok()?))
    });
}

/// The memory that is shared with the command, if the process is under one.
pub fn find_region() -> Option<&'static Region> {
    Some(ARRIVAL.get()?.as_ref()?.1)
}

fn address_in_environment() -> Option<String> {
    std::env::var(&*ADDRESS_VARIABLE.to_string_lossy()).ok()
}

/// The address to give this process's children. `None` in another glwhy, which has put its own in the environment.
pub fn address_for_children() -> Option<&'static str> {
    let (address, region) = ARRIVAL.get()?.as_ref()?;
    let is_own = address_in_environment().is_none_or(|it| it == *address);
    (is_own && !region.is_closed()).then_some(address)
}

/// A handle to this process that belongs to the command, which so learns how it ended, however soon. 0 if there is none.
pub fn identity() -> u64 {
    let mut handle = null_mut();
    let id = || ARRIVAL.get()?.as_ref()?.0.split(':').next()?.parse().ok();
    // SAFETY: the command's handle is new, and the result is written to a variable.
    unsafe {
        if let Some(command) = id().and_then(|id| owned(OpenProcess(PROCESS_DUP_HANDLE, 0, id)).ok()) {
            let (own, access) = (GetCurrentProcess(), PROCESS_SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION);
            DuplicateHandle(own, own, command.as_raw_handle(), &mut handle, access, 0, 0);
        }
    }
    handle as u64
}

/// The whole section has its memory from the start.
pub(in crate::channel) fn provide<T>(_part: &T) -> bool {
    true
}

// These two serve a forked child, and Windows has none.
pub(in crate::channel) unsafe fn make_private<T>(_part: &T) {}

pub(in crate::channel) unsafe fn move_pages<T>(_from: *const T, _to: &T) -> bool {
    false
}

fn section_name(address: &str) -> io::Result<CString> {
    Ok(CString::new(format!(r"Local\glwhy-{address}"))?)
}

/// # Safety
/// `handle` must be null, or open and no one else's.
pub unsafe fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    // SAFETY: the caller's promise.
    unsafe { HandleOrNull::from_raw_handle(handle) }.try_into().map_err(|_| io::Error::last_os_error())
}

fn map(section: &OwnedHandle) -> io::Result<&'static Region> {
    // SAFETY: the view is aligned and stays, and any bytes are a valid `Region`, which others may change.
    let region =
        unsafe { MapViewOfFile(section.as_raw_handle(), FILE_MAP_WRITE, 0, 0, SIZE).Value.cast::<Region>().as_ref() };
    region.ok_or_else(io::Error::last_os_error)
}
