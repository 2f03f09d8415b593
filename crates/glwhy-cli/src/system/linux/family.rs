//! The program's process and the orphans that it leaves to glwhy.

use super::procfs::{self, Entry};
use super::signals::{self, Signal};
use super::witness::Witness;
use super::{debugger, launch};
use std::ffi::OsString;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

pub struct Family {
    program: i32,
    /// Under a debugger the program is not glwhy's child, and the debugger decides which signals it gets.
    is_debugged: bool,
    witness: Option<Witness>,
    /// The children that this process had before it became glwhy, such as the `tee` of `2> >(tee log)`.
    strangers: Vec<i32>,
    pub is_program_running: bool,
    pub status: Option<ExitStatus>,
    /// Whether glwhy had any child left when it last looked.
    pub has_members: bool,
    pub was_told_to_stop: bool,
}

impl Family {
    /// With `may_outlive`, the program goes on if glwhy is killed.
    pub fn start(words: &[OsString], environment: &[(String, OsString)], may_outlive: bool) -> anyhow::Result<Self> {
        let mut command = launch::prepare(words)?;
        command.envs(environment.iter().cloned());
        let is_debugged = debugger::is_attached();
        if !is_debugged && !may_outlive {
            launch::end_with_glwhy(&mut command);
        }
        let strangers = earlier_children();
        let program = if is_debugged { debugger::exec_and_watch_from_copy(command)? } else { launch::spawn(command)? };
        // Second, so that it never vouches for a signal that came before the program existed.
        let witness = if is_debugged { None } else { Witness::start().ok() };
        Ok(Self {
            program,
            is_debugged,
            witness,
            strangers,
            is_program_running: true,
            status: None,
            has_members: true,
            was_told_to_stop: false,
        })
    }

    /// The children that have ended since the last call.
    pub fn reap(&mut self) -> Vec<(i32, ExitStatus)> {
        let mut ended = Vec::new();
        if self.is_debugged {
            self.is_program_running = signals::exists(self.program);
        }
        loop {
            let mut raw = 0;
            // SAFETY: the pointer is valid for the call.
            let id = unsafe { libc::waitpid(-1, &mut raw, libc::WNOHANG) };
            if id <= 0 {
                self.has_members = id == 0;
                return ended;
            }
            ended.push((id, ExitStatus::from_raw(raw)));
            if id == self.program && self.is_program_running {
                (self.is_program_running, self.status) = (false, Some(ExitStatus::from_raw(raw)));
                self.witness = None;
            }
        }
    }

    /// Takes the ids of the watched processes that are running. Here they are among the descendants.
    pub fn note_watched(&mut self, _ids: impl Iterator<Item = i32>) {}

    /// Sends the program a signal that glwhy got, unless the program got it too.
    pub fn pass_on(&mut self, Signal { number: signal, sender }: Signal) {
        if self.is_debugged {
            return;
        }
        self.was_told_to_stop |= [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT].contains(&signal);
        let went_to_group = self.witness.as_mut().is_some_and(|witness| witness.saw(signal));
        // SAFETY: these calls take no pointers. The program has not been reaped, so the id is still its own.
        unsafe {
            if went_to_group && libc::getpgid(self.program) == libc::getpgrp() {
                return;
            }
            // What the program sends to its parent, as a server does when it is ready, is not meant for itself.
            libc::kill(if sender == self.program { libc::getppid() } else { self.program }, signal);
        }
    }

    /// The program and all that it has started, as far as they still run.
    pub fn members(&self) -> Vec<Entry> {
        let spared: Vec<_> = self.strangers.iter().copied().chain(self.witness.as_ref().map(Witness::id)).collect();
        procfs::descendants(if self.is_debugged { self.program } else { std::process::id() as i32 }, &spared)
    }

    pub fn ask_all_to_end(&self) {
        self.signal_all(libc::SIGTERM);
    }

    pub fn kill_all(&self) {
        self.signal_all(libc::SIGKILL);
    }

    fn signal_all(&self, signal: i32) {
        let others = self.members().into_iter().map(|member| member.id).filter(|&id| id != self.program);
        for id in self.is_program_running.then_some(self.program).into_iter().chain(others) {
            // SAFETY: the call takes no pointer, and the process is one that glwhy has started.
            unsafe { libc::kill(id, signal) };
        }
    }
}

fn earlier_children() -> Vec<i32> {
    let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT;
    // SAFETY: the details are plain data, and the call reaps nothing.
    let has_any = unsafe { libc::waitid(libc::P_ALL, 0, &mut std::mem::zeroed(), flags) == 0 };
    let children = if has_any { procfs::descendants(std::process::id() as i32, &[]) } else { Vec::new() };
    children.into_iter().map(|child| child.id).collect()
}
