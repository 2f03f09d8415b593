//! Finds out that a call failed, and keeps the error for the program.

use super::Tracker;
use super::debug_output::DriverMessage;
use crate::base::host::cut;
use glwhy_checks::Past;
use glwhy_gl::consts::*;
use glwhy_gl::error::MAX_DRAIN;
use std::collections::VecDeque;

#[derive(Default)]
pub struct ErrorQueue {
    /// What the layer drained and the program has not yet read.
    unread: VecDeque<u32>,
    pub is_lost: bool,
    /// Whether the last drain never reached the end, so that an error says nothing about any one call.
    is_endless: bool,
}

/// What the driver has against a call.
#[derive(Default)]
pub struct Complaint {
    /// The call that it is about, if that is not the one in hand.
    pub earlier: Option<Past>,
    /// The `glBegin` that was open at that call.
    pub open_begin: Option<Past>,
    pub codes: Vec<u32>,
    pub messages: Vec<DriverMessage>,
}

/// How a call went.
pub struct Outcome {
    /// Whether it ran and raised no error, as far as is known.
    pub has_succeeded: bool,
    pub complaint: Option<Box<Complaint>>,
}

impl Outcome {
    pub const SUCCESS: Self = Self { has_succeeded: true, complaint: None };
    pub const FAILURE: Self = Self { has_succeeded: false, complaint: None };

    pub(super) fn of(complaint: Complaint) -> Self {
        let is_empty = complaint.codes.is_empty() && complaint.messages.is_empty();
        Self { has_succeeded: complaint.codes.is_empty(), complaint: (!is_empty).then(|| Box::new(complaint)) }
    }
}

impl Tracker {
    /// Drains the driver's flags, and keeps them for the program's own `glGetError`.
    #[inline]
    pub(super) fn save_errors_for_program(&mut self) -> Vec<u32> {
        // SAFETY: the context is current, and callers know that no glBegin is open.
        let mut codes: Vec<u32> = unsafe { self.gl.drain_errors() }.map(|code| code.0).collect();
        self.errors.is_endless = codes.len() == MAX_DRAIN && !codes.contains(&GL_CONTEXT_LOST);
        if !codes.is_empty() {
            codes.dedup();
            self.keep_errors(&codes);
        }
        if self.errors.is_endless {
            cut("errors while glGetError never returned GL_NO_ERROR; check that a context is current");
            codes.clear();
        }
        codes
    }

    fn keep_errors(&mut self, codes: &[u32]) {
        // A set flag keeps its code, so a later error is lost to the program, as it is on a driver with one flag.
        if self.errors.unread.is_empty() {
            let is_visible = |code: &&u32| !self.attribute_changes.removed_no_error || **code == GL_OUT_OF_MEMORY;
            self.errors.unread.extend(codes.iter().filter(is_visible));
        }
        self.errors.is_lost |= codes.contains(&GL_CONTEXT_LOST);
    }

    /// What has gone wrong since this was last asked. No `glBegin` may be open.
    #[inline(never)]
    pub fn check_errors(&mut self) -> Outcome {
        if self.errors.is_lost {
            return Outcome::FAILURE;
        }
        let messages = self.take_messages();
        let must_ask = self.strategy.polls || messages.iter().any(DriverMessage::is_error);
        let codes = if must_ask { self.save_errors_for_program() } else { Vec::new() };
        Outcome::of(Complaint { codes, messages, ..Complaint::default() })
    }

    /// The driver has answered the program's `glGetError` with `code`. Gives what the layer had not heard of before.
    pub fn note_error_read(&mut self, code: u32) -> Option<Complaint> {
        if code == GL_NO_ERROR || self.errors.is_lost {
            return None;
        }
        self.keep_errors(&[code]);
        (!self.errors.is_endless).then(|| Complaint { codes: vec![code], ..Complaint::default() })
    }

    /// What the program gets in place of the driver's `code`.
    pub fn error_for_program(&mut self, code: u32) -> u32 {
        self.errors.unread.pop_front().unwrap_or(if self.errors.is_lost { code } else { GL_NO_ERROR })
    }

    pub fn note_context_lost(&mut self) {
        self.errors.is_lost = true;
    }
}
