//! `--seconds`: ends the program, first at a GL call and then by force.

use super::channel::Channel;
use crate::system::family::Family;
use std::time::{Duration, Instant};

/// How long after the time is up a process that has made no GL call is asked to end, and then killed.
const TERMINATE_AFTER: Duration = Duration::from_secs(1);
const KILL_AFTER: Duration = Duration::from_secs(3);

pub struct Deadline {
    end: Option<Instant>,
    /// Whether the time was up while the program itself was running.
    pub has_ended_program: bool,
    has_terminated: bool,
}

impl Deadline {
    pub fn after(limit: Option<Duration>) -> Self {
        let end = limit.and_then(|limit| Instant::now().checked_add(limit));
        Self { end, has_ended_program: false, has_terminated: false }
    }

    fn overrun(&self) -> Option<Duration> {
        Instant::now().checked_duration_since(self.end?)
    }

    pub fn is_past(&self) -> bool {
        self.overrun().is_some()
    }

    /// Whether a process that is still there is one that glwhy may not kill.
    pub fn is_long_past(&self) -> bool {
        self.overrun() > Some(2 * KILL_AFTER)
    }

    pub fn enforce(&mut self, family: &Family, channel: &Channel) {
        let Some(overrun) = self.overrun() else { return };
        self.has_ended_program |= family.is_program_running;
        channel.inbox().call_time();
        if overrun >= TERMINATE_AFTER && !self.has_terminated {
            self.has_terminated = true;
            family.ask_all_to_end();
            // If glwhy itself was late, they still get their time to end.
            self.end = Instant::now().checked_sub(TERMINATE_AFTER).or(self.end);
        } else if overrun >= KILL_AFTER {
            family.kill_all();
        }
    }
}
