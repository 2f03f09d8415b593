//! The hooks on two system calls, as `kernelbase.dll` imports them. Every way to start a program or to open a file, from
//! `CreateProcess` and `ShellExecute` to `fopen`, goes through those.

use crate::hooks::calls::plainly;
use crate::{guards, opened_files};
use glwhy_protocol::channel::system::{address_for_children, inject};
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::path::PathBuf;
use std::sync::OnceLock;
use windows_sys::Wdk::Foundation::OBJECT_ATTRIBUTES;
use windows_sys::Win32::Foundation::{GENERIC_READ, HANDLE, NTSTATUS, UNICODE_STRING};

/// The file of this library.
pub static OWN_FILE: OnceLock<PathBuf> = OnceLock::new();

/// # Safety
/// The string must be one that the system has given or accepted.
pub unsafe fn text(string: &UNICODE_STRING) -> OsString {
    let units = std::ptr::slice_from_raw_parts(string.Buffer, usize::from(string.Length / 2));
    // SAFETY: the caller's promise.
    unsafe { units.as_ref() }.map(OsString::from_wide).unwrap_or_default()
}

/// A child that cannot be entered runs as it is. The command notices if it uses GL.
unsafe fn follow_child(process: HANDLE, thread: HANDLE) {
    // SAFETY: `kernelbase.dll` makes each process suspended, and has yet to resume this one.
    guards::attempt("following a child", || unsafe {
        inject(process, thread, OWN_FILE.get()?, address_for_children()?).ok()
    });
}

unsafe fn record_file(attributes: &OBJECT_ATTRIBUTES) -> Option<()> {
    // SAFETY: the system has accepted the name.
    let name = unsafe { text(attributes.ObjectName.as_ref()?) }.into_string().ok()?;
    let path = match name.strip_prefix(r"\??\") {
        Some(path) => path.strip_prefix("UNC").map_or_else(|| path.to_owned(), |shared| format!(r"\{shared}")),
        // A name without that start is relative to the working folder.
        None => std::path::absolute(name).ok()?.into_os_string().into_string().ok()?,
    };
    opened_files::may_be_shader(path.as_bytes()).then(|| opened_files::add(path.as_bytes()))
}

hooks! {
    around = plainly;

    fn NtCreateUserProcess(
        process: *mut HANDLE, thread: *mut HANDLE, process_access: u32, thread_access: u32, process_attributes: usize,
        thread_attributes: usize, process_flags: u32, thread_flags: u32, parameters: usize, outcome: usize, attributes: usize
    ) -> NTSTATUS = |real| {
        let status = real(
            process, thread, process_access, thread_access, process_attributes, thread_attributes, process_flags,
            thread_flags, parameters, outcome, attributes,
        );
        if status == 0 {
            follow_child(*process, *thread);
        }
        status
    };

    fn NtCreateFile(
        file: usize, access: u32, attributes: *const OBJECT_ATTRIBUTES, outcome: usize, size: usize, flags: u32,
        sharing: u32, disposition: u32, options: u32, extras: usize, extras_length: u32
    ) -> NTSTATUS = |real| {
        const READ_DATA: u32 = 1;
        const OPEN_EXISTING: u32 = 1;
        let status = real(file, access, attributes, outcome, size, flags, sharing, disposition, options, extras, extras_length);
        if status == 0 && disposition == OPEN_EXISTING && access & (GENERIC_READ | READ_DATA) != 0 {
            guards::attempt("following opened files", || record_file(&*attributes));
        }
        status
    };
}
