//! Starts the program with the preload library, and otherwise just as it would start alone.

use super::{inherited, library, signals, witness};
use crate::failure::{self, Failure};
use crate::preload;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};
use tempfile::TempDir;

/// Gives an exit code if this process is only a helper of another glwhy's, and has done its work.
pub fn before_main() -> Option<ExitCode> {
    if witness::is_this_process() {
        return Some(witness::serve());
    }
    signals::ignore_file_size_limit();
    None
}

/// A folder of the run's own, for processes that cannot attach the shared memory. It may be missing, or be emptied.
pub fn run_folder() -> Option<TempDir> {
    let (parent, mode) = (std::path::absolute(env::temp_dir()).ok()?, fs::Permissions::from_mode(0o700));
    tempfile::Builder::new().prefix("glwhy-run-").permissions(mode).tempdir_in(parent).ok()
}

/// The command that runs the program under the layer.
pub(super) fn prepare(words: &[OsString]) -> anyhow::Result<Command> {
    let mut command = Command::new(&words[0]);
    command
        .args(&words[1..])
        .env("LD_PRELOAD", preload_list(&library::unpack()?, &env::var_os("LD_PRELOAD").unwrap_or_default()))
        // AddressSanitizer refuses to start unless it is the first library.
        .env("ASAN_OPTIONS", joined("verify_asan_link_order=0".as_ref(), env::var_os("ASAN_OPTIONS")));
    // SAFETY: `restore` makes only calls that are safe between fork and exec.
    unsafe { command.pre_exec(inherited::restore) };
    Ok(command)
}

/// Whoever kills glwhy outright means to kill the program.
pub(super) fn end_with_glwhy(command: &mut Command) {
    // SAFETY: `prctl` takes no pointer, and is safe between fork and exec.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}

/// Starts the program and returns its process id. The caller reaps it.
pub(super) fn spawn(mut command: Command) -> Result<i32, Failure> {
    // Its orphans come to glwhy, which then sees how they end.
    // SAFETY: the call takes no pointer.
    unsafe { libc::prctl(libc::PR_SET_CHILD_SUBREAPER, 1 as libc::c_ulong) };
    command.spawn().map(|child| child.id() as i32).map_err(|error| cannot_start(command.get_program(), &error))
}

/// The file that a shell would run for this word.
pub fn locate(program: &OsStr) -> Option<PathBuf> {
    if program.as_bytes().contains(&b'/') {
        return Some(PathBuf::from(program)).filter(|path| path.exists());
    }
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(program)).find(|path| path.is_file())
}

pub(super) fn cannot_start(program: &OsStr, error: &io::Error) -> Failure {
    let name = program.display();
    let mut unknown_program = None;
    let (status, reason) = match (error.kind(), locate(program)) {
        (ErrorKind::NotFound, Some(_)) => {
            (failure::NOT_FOUND, "the interpreter or loader that it names is missing".into())
        }
        (ErrorKind::NotFound, None) if Path::new(program).is_file() => {
            (failure::NOT_FOUND, format!("it is not on the PATH; did you mean ./{name}?"))
        }
        (ErrorKind::NotFound, None) => {
            unknown_program = Some(name.to_string());
            (failure::NOT_FOUND, "no such program".into())
        }
        (ErrorKind::PermissionDenied, _) if fs::metadata(program).is_ok_and(|found| found.is_dir()) => {
            (failure::NOT_EXECUTABLE, "it is a folder".into())
        }
        (ErrorKind::PermissionDenied, _) => {
            (failure::NOT_EXECUTABLE, "it is not executable (permission denied)".into())
        }
        _ => (failure::NOT_EXECUTABLE, error.to_string()),
    };
    Failure { status, message: format!("cannot run {name}: {reason}"), unknown_program }
}

/// glwhy's library, then the user's own. The copy that an outer glwhy put there is dropped: one layer is enough.
fn preload_list(library: &Path, existing: &OsStr) -> OsString {
    let entries = existing.as_bytes().split(|byte| b" :".contains(byte)).map(OsStr::from_bytes);
    let others = entries.filter(|entry| !entry.is_empty() && !preload::is_copy(Path::new(entry)));
    joined(library.as_os_str(), others)
}

fn joined(first: &OsStr, rest: impl IntoIterator<Item = impl AsRef<OsStr>>) -> OsString {
    rest.into_iter().fold(first.to_owned(), |mut list, entry| {
        list.extend([":".as_ref(), entry.as_ref()]);
        list
    })
}
