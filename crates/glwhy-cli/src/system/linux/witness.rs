//! Tells a signal sent to glwhy alone from one sent to its whole process group.
//!
//! The program shares that group, so it has the second kind already (Ctrl-C, `timeout`, a cancelled CI job) and must
//! not get it twice. The kernel does not say which kind a signal is. So an idle process stands in the group: if it got
//! the signal too, so did the program. It has a name of its own, so that `killall glwhy` does not count as the group.

use super::signals;
use std::io::{self, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, ExitCode, Stdio};
use std::time::Duration;

const NAME: &str = "signal-witness";
/// The kernel signals a group's members one after another.
const DELAY: Duration = Duration::from_millis(30);

pub struct Witness(Child);

impl Witness {
    /// Call with the signals blocked, which the witness inherits.
    pub fn start() -> io::Result<Self> {
        let mut command = Command::new("/proc/self/exe");
        command.arg0(NAME).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn id(&self) -> i32 {
        self.0.id() as i32
    }

    pub fn saw(&mut self, signal: i32) -> bool {
        let (Some(question), Some(answer)) = (&mut self.0.stdin, &mut self.0.stdout) else { return false };
        let mut seen = [0];
        question.write_all(&[signal as u8]).and_then(|()| answer.read_exact(&mut seen)).is_ok() && seen == [1]
    }
}

impl Drop for Witness {
    fn drop(&mut self) {
        // If it has been reaped already, its id may be another process's by now.
        if matches!(self.0.try_wait(), Ok(None)) {
            let _ = self.0.kill();
            let _ = self.0.wait();
        }
    }
}

pub fn is_this_process() -> bool {
    std::env::args_os().next().is_some_and(|name| name == NAME)
}

/// Answers questions until glwhy ends.
pub fn serve() -> ExitCode {
    let mut answers = io::stdout();
    for signal in io::stdin().lock().bytes().map_while(Result::ok) {
        let seen = signals::take([signal.into()], DELAY).is_some();
        let _ = answers.write_all(&[seen.into()]).and_then(|()| answers.flush());
    }
    ExitCode::SUCCESS
}
