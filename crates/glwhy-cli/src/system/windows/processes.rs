//! What can be learnt of a process from outside.

use glwhy_protocol::PRELOAD_NAME;
use glwhy_protocol::channel::system::owned;
use std::ffi::OsString;
use std::os::windows::ffi::OsStringExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::ExitStatusExt;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, HMODULE, WAIT_OBJECT_0};
use windows_sys::Win32::System::Console::GetConsoleProcessList;
use windows_sys::Win32::System::ProcessStatus::{K32EnumProcessModulesEx, K32GetModuleBaseNameW, LIST_MODULES_ALL};
use windows_sys::Win32::System::SystemInformation::GetSystemTimeAsFileTime;
use windows_sys::Win32::System::Threading::{
    GetExitCodeProcess, GetProcessId, GetProcessTimes, IsWow64Process, OpenProcess, PROCESS_QUERY_INFORMATION,
    PROCESS_QUERY_LIMITED_INFORMATION, PROCESS_SYNCHRONIZE, PROCESS_VM_READ, QueryFullProcessImageNameW,
    WaitForSingleObject,
};

const LONGEST_PATH: usize = 32 << 10;
/// Of modules in a process, and of processes on a console.
const MOST_LISTED: usize = 2048;

/// A process that has not ended.
pub struct Entry {
    pub id: i32,
    pub name: String,
}

/// Leads to a process that has joined the channel.
pub struct Handle {
    id: i32,
    process: Option<OwnedHandle>,
}

impl Handle {
    /// From what the process has said of itself: `identity` is a handle that it has given to this one.
    pub fn open(own_id: i32, identity: u64) -> Self {
        let given = identity as HANDLE;
        // SAFETY: a number that is no handle has no id, and one that has this id was made for this function.
        let given = unsafe { (GetProcessId(given) == own_id as u32).then(|| owned(given).ok()).flatten() };
        Self {
            id: own_id,
            process: given.or_else(|| open(own_id, PROCESS_SYNCHRONIZE | PROCESS_QUERY_LIMITED_INFORMATION)),
        }
    }

    pub fn id(&self) -> Option<i32> {
        Some(self.id)
    }

    /// No process runs a second program, and its id is not used again while the handle is open.
    pub fn is_replaced_by(&self, _later: &Self) -> bool {
        false
    }

    pub fn has_ended(&self) -> bool {
        self.process.is_none() || self.status().is_some()
    }

    pub fn status(&self) -> Option<ExitStatus> {
        status_within(self.process.as_ref()?, 0)
    }
}

/// `None` if the process is still running after this many milliseconds.
pub(super) fn status_within(process: &OwnedHandle, limit: u32) -> Option<ExitStatus> {
    let (process, mut code) = (process.as_raw_handle(), 0);
    // SAFETY: the handle is open, and the code is written to a variable.
    let has_ended =
        unsafe { WaitForSingleObject(process, limit) == WAIT_OBJECT_0 && GetExitCodeProcess(process, &mut code) != 0 };
    has_ended.then(|| ExitStatus::from_raw(code))
}

pub(super) fn open(id: i32, access: u32) -> Option<OwnedHandle> {
    // SAFETY: the handle is new.
    unsafe { owned(OpenProcess(access, 0, id as u32)) }.ok()
}

pub fn executable(id: i32) -> Option<PathBuf> {
    let process = open(id, PROCESS_QUERY_LIMITED_INFORMATION)?;
    let (mut units, mut length) = (vec![0; LONGEST_PATH], LONGEST_PATH as u32);
    // SAFETY: the length is the buffer's.
    let is_known =
        unsafe { QueryFullProcessImageNameW(process.as_raw_handle(), 0, units.as_mut_ptr(), &mut length) != 0 };
    is_known.then(|| OsString::from_wide(&units[..length as usize]).into())
}

/// Whether it shares glwhy's console.
pub fn is_attached(member: &Entry) -> bool {
    let mut ids = [0; MOST_LISTED];
    // SAFETY: the length is the buffer's.
    let count = unsafe { GetConsoleProcessList(ids.as_mut_ptr(), ids.len() as u32) };
    ids.iter().take(count as usize).any(|&id| id == member.id as u32)
}

/// Why [`is_unwatched`] may hold.
pub const WHY_UNWATCHED: &str =
    "it is 32-bit, or was started by a 32-bit program, or it refuses DLLs that are not its own";

/// Whether the process has loaded GL, and glwhy is not in it.
pub fn is_unwatched(id: i32) -> bool {
    let Some(process) = open(id, PROCESS_QUERY_INFORMATION | PROCESS_VM_READ).filter(is_past_entering) else {
        return false;
    };
    let mut has_gl = false;
    // An empty name may be that of glwhy's DLL, in a process that is ending.
    let may_have_own = module_names(&process).any(|name| {
        has_gl |= ["opengl32.dll", "libglesv2.dll"].contains(&&*name);
        name.is_empty() || name.starts_with(PRELOAD_NAME)
    });
    has_gl && !may_have_own
}

/// A 64-bit process gets glwhy's DLL only when its own have started, which may take a while.
fn is_past_entering(process: &OwnedHandle) -> bool {
    /// In tenths of a microsecond.
    const LONGEST_START: u64 = 10 * 10_000_000;
    let ([mut made, mut now, mut other], mut is_32_bit) = ([FILETIME::default(); 3], 0);
    let ticks = |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
    // SAFETY: the handle is open, and the results are written to variables.
    unsafe {
        let other = &raw mut other;
        IsWow64Process(process.as_raw_handle(), &mut is_32_bit);
        GetSystemTimeAsFileTime(&mut now);
        let is_known = GetProcessTimes(process.as_raw_handle(), &mut made, other, other, other) != 0;
        is_32_bit != 0 || is_known && ticks(now) > ticks(made) + LONGEST_START
    }
}

/// In lower case. A name is empty where it cannot be read.
fn module_names(process: &OwnedHandle) -> impl Iterator<Item = String> {
    let (process, mut modules, mut size) = (process.as_raw_handle(), vec![null_mut(); MOST_LISTED], 0);
    // SAFETY: the size is the buffer's.
    unsafe {
        K32EnumProcessModulesEx(
            process,
            modules.as_mut_ptr(),
            size_of_val(&*modules) as u32,
            &mut size,
            LIST_MODULES_ALL,
        )
    };
    modules.into_iter().take(size as usize / size_of::<HMODULE>()).map(move |module| {
        let mut units = [0; 260];
        // SAFETY: the length is the buffer's.
        let length = unsafe { K32GetModuleBaseNameW(process, module, units.as_mut_ptr(), units.len() as u32) };
        String::from_utf16_lossy(&units[..length as usize]).to_ascii_lowercase()
    })
}
