//! Resolves the addresses of this process from its modules' files.
//!
//! Windows' own resolver, DbgHelp, reads no DWARF and serves one thread at a time, and the program may be using it.

use crate::resolve::files::FileResolver;
use crate::resolve::{Module, Resolver};
use glwhy_protocol::events::Build;
use glwhy_report::Frame;
use std::time::SystemTime;
use std::{fs, ptr};
use windows_sys::Win32::System::LibraryLoader::{
    GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT, GetModuleFileNameW,
    GetModuleHandleExW,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetModuleInformation, MODULEINFO};
use windows_sys::Win32::System::Threading::GetCurrentProcess;

const LONGEST_PATH: usize = 32_768;

#[derive(Default)]
pub struct InProcessResolver {
    files: FileResolver,
}

impl Resolver for InProcessResolver {
    fn resolve(&mut self, return_address: u64, module: Option<&Module>) -> Vec<Frame> {
        let module = module.cloned().or_else(|| self.module_at(return_address));
        self.files.resolve(return_address, module.as_ref())
    }

    fn module_at(&mut self, return_address: u64) -> Option<Module> {
        let flags = GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT;
        let call = ptr::without_provenance(return_address.checked_sub(1)? as usize);
        let (mut handle, mut extent) = (ptr::null_mut(), MODULEINFO::default());
        let mut name = Vec::<u16>::with_capacity(LONGEST_PATH);
        // SAFETY: the address is only compared, each buffer is as long as its call is told, and a handle that has gone
        // stale makes a call fail. The last call says how much of `name` it wrote.
        unsafe {
            if GetModuleHandleExW(flags, call, &mut handle) == 0
                || K32GetModuleInformation(GetCurrentProcess(), handle, &mut extent, size_of_val(&extent) as u32) == 0
            {
                return None;
            }
            let length = GetModuleFileNameW(handle, name.as_mut_ptr(), LONGEST_PATH as u32);
            name.set_len(length as usize);
        }
        let (path, start) = (String::from_utf16_lossy(&name), handle.addr() as u64);
        let build = Build { id: Vec::new(), modified: fs::metadata(&path).and_then(|file| file.modified()).ok() };
        Some(Module { path, addresses: start..start + u64::from(extent.SizeOfImage), bias: start, build })
    }

    fn built(&mut self, return_address: u64, module: Option<&Module>) -> Option<SystemTime> {
        self.files.built(return_address, module)
    }
}
