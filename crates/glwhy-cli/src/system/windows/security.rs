//! Who owns a file, and who may use it.

use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::ptr::null_mut;
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, EqualSid, GetKernelObjectSecurity, GetSecurityDescriptorOwner, GetTokenInformation,
    IsWellKnownSid, OBJECT_SECURITY_INFORMATION, OWNER_SECURITY_INFORMATION, PSID, SetKernelObjectSecurity,
    TOKEN_QUERY, TOKEN_USER, TokenUser, WinBuiltinAdministratorsSid, WinWorldSid,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_FLAG_OPEN_REPARSE_POINT, READ_CONTROL, WRITE_DAC};
use windows_sys::Win32::System::Threading::{GetCurrentProcess, OpenProcessToken};
use windows_sys::core::BOOL;

/// Whether this user owns both the name and, if that is a link, what it leads to.
pub fn is_own(path: &Path) -> bool {
    [FILE_FLAG_OPEN_REPARSE_POINT, 0].into_iter().all(|flags| has_own_owner(path, flags).unwrap_or(false))
}

/// What an elevated process makes belongs to the Administrators, and all on a FAT disk belongs to Everyone.
fn has_own_owner(path: &Path, flags: u32) -> io::Result<bool> {
    let (mut descriptor, user) = (descriptor(path, flags, OWNER_SECURITY_INFORMATION)?, this_user()?);
    let mut owner: PSID = null_mut();
    // SAFETY: Windows filled both buffers, and they outlive the pointers into them.
    unsafe {
        succeeded(GetSecurityDescriptorOwner(descriptor.as_mut_ptr().cast(), &mut owner, &mut 0))?;
        Ok(!owner.is_null()
            && (EqualSid(owner, (*user.as_ptr().cast::<TOKEN_USER>()).User.Sid) != 0
                || [WinBuiltinAdministratorsSid, WinWorldSid].iter().any(|&group| IsWellKnownSid(owner, group) != 0)))
    }
}

pub fn copy_access_list(from: &Path, to: &Path) -> io::Result<()> {
    let mut descriptor = descriptor(from, 0, DACL_SECURITY_INFORMATION)?;
    let to = File::options().access_mode(WRITE_DAC).open(to)?;
    // SAFETY: the handle is open, and Windows filled the buffer.
    succeeded(unsafe {
        SetKernelObjectSecurity(to.as_raw_handle(), DACL_SECURITY_INFORMATION, descriptor.as_mut_ptr().cast())
    })
}

/// A file's security descriptor, with only the `part` that is asked for.
fn descriptor(path: &Path, flags: u32, part: OBJECT_SECURITY_INFORMATION) -> io::Result<Vec<u64>> {
    let file = File::options().access_mode(READ_CONTROL).custom_flags(flags).open(path)?;
    // SAFETY: the handle is open, and the buffer has that size.
    filled(|buffer, size, needed| unsafe {
        GetKernelObjectSecurity(file.as_raw_handle(), part, buffer.cast(), size, needed)
    })
}

/// A `TOKEN_USER`, followed by what it points to.
fn this_user() -> io::Result<Vec<u64>> {
    let mut token = null_mut();
    // SAFETY: on success the handle is new, and nothing else owns it.
    let token = unsafe {
        succeeded(OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token))?;
        OwnedHandle::from_raw_handle(token)
    };
    // SAFETY: the handle is open, and the buffer has that size.
    filled(|buffer, size, needed| unsafe {
        GetTokenInformation(token.as_raw_handle(), TokenUser, buffer.cast(), size, needed)
    })
}

/// Asks for the size, and then for the contents. The words align the buffer for pointers.
fn filled(fill: impl Fn(*mut u64, u32, &mut u32) -> BOOL) -> io::Result<Vec<u64>> {
    let mut size = 0;
    fill(null_mut(), 0, &mut size);
    let mut buffer = vec![0; size.div_ceil(8) as usize];
    succeeded(fill(buffer.as_mut_ptr(), size, &mut 0)).map(|()| buffer)
}

fn succeeded(result: BOOL) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
