//! Starts the program with the preload library, and otherwise just as it would start alone.

use super::{command_line, library, obstacles};
use crate::failure::{self, Failure};
use anyhow::Context;
use glwhy_protocol::channel::system::{inject, owned};
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::ptr::{null, null_mut};
use std::{env, iter};
use tempfile::TempDir;
use windows_sys::Win32::Foundation::{ERROR_BAD_EXE_FORMAT, ERROR_ELEVATION_REQUIRED};
use windows_sys::Win32::System::JobObjects::AssignProcessToJobObject;
use windows_sys::Win32::System::Threading::{
    CREATE_SUSPENDED, CreateProcessW, GetStartupInfoW, PROCESS_INFORMATION, ResumeThread, STARTUPINFOW,
    TerminateProcess,
};

/// glwhy needs no helper here.
pub fn before_main() -> Option<ExitCode> {
    None
}

/// Nor a folder.
pub fn run_folder() -> Option<TempDir> {
    None
}

/// Starts the program as a member of `job`. A 32-bit one runs unwatched, and the report says so.
pub(super) fn spawn(
    words: &[OsString],
    environment: &[(String, OsString)],
    job: &OwnedHandle,
) -> anyhow::Result<OwnedHandle> {
    let [(variable, address)] = environment else { anyhow::bail!("the channel has no address") };
    // From this, an outer glwhy knows to keep out of the program.
    // SAFETY: on Windows, any thread may change the environment.
    unsafe { env::set_var(variable, address) };
    let (library, name) = (library::unpack()?, words[0].display());
    let file = locate(&words[0]).ok_or_else(|| not_found(&words[0]))?;
    let (process, thread) = create_suspended(&file, words).map_err(|error| cannot_start(&words[0], &file, &error))?;
    // SAFETY: the process is new, and its thread has not run.
    unsafe {
        AssignProcessToJobObject(job.as_raw_handle(), process.as_raw_handle());
        match inject(process.as_raw_handle(), thread.as_raw_handle(), &library, &address.to_string_lossy()) {
            Err(error) if error.kind() != ErrorKind::Unsupported => {
                TerminateProcess(process.as_raw_handle(), failure::OWN_FAILURE.into());
                return Err(error)
                    .context(format!("cannot get into {name}, so it was not run; {}", obstacles::IF_REFUSED));
            }
            _ => ResumeThread(thread.as_raw_handle()),
        };
    }
    Ok(process)
}

/// Gives the process and its thread.
fn create_suspended(file: &Path, words: &[OsString]) -> io::Result<(OwnedHandle, OwnedHandle)> {
    let (file, mut line): (Vec<_>, _) = (file.as_os_str().encode_wide().chain([0]).collect(), command_line::of(words));
    let (mut own, mut made) = (STARTUPINFOW::default(), PROCESS_INFORMATION::default());
    // SAFETY: both strings are terminated, and the handles that are given back are new.
    unsafe {
        GetStartupInfoW(&mut own);
        // The program gets its standard streams in the way that glwhy got them.
        let start = STARTUPINFOW { lpReserved: null_mut(), lpTitle: null_mut(), ..own };
        let line = line.as_mut_ptr();
        match CreateProcessW(
            file.as_ptr(),
            line,
            null(),
            null(),
            1,
            CREATE_SUSPENDED,
            null(),
            null(),
            &start,
            &mut made,
        ) {
            0 => Err(io::Error::last_os_error()),
            _ => Ok((owned(made.hProcess)?, owned(made.hThread)?)),
        }
    }
}

/// The file that `cmd.exe` would run for this word: the working folder comes before the PATH.
pub fn locate(program: &OsStr) -> Option<PathBuf> {
    const RUNNABLE: [&str; 4] = [".com", ".exe", ".bat", ".cmd"];
    let (name, search) = (Path::new(program), env::var_os("PATH").unwrap_or_default());
    let folders =
        iter::once(PathBuf::new()).chain(env::split_paths(&search).filter(|_| name.components().count() == 1));
    let endings = || name.extension().map(|_| "").into_iter().chain(RUNNABLE);
    let candidates =
        |folder: PathBuf| endings().map(move |ending| folder.join([program, ending.as_ref()].join("".as_ref())));
    // An alias of an app from the Store, such as its Python, can be run and not opened.
    let is_file = |path: &PathBuf| path.symlink_metadata().is_ok() && !path.is_dir();
    folders.flat_map(candidates).find(is_file).and_then(|path| std::path::absolute(path).ok())
}

fn not_found(program: &OsStr) -> Failure {
    let name = program.display();
    let (status, reason, unknown_program) = match Path::new(program).is_dir() {
        true => (failure::NOT_EXECUTABLE, "it is a folder", None),
        false => (failure::NOT_FOUND, "no such program", Some(name.to_string())),
    };
    Failure { status, message: format!("cannot run {name}: {reason}"), unknown_program }
}

fn cannot_start(program: &OsStr, file: &Path, error: &io::Error) -> Failure {
    let reason = match (error.raw_os_error().map(|code| code as u32), obstacles::obstacle(file)) {
        (Some(ERROR_ELEVATION_REQUIRED), _) => "it needs an administrator; run glwhy in a terminal of one".into(),
        (_, Some(obstacle)) => format!("it {obstacle}"),
        (Some(ERROR_BAD_EXE_FORMAT), _) => {
            "it is no Windows program; for a script, use the form `glwhy python game.py`".into()
        }
        _ => error.to_string(),
    };
    let message = format!("cannot run {}: {reason}", program.display());
    Failure { status: failure::NOT_EXECUTABLE, message, unknown_program: None }
}
