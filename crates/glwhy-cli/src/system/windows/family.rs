//! The program's process and all that it starts, which a job object holds together.

use super::launch;
use super::processes::{self, Entry, status_within};
use super::signals::{self, Signal};
use anyhow::Context;
use glwhy_protocol::channel::system::owned;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::process::ExitStatus;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Foundation::{HWND, LPARAM, STATUS_CONTROL_C_EXIT};
use windows_sys::Win32::System::JobObjects::{
    CreateJobObjectW, JOB_OBJECT_LIMIT_BREAKAWAY_OK, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{GetProcessId, INFINITE, PROCESS_TERMINATE, TerminateProcess};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    EnumWindows, GetWindowThreadProcessId, IsWindowVisible, PostMessageW, WM_CLOSE,
};

const MOST_MEMBERS: usize = 4096;

pub struct Family {
    job: OwnedHandle,
    program: OwnedHandle,
    /// The watched processes that are running. Some may have left the job, as the children of Python's launchers do.
    watched: Vec<i32>,
    pub is_program_running: bool,
    pub status: Option<ExitStatus>,
    /// Whether any of the processes was left when glwhy last looked.
    pub has_members: bool,
    pub was_told_to_stop: bool,
}

impl Family {
    /// With `may_outlive`, the program goes on if glwhy is killed.
    pub fn start(words: &[OsString], environment: &[(String, OsString)], may_outlive: bool) -> anyhow::Result<Self> {
        // SAFETY: the handle is new.
        let job = unsafe { owned(CreateJobObjectW(null(), null())) }.context("cannot make a job object")?;
        set_limits(&job, if may_outlive { 0 } else { JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE });
        let program = launch::spawn(words, environment, &job)?;
        // Without the thread, the main loop notices the end at its next round.
        let wake_at_end = |program| status_within(&program, INFINITE).inspect(|_| signals::wake_main_loop());
        let _ = program.try_clone().and_then(|program| std::thread::Builder::new().spawn(move || wake_at_end(program)));
        Ok(Self {
            job,
            program,
            watched: Vec::new(),
            is_program_running: true,
            status: None,
            has_members: true,
            was_told_to_stop: false,
        })
    }

    /// The processes that have ended since the last call, where only their parent can tell how. Here there are none.
    pub fn reap(&mut self) -> Vec<(i32, ExitStatus)> {
        self.status = status_within(&self.program, 0);
        self.is_program_running = self.status.is_none();
        self.has_members = self.is_program_running || !self.ids().is_empty();
        Vec::new()
    }

    pub fn note_watched(&mut self, ids: impl Iterator<Item = i32>) {
        self.watched = ids.collect();
        self.has_members |= !self.watched.is_empty();
    }

    /// A program on glwhy's console has had the signal too. One with only a window is asked to close that, and is ended
    /// at the next signal.
    pub fn pass_on(&mut self, _: Signal) {
        let is_repeat = std::mem::replace(&mut self.was_told_to_stop, true);
        // SAFETY: the handle is open.
        let id = unsafe { GetProcessId(self.program.as_raw_handle()) } as i32;
        match (processes::is_attached(&Entry { id, name: String::new() }), is_repeat) {
            (true, _) => {}
            (false, false) => self.ask_all_to_end(),
            (false, true) => self.kill_all(),
        }
    }

    fn ids(&self) -> BTreeSet<i32> {
        // Two counts of 32 bits, and then the ids.
        let mut list = vec![0_usize; 1 + MOST_MEMBERS];
        let (job, size) = (self.job.as_raw_handle(), size_of_val(&*list) as u32);
        // SAFETY: the size is the buffer's.
        unsafe {
            QueryInformationJobObject(job, JobObjectBasicProcessIdList, list.as_mut_ptr().cast(), size, null_mut())
        };
        let in_job = list[1..].iter().take(list[0] >> 32).map(|&id| id as i32);
        in_job.chain(self.watched.iter().copied()).collect()
    }

    /// The program and all that it has started, as far as they still run.
    pub fn members(&self) -> Vec<Entry> {
        let entry =
            |id| Some(Entry { id, name: processes::executable(id)?.file_name()?.to_string_lossy().into_owned() });
        self.ids().into_iter().filter_map(entry).collect()
    }

    /// Closes their windows, as a user would.
    pub fn ask_all_to_end(&self) {
        unsafe extern "system" fn close(window: HWND, ids: LPARAM) -> i32 {
            let mut id = 0;
            // SAFETY: `ids` is the list below, and the calls take any handle.
            unsafe {
                GetWindowThreadProcessId(window, &mut id);
                if IsWindowVisible(window) != 0 && (*(ids as *const BTreeSet<i32>)).contains(&(id as i32)) {
                    PostMessageW(window, WM_CLOSE, 0, 0);
                }
            }
            1
        }
        let ids = self.ids();
        // SAFETY: `close` is given the list that it expects.
        unsafe { EnumWindows(Some(close), (&raw const ids) as LPARAM) };
    }

    pub fn kill_all(&self) {
        // SAFETY: the handles are open, and these are processes that glwhy has started.
        unsafe {
            let watched: Vec<_> =
                self.watched.iter().filter_map(|&id| processes::open(id, PROCESS_TERMINATE)).collect();
            for process in watched.iter().chain([&self.program]) {
                TerminateProcess(process.as_raw_handle(), STATUS_CONTROL_C_EXIT as u32);
            }
            TerminateJobObject(self.job.as_raw_handle(), STATUS_CONTROL_C_EXIT as u32);
        }
    }
}

/// Whoever kills glwhy outright means to kill the program. What is left at the end of a run goes on.
impl Drop for Family {
    fn drop(&mut self) {
        set_limits(&self.job, 0);
    }
}

fn set_limits(job: &OwnedHandle, flags: u32) {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    // A program that starts a child outside its job would otherwise fail to.
    limits.BasicLimitInformation.LimitFlags = flags | JOB_OBJECT_LIMIT_BREAKAWAY_OK;
    let size = size_of_val(&limits) as u32;
    // SAFETY: the limits are plain data of the size given.
    unsafe {
        SetInformationJobObject(
            job.as_raw_handle(),
            JobObjectExtendedLimitInformation,
            (&raw const limits).cast(),
            size,
        )
    };
}
